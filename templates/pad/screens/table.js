// The screen that stays open at the table: the totals, and below them whatever the hand needs next.
/* global padDialogs, padGame, padParts, padRecord, padScoring, padSession, padSheet */
/* exported padTable */
"use strict";

const padTable = (() => {
  const { make, button, figure, counted, listed, dayOf, show, close, tell } = padParts;
  const { act, go } = padSession;
  const { namesAt, fieldsOf, worth } = padScoring;
  const ANOTHER_NIGHT = 12 * 3600_000;
  /** @type {[PadHand["way"], string][]} */
  const WAYS = [["scores", "Scores"], ["points", "Points"], ["cards", "Cards"]];

  /** @param {PadGame} game @param {"undo" | "redo"} way */
  function stepButton(game, way) {
    const step = game[way === "undo" ? "past" : "future"].slice(-1)[0];
    return button(way === "undo" ? "Undo" : "Redo", () => (act({ do: way }), tell(`${way === "undo" ? "Undid" : "Redid"} ${step.what}.`)), { disabled: !step });
  }

  /** @param {GameEnding} ending @param {string} name @param {LedgerRow} row */
  function needOf(ending, name, { hand, totals }) {
    const total = totals.get(name) ?? 0;
    const [leader, ...level] = padScoring.leadersOf(ending, namesAt(hand), totals);
    const behind = Math.abs((totals.get(leader) ?? 0) - total);
    const short = (ending.target ?? 0) - total;
    if (ending.target === null || short <= 0 && ending.win !== "going-out") return behind ? `${figure(behind)} behind` : level.length ? "level" : "leads";
    if (ending.win === "going-out") return short > 0 ? `needs ${figure(short)} and to go out` : "needs to go out";
    return ending.win === "lowest" ? `${figure(short)} from the limit` : `needs ${figure(short)}`;
  }

  /** Between hands. @param {PadGame} game @param {LedgerRow[]} ledger @param {boolean} isWon */
  function standings(game, ledger, isWon) {
    const { rules, sheet } = game;
    const [now, last] = [ledger[ledger.length - 1], ledger[ledger.length - 2]];
    const seated = namesAt(now.hand);
    const rows = [...seated, ...[...now.totals.keys()].filter((name) => !seated.includes(name))].map((name) => {
      const hasWon = isWon && last.winners.includes(name);
      const score = last?.scores[namesAt(last.hand).indexOf(name)];
      return make("tr", { class: hasWon ? "won" : !seated.includes(name) && "away" },
        make("th", { scope: "row" }, name, make("small", {}, hasWon ? "wins" : !seated.includes(name) ? "has left" : !isWon && needOf(sheet.ending, name, now))),
        last && make("td", { class: "last" }, score === undefined ? "" : figure(score, true)),
        make("td", { class: "total" }, figure(now.totals.get(name) ?? 0)));
    });
    return [
      boardOf(["Player", ...(last ? [`Hand ${sheet.hands.length}`] : []), "Total"], rows),
      ...(last ? padSheet.accountOf(rules, last.hand, false) : []),
      last && button(`Correct hand ${sheet.hands.length}`, () => padSheet.correct(game, sheet.hands.length - 1), { class: "quiet" }),
    ];
  }

  /** @param {string[]} headings @param {Child[]} rows */
  const boardOf = (headings, rows) => make("table", { class: "board" },
    make("thead", {}, make("tr", {}, headings.map((heading) => make("th", { scope: "col" }, heading)))), make("tbody", {}, rows));

  /** While a hand is counted. Each figure is a button that goes back to it. @param {PadGame} game @param {PadHand} hand @param {LedgerRow[]} ledger */
  function entries({ rules, sheet }, hand, ledger) {
    const [now, was] = [ledger[ledger.length - 1], sheet.fixing && ledger.find((row) => row.hand.id === hand.id)];
    const fields = fieldsOf(rules, hand);
    /** @param {number} seat @param {HandPart} part */
    function cell(seat, part) {
      const at = fields.findIndex((field) => field.seat === seat && field.part === part);
      const points = at < 0 ? null : worth(rules, hand, fields[at]);
      const words = points === null ? "" : figure(points);
      return make("td", {}, at >= 0 && button(words, () => act({ do: "field", at }), {
        class: "entry", "aria-current": at === hand.at && "true", "aria-label": `${hand.seats[seat].name}, ${part}: ${words || "not entered"}`,
      }));
    }
    const isCount = hand.way !== "scores";
    return boardOf(isCount ? ["Player", "Played", "Caught", "Score"] : ["Player", "This hand", sheet.fixing ? "Was" : "So far"], hand.seats.map(({ name }, seat) => {
      const score = padScoring.scoreOf(rules, hand, seat);
      const isSeated = namesAt(now.hand).includes(name);
      return make("tr", {},
        make("th", { scope: "row" }, name, make("small", {}, name === hand.out ? "went out" : !isCount && isSeated && hand.out === null && needOf(sheet.ending, name, now))),
        isCount ? [cell(seat, "played"), cell(seat, "caught")] : cell(seat, "score"),
        make("td", { class: "beside" }, isCount ? score !== null && figure(score) : figure((was ? was.scores[namesAt(was.hand).indexOf(name)] : now.totals.get(name)) ?? 0)));
    }));
  }

  /** @param {ScoringTable} rules @param {PadHand} hand @param {HandField} field */
  function prompt(rules, hand, field) {
    const { name, [field.part]: entry } = hand.seats[field.seat];
    const also = [rules.collects && "the other hands", rules.outBonus > 0 && `${figure(rules.outBonus)} for going out`].flatMap((words) => words || []);
    const asked = { score: `${name}’s score`, played: `${name} played`, caught: `${name} was caught with` }[field.part];
    const isSum = entry.cards.length > 0 || /\d[+-]/.test(entry.typed);
    const [points, terms] = [worth(rules, hand, field), padSheet.termsOf(rules, hand, field)];
    const hint = field.part === "score" ? name === hand.out && rules.hasCards && also.length > 0 && `counting ${listed(also)}` : hand.way === "points" && "how many points?";
    return make("p", { class: "prompt" },
      make("span", {}, make("b", {}, asked), make("small", {}, isSum ? terms : hint)),
      make("span", { class: hand.isFresh && entry.typed && !entry.cards.length ? "typed fresh" : "typed" }, isSum ? (points === null ? "?" : figure(points)) : terms));
  }

  /** @param {ScoringTable} rules @param {PadHand} hand @param {CountPart} part @param {string} id @returns {HTMLElement} */
  function cardKey(rules, hand, part, id) {
    const { face, words } = rules.cards[id];
    const points = padScoring.cardWorth(rules, hand, part, id);
    const isWild = points !== rules.worth[part][id];
    const tap = points === undefined
      ? () => show("The joker stands for", make("div", { class: "keys cards" }, rules.keys.jokerAs.map((each) => cardKey(rules, hand, part, each))))
      : () => (act({ do: "card", value: id }), close());
    const classes = ["card-key", /[♥♦]/.test(face) && "red", isWild && "wild", face.length > 3 && "long"].filter(Boolean).join(" ");
    return button([make("b", {}, face), make("small", {}, points === undefined ? "as…" : figure(points))], tap, {
      class: classes, "aria-label": points === undefined ? words : `${words}, ${counted(points, "point")}`,
    });
  }

  /** @param {PadGame} game @param {PadHand} hand */
  function keys({ rules, sheet }, hand) {
    const fields = fieldsOf(rules, hand);
    const { part } = fields[hand.at];
    const isLast = fields.every((field, at) => at === hand.at || worth(rules, hand, field) !== null);
    const next = button(!isLast ? "Next" : sheet.fixing ? "Save" : "Done", () => act({ do: "next" }), { class: "main next" });
    const erase = button("⌫", () => act({ do: "erase" }), { class: "quiet erase", "aria-label": "Rub out" });
    if (hand.way === "cards" && part !== "score") {
      const none = button("None", () => act({ do: "none" }), { class: "quiet none", disabled: hand.seats[fields[hand.at].seat][part].cards.length > 0 });
      return [make("div", { class: "keys cards" }, rules.keys[part].map((id) => cardKey(rules, hand, part, id))), make("div", { class: "keys cards" }, none, erase, next)];
    }
    const key = (/** @type {string} */ value) => button(value, () => act({ do: "key", value }), { class: value === "0" && "zero" });
    const sign = (/** @type {string} */ value, /** @type {string} */ face, /** @type {string} */ name) => button(face, () => act({ do: "key", value }), { class: "quiet", "aria-label": name });
    return [make("div", { class: "keys digits" }, [..."123"].map(key), erase, [..."456"].map(key), sign("+", "+", "Plus"), [..."789"].map(key), sign("-", "−", "Minus"), key("0"), next)];
  }

  /** @param {PadHand} hand */
  const ways = (hand) => make("div", { class: "ways", role: "group", "aria-label": "How to count" },
    WAYS.map(([value, words]) => button(words, () => act({ do: "way", value }), { "aria-pressed": String(value === hand.way) })));

  /** @param {PadGame} game @param {LedgerRow[]} ledger */
  function result(game, ledger) {
    const { rules, sheet } = game;
    const [winners, why] = [padScoring.winnersIn(ledger), padSession.whyUnsent(game)];
    const again = () => padSession.start({ rules, names: namesAt(sheet.open), title: sheet.title, ending: sheet.ending, dealer: ledger[ledger.length - 1].dealer, way: sheet.open.way });
    return [
      make("h2", { class: "winner" }, `${listed(winners)} ${winners.length > 1 ? "share the win" : winners[0].includes(" & ") ? "win" : "wins"}!`,
        sheet.ending.win === "going-out" && sheet.ending.target !== null && sheet.hands[sheet.hands.length - 1].out === winners[0] && make("small", {}, "by going out with enough")),
      make("div", { class: "stack" },
        make("div", { class: "pair" }, button("Play again", again, { class: !why && "main" }), button("Play on", () => act({ do: "playOn" }))),
        padDialogs.sendButton(game)),
    ];
  }

  /** @param {PadGame} game @param {PadHand} hand @param {LedgerRow} row @param {string} stage */
  function facts(game, hand, row, stage) {
    const wild = padScoring.wildOf(game.rules, hand)?.rank;
    const isOn = stage !== "won";
    return make("div", { class: "facts" },
      isOn && button(`${hand.dealer ?? row.due}’s deal`, () => padDialogs.dealer(game)),
      isOn && game.rules.wilds.length > 1 && button(`Wild: ${wild ?? "?"}`, () => show("Which rank is wild?", padDialogs.wildPicker(game)), { class: "short" }),
      isOn && game.rules.wilds.length === 1 && wild !== "none" && make("span", {}, `Wild: ${wild}`),
      isOn && hand.out !== null ? button(`Out: ${hand.out || "nobody"}`, () => show("Who went out?", padDialogs.outPicker(game))) : button("Sheet", () => go("sheet"), { class: "short" }));
  }

  /** @param {PadGame} game */
  function screen(game) {
    const { rules, sheet } = game;
    const [hand, stage, ledger] = [sheet.fixing ?? sheet.open, padGame.stageOf(game), padScoring.ledgerOf(rules, sheet)];
    const [number, seconds] = [padGame.numberOf(sheet, hand.id), padGame.clockOf(sheet, Date.now())];
    const panel = {
      won: () => result(game, ledger),
      out: () => [make("h2", {}, "Who went out?"), padDialogs.outPicker(game)],
      wild: () => [make("h2", {}, "Which rank is wild?"), ways(hand), padDialogs.wildPicker(game)],
      count: () => [prompt(rules, hand, fieldsOf(rules, hand)[hand.at]), rules.hasCards && ways(hand), ...keys(game, hand)],
    }[stage]();
    const title = stage === "won" ? "Game over" : `Hand ${number}${sheet.ending.hands && number <= sheet.ending.hands ? ` of ${sheet.ending.hands}` : ""}`;
    return [
      make("div", { class: "bar" }, make("div", { class: "title" }, make("h1", {}, title), seconds !== null && make("small", {}, "Clock ", make("time", {}, padRecord.spellTime(seconds)))),
        stepButton(game, "undo"), stepButton(game, "redo"), button("Menu", () => padDialogs.menu(game))),
      make("div", { class: "table" },
        sheet.fixing && make("p", { class: "notice fixing" }, make("span", {}, `Correcting hand ${number}`), button("Cancel", () => act({ do: "cancelFix" }))),
        facts(game, hand, ledger[number - 1], stage),
        make("div", { class: "scrolls", tabindex: 0, role: "region", "aria-label": "Scores" },
          Date.now() - game.changed > ANOTHER_NIGHT && make("p", { class: "notice" }, make("span", {}, `This is the game of ${dayOf(game)}.`), button("New game", () => go("new"))),
          stage === "won" || stage === "out" ? standings(game, ledger, stage === "won") : entries(game, hand, ledger))),
      make("div", { class: "panel" }, panel),
    ];
  }

  /** For a screen reader: what the last tap led to. */
  const summary = () => [...document.querySelectorAll("main h1, .panel > h2, .prompt b, .prompt .typed")].map(({ textContent }) => textContent).join(". ");

  return { screen, summary };
})();
