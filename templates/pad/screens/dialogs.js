// The menu, and all that is done to a game apart from counting a hand.
/* global padGame, padParts, padRecord, padScoring, padSession, padSetup, padStore */
/* exported padDialogs */
"use strict";

const padDialogs = (() => {
  const { make, button, field, choice, select, show, ask, close, tell } = padParts;
  const { act, go } = padSession;

  const handOn = (/** @type {PadGame} */ { sheet }) => sheet.fixing ?? sheet.open;
  const seatedIn = (/** @type {PadGame} */ game) => padScoring.namesAt(handOn(game));
  const asOptions = (/** @type {string[]} */ names) => names.map((name) => [name, name]);

  /** @param {"out" | "dealer" | "wild"} what @param {string[][]} options values and their words */
  const picker = (what, options) => make("div", { class: what === "wild" ? "keys ranks" : "keys names" },
    options.map(([value, words]) => button(words, () => (act({ do: what, value }), close()), { class: !value && "quiet" })));

  /** @param {PadGame} game */
  const outPicker = (game) => picker("out", [...asOptions(seatedIn(game)), ["", "Nobody"]]);
  /** @param {PadGame} game */
  const wildPicker = ({ rules }) => picker("wild", rules.wilds.map(({ rank }) => [rank, rank === "none" ? "None" : rank]));
  /** @param {PadGame} game */
  const dealer = (game) => show("Whose deal?", picker("dealer", asOptions(seatedIn(game))));

  /** @param {PadGame} game */
  function seats(game) {
    /** @param {string[]} names */
    function change(names) {
      act({ do: "seats", names });
      seats(padStore.current() ?? game);
    }
    function done() {
      const typed = padParts.dialog.querySelector("input")?.value ?? "";
      if (typed.trim()) act({ do: "seats", names: padSetup.withTyped(seatedIn(game), typed) });
      close();
    }
    const when = game.sheet.fixing ? "For this hand only." : "From this hand on.";
    show("Who is playing?",
      make("p", { class: "hint" }, `${when} A newcomer starts on 0, and someone who comes back has their total.`),
      ...padSetup.seatsPicker(seatedIn(game), change, { away: padGame.everyoneIn(game.sheet) }),
      make("div", { class: "stack" }, button("Done", done, { class: "main" }), button("Correct a name", () => rename(game))));
  }

  /** @param {PadGame} game */
  const rename = (game) => ask("Correct a name", "Correct it",
    () => [select("Whose name", "name", asOptions(padGame.everyoneIn(game.sheet)), ""), field("It should be", { name: "to", autocapitalize: "words" })],
    ({ name, to }) => act({ do: "rename", name, to }));

  /** @param {PadGame} game */
  const penalty = (game) => ask("Penalty or bonus", "Change the total", () => [
    select("For", "name", asOptions(seatedIn(game)), ""),
    select("The points are", "sign", [["-1", "Taken off"], ["1", "Added on"]], game.sheet.ending.win === "lowest" ? "1" : "-1"),
    field("Points", { name: "points", inputmode: "numeric" }),
    field("Why, as a note for the site", { name: "why" }),
  ], ({ name, sign, points, why }) => {
    const typed = points.trim().replace(/^[-−]/, sign === "-1" ? "" : "?").replace(/,(?=\d{3}$)/, "");
    /** @type {PadAction[]} */
    const note = why.trim() ? [{ do: "note", text: why, isPrivate: false }] : [];
    act(...note, { do: "adjust", name, points: /^\d+$/.test(typed) ? Number(sign) * Number(typed) : NaN });
  });

  const isTimed = (/** @type {PadGame} */ { sheet }) => padGame.clockOf(sheet, Date.now()) !== null;
  // A note is typed after the thing is said, so its own time would silence the wrong part of a memo.
  const LATELY = [["300", "The last 5 minutes"], ["120", "The last 2 minutes"], ["900", "The last 15 minutes"]];

  /** @param {PadGame} game */
  const note = (game) => ask("A note", "Add the note", (values) => [
    make("label", { class: "field" }, "What happened?", make("textarea", { name: "text", rows: 3, autofocus: true }, values.text)),
    choice(["Private", make("small", {}, "it goes home, but never on the site")], { name: "private", checked: Boolean(values.private) }),
    isTimed(game) && make("div", { class: "if-private" }, select("And keep this much of the voice memo off the site", "seconds", [...LATELY, ["", "None: it was not said aloud"]], values.seconds)),
  ], (values) => {
    /** @type {PadAction[]} */
    const silence = values.private && values.seconds ? [{ do: "silence", seconds: Number(values.seconds) }] : [];
    act({ do: "note", text: values.text, isPrivate: Boolean(values.private) }, ...silence);
    close();
    tell("Noted.");
  }, true);

  /** @param {PadGame} game */
  const about = ({ sheet }) => ask("Title and ending", "Save",
    () => [padSetup.titleField(sheet.title), ...padSetup.endingFields(padSetup.valuesFor(sheet.ending))],
    (values) => act({ do: "about", title: values.title, ending: padSetup.endingFrom(values) }));

  /** @param {PadGame} game */
  function clock(game) {
    if (isTimed(game)) {
      return show("The clock is running", make("p", {}, "Each hand and note gets its time. Stop it when you stop the voice memo."),
        button("Stop the clock", () => (act({ do: "stopClock" }), close()), { class: "main wide" }));
    }
    const isAnother = padRecord.clocksIn(game.sheet).length > 0;
    show("With a voice memo", make("p", {}, `Start ${isAnother ? "a new" : "a"} voice memo, and at the same moment start the clock. Each hand and note then gets its time, so that the memo can be added at home.`),
      button("Start now", () => (act({ do: "startClock" }), close()), { class: "main wide" }));
  }

  /** @param {PadGame} game */
  function sendButton(game) {
    const why = padSession.whyUnsent(game);
    return button(["Send home", make("small", {}, why || padSession.howSent(game))], () => padSession.send(game), { class: why && "main" });
  }

  function switchLight() {
    padStore.keep("look", document.documentElement.dataset.look === "dark" ? "light" : "dark");
    go("");
  }

  /** @param {PadGame} game */
  function menu(game) {
    const { fixing } = game.sheet;
    const [number, why] = [padGame.numberOf(game.sheet, handOn(game).id), padSession.whyUnsent(game)];
    show(game.sheet.title || game.rules.title, make("div", { class: "stack" },
      fixing && button(`Remove hand ${number}`, () => (act({ do: "removeHand", at: number - 1 }), close(), tell(`Hand ${number} is removed. Undo puts it back.`)), { class: "danger" }),
      (why || game.sent) && sendButton(game),
      button("Score sheet and corrections", () => go("sheet")),
      button("Add a note", () => note(game)),
      button("Penalty or bonus", () => penalty(game)),
      button("Someone joins or leaves", () => seats(game)),
      button(isTimed(game) ? "Stop the clock" : "Start the clock", () => clock(game)),
      button("Title and ending", () => about(game)),
      button(document.documentElement.dataset.look === "dark" ? "Light screen" : "Dark screen", switchLight),
      make("div", { class: "pair" }, button("New game", () => go("new")), button("All games", () => go("games")))));
  }

  return { outPicker, wildPicker, dealer, sendButton, menu };
})();
