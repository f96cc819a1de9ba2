// The score sheet: every hand with its working, its notes, and the way to correct it.
/* global padParts, padRecord, padScoring, padSession, padSetup */
/* exported padSheet */
"use strict";

const padSheet = (() => {
  const { make, button, figure, listed, dayOf } = padParts;

  /** Returns a sum as it was entered: `A (2 × 100) + K (10) + 15`. @param {ScoringTable} rules @param {PadHand} hand @param {HandField} field */
  function termsOf(rules, hand, { seat, part }) {
    const { typed, cards } = hand.seats[seat][part];
    const kinds = part === "score" ? [] : [...new Set(cards)].map((id) => {
      const [{ card, face }, times] = [rules.cards[id], cards.filter((other) => other === id).length];
      const name = rules.keys.jokerAs.includes(id) ? `${rules.cards[card].face} as ${face}` : face;
      return `${name} (${times > 1 ? `${times} × ` : ""}${figure(Number(padScoring.cardWorth(rules, hand, part, id)))})`.replace(/ /g, "\u00a0");
    });
    return [...kinds, typed.replace(/(\d)([+-])/g, "$1 $2 ").replace(/-/g, "−")].filter(Boolean).join(" + ");
  }

  /** Returns how a score came about, or nothing if it was simply given. @param {ScoringTable} rules @param {PadHand} hand @param {number} seat */
  function workingIn(rules, hand, seat) {
    const working = hand.way !== "scores" && padScoring.workingOf(rules, hand, seat);
    const { typed } = hand.seats[seat].score;
    if (!working) return hand.way === "scores" && /\d[+-]\d/.test(typed) ? `${termsOf(rules, hand, { seat, part: "score" })} = ${figure(padScoring.sumOf(typed))}` : "";
    const { played, lost, collected, bonus, score } = working;
    const more = [lost && `− ${figure(lost)} caught`, collected && `+ ${figure(collected)} from the other hands`, bonus && `+ ${figure(bonus)} for going out`].filter(Boolean);
    return [`${figure(played)} played`, ...more, ...(more.length ? [`= ${figure(score)}`] : [])].join(" ");
  }

  /** @param {ScoringTable} rules @param {PadHand} hand @param {boolean} withCards */
  const accountOf = (rules, hand, withCards) => [
    ...padScoring.doubtsOf(rules, hand).map(({ words }) => make("p", { class: "notice" }, `Is this right? ${words}`)),
    ...hand.seats.map(({ name }, seat) => {
      const counts = padScoring.fieldsOf(rules, hand).filter((field) => withCards && field.seat === seat && hand.seats[seat][field.part].cards.length);
      const working = workingIn(rules, hand, seat);
      return working && make("p", { class: "working" }, make("b", {}, `${name}: `), working,
        counts.map((field) => make("small", {}, `${field.part === "played" ? "Played" : "Caught with"} ${termsOf(rules, hand, field)}`)));
    }),
  ];

  /** @param {PadGame} game @param {PadHand} hand @param {PadAside} aside */
  function asideLine(game, hand, aside) {
    if (aside.kind === "stop") return make("p", { class: "hint" }, "The clock was stopped.");
    if (aside.kind === "clock") {
      const isFirst = padRecord.clocksIn(game.sheet)[0] === aside;
      return make("p", { class: "hint" }, isFirst ? "The clock was started." : `The clock was started again. At home, save that memo in the audio folder as ${padRecord.memoName(game, aside)}`);
    }
    const { spellTime } = padRecord;
    const words = aside.kind === "note" ? `“${aside.text}”${aside.isPrivate ? " (private)" : ""}`
      : aside.kind === "adjust" ? `${aside.name} ${figure(aside.points, true)}` : `The memo is private from ${spellTime(aside.from)} to ${spellTime(aside.to)}`;
    const place = { hand: hand.id, at: hand.asides.indexOf(aside) };
    return make("p", { class: "aside" }, make("span", {}, aside.time !== null && aside.kind !== "silence" && `${spellTime(aside.time)} `, words),
      aside.kind === "note" && !aside.isPrivate && button("Make private", () => padSession.act({ do: "makePrivate", ...place })),
      button("Remove", () => padSession.act({ do: "removeAside", ...place }), { "aria-label": `Remove ${words}` }));
  }

  /** It starts at any figure that is in doubt. @param {PadGame} game @param {number} at */
  function correct({ rules, sheet }, at) {
    padSession.act({ do: "fix", at, seat: padScoring.doubtsOf(rules, sheet.hands[at])[0]?.seat });
    padSession.go("");
  }

  /** @param {PadGame} game @param {LedgerRow[]} ledger */
  function grid(game, ledger) {
    const { totals } = ledger[ledger.length - 1];
    const names = [...totals.keys()];
    /** @param {LedgerRow} row @param {string} name */
    const cell = ({ hand, scores, totals: after }, name) => {
      const seat = padScoring.namesAt(hand).indexOf(name);
      return make("td", { class: hand.out === name && "out" }, seat < 0 ? "–" : [figure(scores[seat]), make("small", {}, figure(after.get(name) ?? 0))]);
    };
    /** @param {LedgerRow} row @param {boolean} isAfter */
    const adjustments = ({ asides }, isAfter) => asides.flatMap((aside) => (aside.kind !== "adjust" || aside.isAfterScore !== isAfter ? [] : make("tr", {},
      make("th", { scope: "row" }, make("small", {}, aside.points < 0 ? "Taken off" : "Added")), names.map((name) => make("td", {}, name === aside.name && figure(aside.points, true))))));
    /** @param {LedgerRow} row @param {number} at */
    const scores = (row, at) => row.hand !== game.sheet.open && make("tr", {},
      make("th", { scope: "row" }, button(`${at + 1} ✎`, () => correct(game, at), { "aria-label": `Correct hand ${at + 1}` })), names.map((name) => cell(row, name)));
    return make("div", { class: "sideways", tabindex: 0, role: "region", "aria-label": "Every hand" }, make("table", { class: "grid" },
      make("thead", {}, make("tr", {}, ["Hand", ...names].map((name) => make("th", { scope: "col" }, name)))),
      make("tbody", {}, ledger.flatMap((row, at) => [...adjustments(row, false), scores(row, at), ...adjustments(row, true)])),
      make("tfoot", {}, make("tr", {}, make("th", { scope: "row" }, "Total"), names.map((name) => make("td", {}, figure(totals.get(name) ?? 0)))))));
  }

  /** @param {PadGame} game @param {LedgerRow} row @param {number} at @param {LedgerRow[]} ledger */
  function details(game, { hand, dealer, asides, winners }, at, ledger) {
    const isScored = hand !== game.sheet.open;
    const facts = [`${dealer}’s deal`, hand.wild && `wild: ${hand.wild}`, isScored && hand.out !== null && `${hand.out || "nobody"} went out`];
    const playedOn = winners.length > 0 && at < ledger.length - 2 && !ledger[at - 1]?.winners.length;
    return (isScored || asides.length > 0) && make("li", { class: "card" },
      make("h2", {}, `Hand ${at + 1}`), make("p", { class: "hint" }, facts.filter(Boolean).join(" · ")),
      isScored && accountOf(game.rules, hand, true),
      playedOn && make("p", { class: "notice" }, `${listed(winners)} had won here, and play went on.`),
      asides.map((aside) => asideLine(game, hand, aside)));
  }

  /** @param {PadGame} game */
  function screen(game) {
    const ledger = padScoring.ledgerOf(game.rules, game.sheet);
    return [
      make("div", { class: "bar" }, make("h1", {}, "Score sheet"), button("Back", () => padSession.go(""))),
      make("div", { class: "page" }, make("div", { class: "scrolls" },
        make("p", { class: "hint" }, `${game.sheet.title || game.rules.title}, ${dayOf(game)}: ${padSetup.aimOf(game.sheet.ending)}. Tap a hand’s number to correct it. The small figures are the totals so far.`),
        grid(game, ledger),
        make("ul", { class: "cards" }, ledger.map((row, at) => details(game, row, at, ledger)).reverse()))),
    ];
  }

  return { screen, termsOf, accountOf, correct };
})();
