// Searches titles, people, places, notes, stories and talk. Each result leads to its moment.
"use strict";

(async () => {
  const MOST_SHOWN = 50;
  const { element } = rummy;
  const input = document.getElementById("q");
  const bare = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  // Chinese and Japanese are written without spaces, so each of their characters is a word.
  const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;
  const index = new MiniSearch({
    fields: ["title", "text"],
    tokenize: (text) => text.match(WORD) ?? [],
    processTerm: bare,
    searchOptions: { prefix: true, combineWith: "AND", boost: { title: 3 } },
  });

  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  input.form.onsubmit = (event) => event.preventDefault();
  input.focus();
  const entries = await rummy.load("search", "data/search.js");
  const isPage = (kind) => ["Game", "Tape", "Story", "Person"].includes(kind);
  index.addAll(entries.map(([, kind, context, text], id) => ({ id, title: isPage(kind) ? context : "", text })));

  function marked(text, terms) {
    const parts = [];
    let from = 0;
    for (const word of text.matchAll(WORD)) {
      if (terms.includes(bare(word[0]))) {
        parts.push(text.slice(from, word.index), element("mark", {}, word[0]));
        from = word.index + word[0].length;
      }
    }
    return [...parts, text.slice(from)];
  }

  function search() {
    const exact = index.search(input.value);
    const results = exact.length ? exact : index.search(input.value, { fuzzy: 0.2 });
    const count = `${results.length} found${results.length > MOST_SHOWN ? `; here are the best ${MOST_SHOWN}` : ""}.`;
    document.getElementById("matches").textContent = !input.value.trim() ? "" : results.length ? count : "Nothing was found.";
    document.getElementById("found").replaceChildren(...results.slice(0, MOST_SHOWN).map(({ id, terms }) => {
      const [address, kind, context, text] = entries[id];
      return element("li", {},
        element("span", { class: "badge" }, kind), " ",
        element("a", { href: address }, marked(context, terms)),
        element("p", {}, marked(text, terms)));
    }));
    history.replaceState(null, "", input.value ? `?${new URLSearchParams({ q: input.value })}` : location.pathname);
  }

  input.addEventListener("input", search);
  search();
})();
