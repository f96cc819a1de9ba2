// The arithmetic: what a count is worth, what a hand scores, and who has won. Every value comes from the tables.
/* exported padScoring */
"use strict";

/** @typedef {{ seat: number, part: HandPart }} HandField */
/** @typedef {{ played: number, lost: number, collected: number, bonus: number, score: number }} HandWorking */
/** @typedef {{ hand: PadHand, dealer: string, due: string, isReseated: boolean, scores: number[], asides: PadAside[], totals: Map<string, number>, winners: string[] }} LedgerRow */

const padScoring = (() => {
  const total = (/** @type {number[]} */ numbers) => numbers.reduce((sum, number) => sum + number, 0);
  const namesAt = (/** @type {PadHand} */ hand) => hand.seats.map(({ name }) => name);
  const sumOf = (/** @type {string} */ typed) => total((typed.match(/[+-]?\d+/g) ?? []).map(Number));

  /** @param {ScoringTable} rules @param {PadHand} hand */
  const wildOf = ({ wilds }, hand) => (wilds.length === 1 ? wilds[0] : wilds.find(({ rank }) => rank === hand.wild));

  /** @param {ScoringTable} rules @param {PadHand} hand @param {CountPart} part @param {string} card @returns {number | undefined} */
  const cardWorth = (rules, hand, part, card) => wildOf(rules, hand)?.worth[part][card] ?? rules.worth[part][card];

  /** Returns null until there is something to count: a blank is never zero. @param {ScoringTable} rules @param {PadHand} hand @param {HandField} field */
  function worth(rules, hand, { seat, part }) {
    const { typed, cards } = hand.seats[seat][part];
    if (!/\d/.test(typed) && !cards.length) return null;
    if (part === "score") return sumOf(typed);
    const points = sumOf(typed) + total(cards.map((card) => cardWorth(rules, hand, part, card) ?? 0));
    return points < 0 ? null : points;
  }

  /** Returns what has to be entered, in order. @param {ScoringTable} rules @param {PadHand} hand @returns {HandField[]} */
  const fieldsOf = (rules, hand) => hand.seats.flatMap(({ name }, seat) => {
    const caughtCounts = name !== hand.out && (rules.paysForOwn || (rules.collects && Boolean(hand.out)));
    /** @type {HandPart[]} */
    const parts = hand.way === "scores" ? ["score"] : caughtCounts ? ["played", "caught"] : ["played"];
    return parts.map((part) => ({ seat, part }));
  });

  /** Returns null while any of it has yet to be counted. @param {ScoringTable} rules @param {PadHand} hand @param {number} seat @returns {HandWorking | null} */
  function workingOf(rules, hand, seat) {
    const isOut = hand.seats[seat].name === hand.out;
    const holders = fieldsOf(rules, hand).filter((field) => field.part === "caught" && (isOut ? rules.collects : rules.paysForOwn && field.seat === seat));
    const parts = [{ seat, part: /** @type {const} */ ("played") }, ...holders].map((field) => worth(rules, hand, field));
    if (parts.includes(null)) return null;
    const [played, ...caught] = parts.map(Number);
    const [lost, collected, bonus] = isOut ? [0, total(caught), rules.outBonus] : [total(caught), 0, 0];
    return { played, lost, collected, bonus, score: played - lost + collected + bonus };
  }

  /** @param {ScoringTable} rules @param {PadHand} hand @param {number} seat */
  const scoreOf = (rules, hand, seat) => (hand.way === "scores" ? worth(rules, hand, { seat, part: "score" }) : (workingOf(rules, hand, seat)?.score ?? null));

  /** @param {GameEnding} ending @param {string[]} names @param {Map<string, number>} totals */
  function leadersOf({ win }, names, totals) {
    const standing = (/** @type {string} */ name) => (win === "lowest" ? -1 : 1) * (totals.get(name) ?? 0);
    const best = Math.max(...names.map(standing));
    return names.filter((name) => standing(name) === best);
  }

  /** @param {GameEnding} ending @param {PadHand} hand @param {number} number @param {Map<string, number>} totals */
  function winnersAfter(ending, hand, number, totals) {
    const reached = namesAt(hand).filter((name) => ending.target !== null && (totals.get(name) ?? 0) >= ending.target);
    if (ending.win === "going-out" && hand.out && reached.includes(hand.out)) return [hand.out];
    const isOver = number >= (ending.hands ?? Infinity) || (ending.win !== "going-out" && reached.length > 0);
    const best = isOver ? leadersOf(ending, namesAt(hand), totals) : [];
    return best.length === 1 || ending.tie === "shared" ? best : [];
  }

  /** Returns whoever now sits on the last dealer's left. @param {LedgerRow} last @param {string[]} names */
  function dealerAfter(last, names) {
    const ring = names.includes(last.dealer) ? names : namesAt(last.hand);
    const at = ring.indexOf(last.dealer) + 1;
    return [...ring.slice(at), ...ring.slice(0, at)].find((name) => names.includes(name)) ?? names[0];
  }

  /** Returns a row for each hand. The last is the open one, which has no scores yet. @param {ScoringTable} rules @param {PadSheet} sheet */
  function ledgerOf(rules, { hands, open, ending }) {
    /** @type {LedgerRow[]} */
    const rows = [];
    for (const hand of [...hands, open]) {
      const [last, names] = [rows[rows.length - 1], namesAt(hand)];
      const scores = hand === open ? [] : names.map((_, seat) => scoreOf(rules, hand, seat) ?? 0);
      const totals = new Map(last?.totals);
      const add = (/** @type {string} */ name, /** @type {number} */ points) => totals.set(name, (totals.get(name) ?? 0) + points);
      names.forEach((name, seat) => add(name, scores[seat] ?? 0));
      // Someone may have been given a stake, and then not have sat down after all.
      const asides = hand.asides.filter((aside) => aside.kind !== "adjust" || totals.has(aside.name));
      for (const aside of asides) if (aside.kind === "adjust") add(aside.name, aside.points);
      const due = last ? dealerAfter(last, names) : names[0];
      rows.push({
        hand, scores, asides, totals, due,
        dealer: hand.dealer ?? due,
        isReseated: Boolean(last) && String(names) !== String(namesAt(last.hand)),
        winners: hand === open ? [] : winnersAfter(ending, hand, rows.length + 1, totals),
      });
    }
    return rows;
  }

  /** @param {LedgerRow[]} ledger */
  const winnersIn = (ledger) => ledger[ledger.length - 2]?.winners ?? [];

  /** Returns how many more of a card the pack has than were counted. @param {ScoringTable} rules @param {PadHand} hand @param {string} id */
  function copiesLeft(rules, hand, id) {
    const { card, perDeck } = rules.cards[id];
    const counted = fieldsOf(rules, hand).flatMap(({ seat, part }) => hand.seats[seat][part].cards);
    return perDeck * rules.bySeats[hand.seats.length].decks - counted.filter((other) => rules.cards[other].card === card).length;
  }

  /** Returns whether all of a player's cards were tapped, and they are fewer than any deal. @param {ScoringTable} rules @param {PadHand} hand @param {number} seat */
  function lacksCards(rules, hand, seat) {
    const entries = fieldsOf(rules, hand).filter((field) => field.seat === seat).map(({ part }) => hand.seats[seat][part]);
    const isWhole = (entries.length === 2 || hand.seats[seat].name === hand.out) && entries.every(({ typed }) => !sumOf(typed));
    const count = total(entries.map(({ cards }) => cards.length));
    return hand.way !== "scores" && isWhole && count > 0 && count < rules.bySeats[hand.seats.length].fewestCards;
  }

  /** Returns what looks like a slip in a finished hand. The table may know better, so none is refused. @param {ScoringTable} rules @param {PadHand} hand */
  function doubtsOf(rules, hand) {
    if (!rules.hasCards) return [];
    const { fewestCards, mostPoints } = rules.bySeats[hand.seats.length];
    const scores = hand.seats.map((_, seat) => scoreOf(rules, hand, seat) ?? 0);
    if (total(scores.map(Math.abs)) > mostPoints) return [{ seat: 0, words: "These scores come to more than the whole pack is worth." }];
    return hand.seats.flatMap(({ name }, seat) => {
      const score = scores[seat];
      if (score % rules.step) return [{ seat, words: `${name} has ${score}, but the cards all count in ${rules.step}s.` }];
      if (score < 0 && !rules.paysForOwn) return [{ seat, words: `${name} is below zero, but nothing is subtracted in this game.` }];
      return lacksCards(rules, hand, seat) ? [{ seat, words: `Some of ${name}’s cards may be missing: everyone is dealt at least ${fewestCards}.` }] : [];
    });
  }

  return { namesAt, sumOf, wildOf, cardWorth, worth, fieldsOf, workingOf, scoreOf, leadersOf, ledgerOf, winnersIn, copiesLeft, lacksCards, doubtsOf };
})();
