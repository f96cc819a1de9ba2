// Filters the games by player, rules and year, across all of the pages that they are listed on.
"use strict";

(() => {
  const AT_A_TIME = 60;
  const byId = (id) => document.getElementById(id);
  const form = byId("filters");

  function show(matches, count) {
    const list = rummy.element("ul", { class: "tiles" });
    list.innerHTML = matches.slice(0, count).map((game) => game[3]).join("");  // Made, and escaped, by the build.
    const more = rummy.element("button", { click: () => show(matches, count + AT_A_TIME) }, "Show more");
    byId("filtered").replaceChildren(list, matches.length > count ? more : "");
  }

  async function filter() {
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    const games = chosen.length ? await rummy.load("games", "data/games.js") : [];
    const { player, rules, year } = Object.fromEntries(new FormData(form));
    const matches = games.filter(([itsYear, itsRules, players]) =>
      (!player || players.includes(player)) && (!rules || itsRules === rules) && (!year || String(itsYear) === year));
    byId("unfiltered").hidden = chosen.length > 0;
    byId("matches").textContent = chosen.length ? `${matches.length} ${matches.length === 1 ? "game" : "games"}` : "";
    show(matches, AT_A_TIME);
    history.replaceState(null, "", chosen.length ? `?${new URLSearchParams(chosen)}` : location.pathname);
  }

  for (const [name, value] of new URLSearchParams(location.search)) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  form.addEventListener("change", filter);
  filter();
})();
