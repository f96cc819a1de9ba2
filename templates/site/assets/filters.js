// Filters the games by player, place, rules and year, across all of the pages that they are listed on.
"use strict";

(async () => {
  const [form, found, status, unfiltered] = ["filters", "filtered", "matches", "unfiltered"].map((id) => document.getElementById(id));
  if (!(form instanceof HTMLFormElement && found && status && unfiltered)) return;
  const choices = [...form.querySelectorAll("select")];
  const list = found.appendChild(rummy.element("ul", { class: "tiles" }));
  const asked = new URLSearchParams(location.search);
  for (const choice of choices) {
    const wanted = asked.get(choice.name)?.toLowerCase();
    choice.value = [...choice.options].find(({ value }) => value.toLowerCase() === wanted)?.value ?? choice.value;
  }

  /** @param {number} number @param {string} noun */
  const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

  /** The build made this, and escaped it. @param {Loaded["games"][number]} game */
  const tile = (game) => document.createRange().createContextualFragment(game[3]);

  const filter = async () => {
    const isWanted = choices.some(({ value }) => value);
    const [listing, games] = await Promise.all([rummy.load("listing", "assets/listing.js", status), isWanted ? rummy.load("games", "data/games.js", status) : []]);
    const chosen = choices.filter(({ value }) => value).map(({ name, value }) => [name, value]);
    const { player, place, rules, year } = Object.fromEntries(chosen);
    const matches = games.filter(([itsYear, itsRules, names, , itsPlace, years]) => chosen.length
      && (!player || names.includes(player)) && (!place || itsPlace === place) && (!rules || itsRules === rules) && (!year || String(itsYear) === year || years.includes(Number(year))));
    const tapes = matches.filter(([, itsRules]) => !itsRules).length;
    const counts = [(matches.length > tapes || !tapes) && counted(matches.length - tapes, "game"), tapes && counted(tapes, "tape")];
    unfiltered.hidden = chosen.length > 0;
    status.textContent = chosen.length ? counts.filter(Boolean).join(" and ") : "";
    listing.show(list, matches, tile, chosen);
  };

  form.addEventListener("change", filter);
  await filter();
})();
