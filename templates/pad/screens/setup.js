// A new game: which one, who plays, and how it ends. Its parts also serve for changing a game that has begun.
/* global padParts, padRecord, padScoring, padSession, padShelf, padStore, PadRefusal */
/* exported padSetup */
"use strict";

/** @typedef {{ game: string, names: string[], values: FormValues }} SetupDraft */

const padSetup = (() => {
  const { contents, make, button, field, choice, select, figure, counted, attempt, valuesOf } = padParts;
  const { folded, nameFrom } = padRecord;
  const DRAFT = "draft new game";
  const MOST_OFFERED = 24;
  let isEndingOpen = false;

  const keyOf = (/** @type {ScoringTable} */ { name, house }) => `${name} ${house}`;

  /** @param {GameEnding} ending */
  function aimOf({ target, hands, win }) {
    const ends = [target && `to ${figure(target)}`, hands && counted(hands, "hand")].filter(Boolean).join(" or ");
    return `${ends || "no set end"}${win === "lowest" ? ", lowest wins" : win === "going-out" && target ? ", won by going out" : ""}`;
  }

  /** @param {GameEnding} ending @returns {FormValues} */
  const valuesFor = ({ target, hands, win, tie }) => ({ target: String(target ?? ""), hands: String(hands ?? ""), win, tie });

  /** @param {FormValues} values @returns {GameEnding} */
  function endingFrom({ target, hands, win, tie }) {
    const number = (/** @type {string} */ typed) => (!typed.trim() ? null : /^(\d+|\d{1,3}([,. ]\d{3})+)$/.test(typed.trim()) ? Number(typed.replace(/\D/g, "")) : NaN);
    return { target: number(target), hands: number(hands), win, tie };
  }

  /** @param {FormValues} values */
  const endingFields = (values) => [
    make("div", { class: "pair" },
      field("Points to play to", { name: "target", value: values.target, inputmode: "numeric", placeholder: "No limit" }),
      field("Number of hands", { name: "hands", value: values.hands, inputmode: "numeric", placeholder: "No limit" })),
    select("Who wins", "win", [["highest", "The highest total"], ["lowest", "The lowest total"], ["going-out", "Whoever goes out with enough"]], values.win),
    select("A tie", "tie", [["play-on", "Means another hand"], ["shared", "Is shared"]], values.tie),
  ];

  /** @param {string | undefined} value */
  const titleField = (value) => field("A title, if you like", { name: "title", value, placeholder: "Christmas Eve" });

  /** A name that was corrected at home is offered as it is now. @param {string} name */
  const asNow = (name) => contents.renamed.find(([old]) => folded(old) === folded(name))?.[1] ?? name;

  /** Returns the names with those that were typed, which commas may separate. @param {string[]} names @param {string} typed */
  const withTyped = (names, typed) => typed.split(/[,;]/).filter((part) => part.trim()).reduce((all, part) => {
    const name = offeredNames().find((known) => folded(known) === folded(part)) ?? nameFrom(part, contents.limits);
    if (all.map(folded).includes(folded(name))) throw new PadRefusal(`${name} is at the table already. For someone else of that name, add an initial.`);
    return [...all, name];
  }, names);

  function offeredNames() {
    const seen = padStore.games().flatMap(({ sheet }) => [sheet.open, ...sheet.hands].flatMap(padScoring.namesAt));
    const all = [...seen.flatMap((name) => name.split(" & ")).map(asNow), ...contents.names];
    return [...new Map(all.map((name) => [folded(name), name])).values()];
  }

  /** @param {string[]} names @param {(names: string[]) => unknown} change @param {{ typed?: string, away?: string[], inPairs?: boolean }} options */
  function seatsPicker(names, change, { typed = "", away = [], inPairs = false }) {
    const seated = names.flatMap((name) => [name, ...name.split(" & ")]).map(folded);
    const offered = [...new Set([...away, ...offeredNames()])].filter((name) => !seated.includes(folded(name))).slice(0, MOST_OFFERED);
    const add = () => {
      const more = withTyped(names, input.value);
      input.value = "";
      change(more);
      (padParts.dialog.open ? padParts.dialog : document).querySelector(".adding")?.scrollIntoView({ block: "nearest" });
    };
    const input = make("input", {
      name: "newcomer", value: typed, autocomplete: "off", autocapitalize: "words", enterkeyhint: "enter",
      keydown: (event) => /** @type {KeyboardEvent} */ (event).key === "Enter" && (event.preventDefault(), attempt(add)),
    });
    const movedUp = (/** @type {number} */ at) => [...names.slice(0, at - 1), names[at], names[at - 1], ...names.slice(at + 1)];
    return [
      names.length > 0 && make("ol", { class: inPairs ? "seats in-pairs" : "seats" }, names.map((name, at) => make("li", {},
        make("b", {}, name),
        at > 0 && button("↑", () => change(movedUp(at)), { "aria-label": `Move ${name} up` }),
        button("✕", () => change(names.filter((other) => other !== name)), { "aria-label": `Take ${name} off the table` })))),
      make("div", { class: "chips" }, offered.map((name) => button(`+ ${name}`, () => change([...names, name]), { "aria-label": `Seat ${name}` }))),
      make("div", { class: "adding" }, make("label", { class: "field" }, names.length || offered.length ? "Someone else" : "A player’s name", input), button("Add", add)),
    ];
  }

  /** Last time's game is this phone's, or else the archive's. @returns {SetupDraft} */
  function firstDraft() {
    const [last] = padStore.games();
    const same = last && contents.ruleSets.find((rules) => keyOf(rules) === keyOf(last.rules));
    const rules = same ?? contents.ruleSets[0];
    const seats = (last ? padScoring.namesAt(last.sheet.open) : contents.lastSeats).map((seat) => seat.split(" & ").map(asNow));
    const pairs = seats.length && seats.every((seat) => seat.length === 2) ? "on" : "";
    return { game: keyOf(rules), names: [...new Set(seats.flat())], values: { ...valuesFor(same ? last.sheet.ending : rules.ending), pairs } };
  }

  function screen() {
    /** @type {SetupDraft} */
    const draft = padStore.kept(DRAFT) ?? firstDraft();
    const rules = contents.ruleSets.find((each) => keyOf(each) === draft.game) ?? contents.ruleSets[0];
    const keep = (/** @type {Partial<SetupDraft>} */ changes) => padStore.keep(DRAFT, { ...draft, values: valuesOf(form), ...changes });
    const change = (/** @type {Partial<SetupDraft>} */ changes) => (keep(changes), padSession.changed());
    const endingWords = (/** @type {FormValues} */ values) => `How it ends: ${aimOf(endingFrom(values))}`;
    const summary = make("summary", {}, endingWords(draft.values));

    function begin() {
      const values = valuesOf(form);
      const people = withTyped(draft.names, values.newcomer);
      const names = values.pairs ? people.flatMap((_, at) => (at % 2 ? [] : [people.slice(at, at + 2).join(" & ")])) : people;
      padSession.start({ rules, names, title: values.title, ending: endingFrom(values) });
      padStore.forget(DRAFT);
    }

    /** @type {HTMLFormElement} */
    const form = make("form", {
      class: "page", novalidate: true,
      input: () => (keep({}), (summary.textContent = endingWords(valuesOf(form)))),
      submit: (event) => (event.preventDefault(), attempt(begin)),
    },
    make("div", { class: "scrolls" },
      padShelf.unsentNotice(),
      make("fieldset", {}, make("legend", {}, "Which game?"), contents.ruleSets.map((each) => choice(
        [each.hasCards || each.name !== "scores" ? each.title : "Any other game", make("small", {}, each.house ? `house rules: ${each.house}` : (each.name === "scores" && !each.hasCards ? "a plain tally" : aimOf(each.ending)))],
        { type: "radio", name: "game", checked: each === rules, change: () => change({ game: keyOf(each), values: { ...valuesOf(form), ...valuesFor(each.ending), pairs: "" } }) }))),
      make("fieldset", {}, make("legend", {}, "Who is playing?"), make("p", { class: "hint" }, "In order round the table, to the left. The first deals first."),
        ...seatsPicker(draft.names, (names) => change({ names }), { typed: draft.values.newcomer, inPairs: Boolean(draft.values.pairs) }),
        choice(["Partners", make("small", {}, "each two in the list share a score")], { name: "pairs", checked: Boolean(draft.values.pairs), change: () => change({}) })),
      titleField(draft.values.title),
      make("details", { open: isEndingOpen, toggle: ({ target }) => (isEndingOpen = /** @type {HTMLDetailsElement} */ (target).open) }, summary, endingFields(draft.values)),
      padShelf.aboutThisPhone()),
    make("div", { class: "foot" }, make("button", { class: "main wide" }, "Start the game")));
    return [make("div", { class: "bar" }, make("h1", {}, "New game"), padStore.current() && button("Back", () => padSession.go("")), button("Games", () => padSession.go("games"))), form];
  }

  return { screen, seatsPicker, withTyped, titleField, endingFields, valuesFor, endingFrom, aimOf };
})();
