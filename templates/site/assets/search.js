// Searches titles, people, places, dates, notes, stories and talk. Each result leads to its moment.
"use strict";

(async () => {
  const { element } = rummy;
  const [input, status, list] = ["q", "matches", "found"].map((id) => document.getElementById(id));
  if (!(input instanceof HTMLInputElement && status && list)) return;
  // Chinese and Japanese are written without spaces, so each of their characters is a word.
  const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;
  const SMALL_WORDS = new Set(["the", "of", "at", "in", "on", "and", "with", "s"]);
  const PAGES = ["Game", "Tape", "Story", "Person"];
  const SHORTEST_PART = 3;

  /** @param {string} text */
  const bare = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  /** @param {string} text @returns {string[]} */
  const wordsOf = (text) => bare(text).match(WORD) ?? [];

  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  input.form?.addEventListener("submit", (event) => event.preventDefault());
  if (!input.value) input.focus();
  const [listing, entries] = await Promise.all([rummy.load("listing", "assets/listing.js", status), rummy.load("search", "data/search.js", status)]);

  /** @type {Set<string>} */
  const known = new Set();
  const names = new Set(entries.filter(([, kind]) => kind === "Person").flatMap((entry) => wordsOf(entry[4])));
  const index = new MiniSearch({
    fields: ["title", "text", "people", "place", "date"],
    tokenize: wordsOf,
    processTerm: (/** @type {string} */ word) => (known.add(word), word),
    searchOptions: { combineWith: "AND", boost: { title: 3, people: 2 }, processTerm: (/** @type {string} */ word) => word },
  });
  index.addAll(entries.map(([, kind, context, text, people, place, date], id) => ({ id, title: PAGES.includes(kind) ? context : "", text, people, place, date })));

  /** @param {"AND" | "OR"} combineWith @param {SearchQuery[]} queries @returns {SearchQuery} */
  const combined = (combineWith, queries) => ({ combineWith, queries });

  /** @param {string} word */
  function withLettersSwapped(word) {
    return [...word.slice(1)].map((letter, at) => word.slice(0, at) + letter + word[at] + word.slice(at + 2)).filter((other) => known.has(other));
  }

  /** All that one word may be meant for. A number is only ever itself. @param {string} word @returns {SearchQuery} */
  function meanings(word) {
    if (/\d/.test(word)) return word;
    /** @type {SearchQuery} */
    const begun = { combineWith: "OR", queries: [word], prefix: true };
    const halves = [...word].map((_, at) => [word.slice(0, at), word.slice(at)])
      .filter((parts) => parts.every((part) => part.length >= SHORTEST_PART && known.has(part)))
      .map((parts) => combined("AND", parts));
    if (index.search(begun).length) return combined("OR", [begun, ...halves]);
    const likely = [...withLettersSwapped(word), ...halves];
    return likely.length ? combined("OR", likely) : { combineWith: "OR", queries: [word], fuzzy: word.length > 3 ? 0.25 : 0 };
  }

  /** @param {string[]} words @returns {SearchQuery[]} */
  function queryFor([word, ...rest]) {
    if (word === undefined) return [];
    if (!rest.length || /\d/.test(word) || !known.has(word + rest[0])) return [meanings(word), ...queryFor(rest)];
    return [combined("OR", [word + rest[0], combined("AND", [meanings(word), meanings(rest[0])])]), ...queryFor(rest.slice(1))];
  }

  /** Those in which the people named took part come first, and a game at Ray's cabin only after Ray's own games. @param {string} text */
  function resultsFor(text) {
    const all = wordsOf(text);
    const words = all.some((word) => !SMALL_WORDS.has(word)) ? all.filter((word) => !SMALL_WORDS.has(word)) : all;
    const people = all.filter((_, at) => all[at + 1] !== "s").flatMap((word) => (known.has(word) ? [word] : withLettersSwapped(word))).filter((word) => names.has(word));
    const owners = all.filter((_, at) => all[at + 1] === "s");
    const fit = (/** @type {SearchResult} */ { match }) => people.filter((name) => match[name]?.includes("people")).length + owners.filter((name) => match[name]?.includes("place")).length;
    const results = words.length ? index.search(combined("AND", queryFor(words.slice(0, 20)))) : [];
    return results.sort((one, other) => fit(other) - fit(one) || other.score - one.score);
  }

  /** @param {string} text @param {string[]} terms */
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

  /** @param {SearchResult} result */
  function row({ id, terms }) {
    const [address, kind, context, text] = entries[id];
    return element("li", {}, element("span", { class: "badge" }, kind), " ", element("a", { href: address }, marked(context, terms)), element("p", {}, marked(text, terms)));
  }

  /** Says which words were taken for slips, since Grandma is only one letter from Grandpa. @param {string} typed @param {SearchResult[]} results */
  function slipsIn(typed, results) {
    const strange = wordsOf(typed).filter((word) => !SMALL_WORDS.has(word) && !index.search(word, { prefix: true }).length);
    const taken = results[0].terms.filter((term) => !wordsOf(typed).some((word) => term.startsWith(word) || word.includes(term)));
    return strange.length && taken.length ? ` Nothing has “${strange.join(" ")}”, so these have “${taken.join(" ")}”.` : "";
  }

  /** A link to the same search with one word left out, if that finds anything. @param {string} typed */
  function fewerWords(typed) {
    const words = typed.trim().split(/\s+/).slice(0, 20);
    const tries = words.map((_, at) => words.filter((_, other) => other !== at).join(" "));
    const [best] = tries.map((text) => ({ text, count: resultsFor(text).length })).filter(({ count }) => count).sort((one, other) => one.count - other.count);
    return best ? [" Try ", element("a", { href: `?${new URLSearchParams({ q: best.text })}` }, best.text), "."] : [];
  }

  const search = () => {
    const results = resultsFor(input.value);
    if (results.length) status.textContent = `${results.length} found.${slipsIn(input.value, results)}`;
    else status.replaceChildren(...(input.value.trim() ? ["Nothing was found.", ...fewerWords(input.value)] : []));
    listing.show(list, results, row, input.value ? [["q", input.value]] : []);
  };

  input.addEventListener("input", search);
  search();
})();
