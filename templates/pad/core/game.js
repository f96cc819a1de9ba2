// What each tap does to a game, and taking it back. Nothing here changes a game in place.
/* global padScoring, padRecord, PadRefusal */
/* exported padGame */
"use strict";

/** @typedef {{ sheet: PadSheet, what: string, run?: string }} SheetChange */

const padGame = (() => {
  const { namesAt, sumOf, wildOf, worth, fieldsOf, scoreOf, ledgerOf, winnersIn, copiesLeft } = padScoring;
  const { folded, nameFrom, textFrom, spellMoment, clocksIn } = padRecord;
  const MOST_STEPS = 150;
  const MOST_DIGITS = 6;
  const LONGEST_SUM = 120;
  // No voice memo runs this long, so the clock of an earlier evening does not time tonight's hands.
  const LONGEST_RUN = 8 * 3600;
  const BLANK = { typed: "", cards: [] };

  /** @param {string} why @returns {never} */
  function refuse(why) {
    throw new PadRefusal(why);
  }

  const seatFor = (/** @type {string} */ name) => ({ name, score: BLANK, played: BLANK, caught: BLANK });

  /** @param {number} id @param {string[]} names @param {PadHand["way"]} way @param {number | null} began @returns {PadHand} */
  const newHand = (id, names, way, began) => ({
    id, seats: names.map(seatFor), dealer: null, wild: null, out: null, way, at: 0, isFresh: true, began, ended: null, asides: [], playsOn: false,
  });

  /** Returns everyone who has had a seat, in the order of their arrival. @param {PadSheet} sheet */
  const everyoneIn = ({ hands, open, fixing }) => [...new Set([...hands, open, fixing ?? open].flatMap(namesAt))];

  /** @param {ScoringTable} rules @param {string[]} typed @param {NotationLimits} limits @param {string[]} known */
  function seating(rules, typed, limits, known = []) {
    const names = typed.map((name) => known.find((old) => folded(old) === folded(name)) ?? nameFrom(name, limits));
    const twice = names.find((name, at) => names.map(folded).indexOf(folded(name)) < at);
    if (twice) refuse(`${twice} is at the table already. For someone else of that name, add an initial.`);
    if (names.length < 2) refuse("A game needs at least two players.");
    if (names.length > rules.mostPlayers) refuse(`${rules.title} seats at most ${rules.mostPlayers}.`);
    return names;
  }

  /** Someone who comes back, and so is last in the list, has their old seat. @param {PadSheet} sheet @param {string[]} seated @param {string[]} names */
  function inOldSeat({ hands }, seated, names) {
    const [others, last] = [names.slice(0, -1), names[names.length - 1]];
    const old = String(others) === String(seated) && hands.map(namesAt).reverse().find((table) => table.includes(last));
    if (!old) return names;
    const before = old.slice(0, old.indexOf(last)).reverse().find((name) => others.includes(name));
    const at = before ? others.indexOf(before) + 1 : 0;
    return [...others.slice(0, at), last, ...others.slice(at)];
  }

  /** @param {GameEnding} ending @param {NotationLimits} limits */
  function checkedEnding(ending, { mostTarget, mostHands }) {
    const isWithin = (/** @type {number | null} */ number, /** @type {number} */ most) => number === null || (Number.isInteger(number) && number >= 1 && number <= most);
    if (!isWithin(ending.target, mostTarget)) refuse("The points to play to have to be a whole number, such as 500, or be left empty.");
    if (!isWithin(ending.hands, mostHands)) refuse("The number of hands has to be a whole number, such as 13, or be left empty.");
    return ending;
  }

  /**
   * @param {{ id: string, rules: ScoringTable, names: string[], title: string, ending: GameEnding, dealer?: string, way?: PadHand["way"] }} setup
   * @param {NotationLimits} limits @param {number} now @returns {PadGame}
   */
  function start({ id, rules, names, title, ending, dealer, way = "scores" }, limits, now) {
    const open = { ...newHand(1, seating(rules, names, limits), way, null), dealer: dealer ?? null };
    const sheet = { title: textFrom(title), ending: checkedEnding(ending, limits), hands: [], open, fixing: null };
    return { format: 1, id, version: 1, date: spellMoment(now).slice(0, 10), changed: now, rules, sheet, past: [], future: [], sent: "" };
  }

  /** Returns what the pad is waiting for. @param {PadGame} game @returns {"won" | "out" | "wild" | "count"} */
  function stageOf({ rules, sheet }) {
    const hand = sheet.fixing ?? sheet.open;
    if (!sheet.fixing && !hand.playsOn && winnersIn(ledgerOf(rules, sheet)).length) return "won";
    if (hand.out === null && (rules.hasCards || sheet.ending.win === "going-out")) return "out";
    return hand.way === "cards" && !wildOf(rules, hand) ? "wild" : "count";
  }

  /** Returns the seconds on the clock, or null unless it is running. @param {PadSheet} sheet @param {number} now */
  function clockOf({ hands, open }, now) {
    const last = [...hands, open].flatMap(({ asides }) => asides).filter(({ kind }) => kind === "clock" || kind === "stop").pop();
    const seconds = last?.kind === "clock" ? Math.floor((now - last.started) / 1000) : -1;
    return seconds >= 0 && seconds < LONGEST_RUN ? seconds : null;
  }

  /** @param {PadSheet} sheet @param {number} id */
  const numberOf = ({ hands, open }, id) => [...hands, open].findIndex((hand) => hand.id === id) + 1;

  /** Changes the hand that is on screen. @param {PadSheet} sheet @param {Partial<PadHand>} changes @returns {PadSheet} */
  const withShown = (sheet, changes) => (sheet.fixing ? { ...sheet, fixing: { ...sheet.fixing, ...changes } } : { ...sheet, open: { ...sheet.open, ...changes } });

  /** @param {PadSheet} sheet @param {(hand: PadHand) => PadHand} change @returns {PadSheet} */
  const withEach = (sheet, change) => ({ ...sheet, hands: sheet.hands.map(change), open: change(sheet.open) });

  /** After a change to what has to be entered, goes to the first field that is blank. @param {PadGame} game @param {Partial<PadHand>} changes */
  function reshaped({ rules, sheet }, changes) {
    const hand = { ...(sheet.fixing ?? sheet.open), ...changes };
    const at = fieldsOf(rules, hand).findIndex((field) => worth(rules, hand, field) === null);
    return withShown(sheet, { ...changes, at: Math.max(at, 0), isFresh: true });
  }

  /** @param {PadEntry} entry @param {string} key @param {HandPart} part @param {boolean} isFresh */
  function typedInto({ typed }, key, part, isFresh) {
    if (key === "+" || key === "-") {
      const before = isFresh && key === "-" && part === "score" ? "" : typed.replace(/[+-]$/, "");
      // People say "minus 25" of what they are caught with, so a count does not start with a sign.
      return before || (key === "-" && part === "score") ? before + key : "";
    }
    const sum = (isFresh ? "" : typed).replace(/(^|[+-])0$/, "$1") + key;
    return sum.length > LONGEST_SUM || sum.split(/[+-]/).some((term) => term.length > MOST_DIGITS) ? refuse("That figure is too long.") : sum;
  }

  /** A tap on the keypad or the cards. @param {PadGame} game @param {PadAction} action @param {number} now @returns {SheetChange} */
  function counted(game, action, now) {
    const { rules, sheet } = game;
    const hand = sheet.fixing ?? sheet.open;
    const field = fieldsOf(rules, hand)[hand.at];
    const { name, [field.part]: entry } = hand.seats[field.seat];
    const about = { what: `${name}’s ${field.part === "score" ? "score" : "count"} in hand ${numberOf(sheet, hand.id)}`, run: `${hand.id} ${hand.at}` };
    const entered = (/** @type {Partial<PadEntry>} */ changes) => withShown(sheet, {
      isFresh: false, seats: hand.seats.map((seat, at) => (at === field.seat ? { ...seat, [field.part]: { ...entry, ...changes } } : seat)),
    });
    if (action.do === "key") return { ...about, sheet: entered({ typed: typedInto(entry, action.value, field.part, hand.isFresh) }) };
    if (action.do === "card") {
      if (hand.way !== "cards" || field.part === "score" || !(action.value in rules.worth[field.part])) refuse("That card cannot be counted here.");
      if (copiesLeft(rules, hand, action.value) <= 0) refuse(`Every ${rules.cards[rules.cards[action.value].card].words} in the pack has been counted already.`);
      return { ...about, sheet: entered({ cards: [...entry.cards, action.value], typed: sumOf(entry.typed) ? entry.typed : "" }) };
    }
    if (action.do === "erase") {
      const isCard = entry.cards.length > 0 && (hand.way === "cards" || !entry.typed);
      return { ...about, sheet: entered(isCard ? { cards: entry.cards.slice(0, -1) } : { typed: hand.way === "cards" ? "" : entry.typed.slice(0, -1) }) };
    }
    const next = advanced(rules, action.do === "none" ? entered({ typed: "0", cards: [] }) : sheet, now);
    // Scoring the hand is a step of its own, so that undoing it shows the last figure again.
    return next.hands === sheet.hands ? { ...about, sheet: next } : { what: `the scoring of hand ${numberOf(sheet, hand.id)}`, sheet: next };
  }

  /** Goes on to the next blank field, or if there is none, scores the hand. @param {ScoringTable} rules @param {PadSheet} sheet @param {number} now @returns {PadSheet} */
  function advanced(rules, sheet, now) {
    const hand = sheet.fixing ?? sheet.open;
    const fields = fieldsOf(rules, hand);
    const blanks = fields.flatMap((field, at) => (worth(rules, hand, field) === null ? [at] : []));
    if (blanks.includes(hand.at)) {
      const { typed } = hand.seats[fields[hand.at].seat][fields[hand.at].part];
      refuse(/\d/.test(typed) ? "Cards cannot be worth less than nothing." : `Nothing is entered yet. For no points, tap ${hand.way === "cards" ? "None" : "0"}.`);
    }
    if (blanks.length) return withShown(sheet, { at: blanks.find((at) => at > hand.at) ?? blanks[0], isFresh: true });
    if (sheet.fixing) return withEach({ ...sheet, fixing: null }, (old) => (old.id === hand.id ? { ...hand, asides: old.asides } : old));
    const time = clockOf(sheet, now);
    return { ...sheet, hands: [...sheet.hands, { ...hand, ended: time }], open: newHand(hand.id + 1, namesAt(hand), hand.way, time) };
  }

  /** It goes with the hand that is being corrected, or else played; or after a win, with the last. @param {PadGame} game @param {AsideSaying} saying @param {number} now */
  function withAside(game, saying, now) {
    const { sheet } = game;
    const corrected = saying.kind === "note" || saying.kind === "adjust" ? sheet.fixing : null;
    const isOver = stageOf({ ...game, sheet: { ...sheet, fixing: null } }) === "won" && !sheet.open.asides.length;
    const { id } = corrected ?? (isOver ? sheet.hands[sheet.hands.length - 1] : sheet.open);
    const time = corrected ? null : saying.kind === "clock" ? 0 : clockOf(sheet, now);
    const aside = { ...saying, time, isAfterScore: id !== sheet.open.id };
    const began = (isOver && !corrected) || (saying.kind === "clock" && !clocksIn(sheet).length) ? time : sheet.open.began;
    return withEach({ ...sheet, open: { ...sheet.open, began } }, (hand) => (hand.id === id ? { ...hand, asides: [...hand.asides, aside] } : hand));
  }

  /** Its notes and penalties stay, with the hand beside it. @param {PadSheet} sheet @param {number} at */
  function withoutHand(sheet, at) {
    const [gone, heir] = [sheet.hands[at], sheet.hands[at - 1] ?? sheet.hands[1] ?? sheet.open];
    const asides = gone.asides.map((aside) => ({ ...aside, isAfterScore: at > 0 }));
    const changes = at > 0 ? { asides: [...heir.asides, ...asides] } : { asides: [...asides, ...heir.asides], began: gone.began };
    return withEach({ ...sheet, fixing: null, hands: sheet.hands.filter((hand) => hand !== gone) }, (hand) => (hand === heir ? { ...hand, ...changes } : hand));
  }

  /** @param {PadSheet} sheet @param {string} old @param {string} name @returns {PadSheet} */
  function renamed(sheet, old, name) {
    if (everyoneIn(sheet).some((other) => other !== old && folded(other) === folded(name))) refuse(`There is a ${name} in this game already.`);
    /** @template {string | null} Name @param {Name} each */
    const called = (each) => (each === old ? name : each);
    const rename = (/** @type {PadHand} */ hand) => ({
      ...hand, dealer: called(hand.dealer), out: called(hand.out),
      seats: hand.seats.map((seat) => ({ ...seat, name: called(seat.name) })),
      asides: hand.asides.map((aside) => (aside.kind === "adjust" ? { ...aside, name: called(aside.name) } : aside)),
    });
    return { ...withEach(sheet, rename), fixing: sheet.fixing && rename(sheet.fixing) };
  }

  /** Returns nothing for a tap that means nothing just now. @param {PadGame} game @param {PadAction} action @param {NotationLimits} limits @param {number} now @returns {SheetChange | false} */
  function changeFor(game, action, limits, now) {
    const { rules, sheet } = game;
    const hand = sheet.fixing ?? sheet.open;
    const seated = namesAt(hand);
    switch (action.do) {
      case "key": case "card": case "erase": case "none": case "next":
        return stageOf(game) === "count" && counted(game, action, now);
      case "field":
        return action.at in fieldsOf(rules, hand) && { what: "", sheet: withShown(sheet, { at: action.at, isFresh: true }) };
      case "way": {
        const isSameCount = hand.way !== "scores" && action.value !== "scores";
        const seats = hand.seats.map((seat, at) => (hand.way === "scores" || isSameCount ? seat : { ...seat, score: { ...BLANK, typed: String(scoreOf(rules, hand, at) ?? seat.score.typed) } }));
        return rules.hasCards && { what: "the way of counting", sheet: isSameCount ? withShown(sheet, { way: action.value }) : reshaped(game, { way: action.value, seats }) };
      }
      case "out":
        return ["", ...seated].includes(action.value) && { what: "who went out", sheet: reshaped(game, { out: action.value }) };
      case "wild":
        return rules.wilds.length > 1 && rules.wilds.some(({ rank }) => rank === action.value) && { what: "the wild rank", sheet: withShown(sheet, { wild: action.value }) };
      case "dealer":
        return seated.includes(action.value) && { what: "the dealer", sheet: withShown(sheet, { dealer: action.value }) };
      case "seats": {
        const names = inOldSeat(sheet, seated, seating(rules, action.names, limits, everyoneIn(sheet)));
        const ifSeated = (/** @type {string | null} */ name) => (name && !names.includes(name) ? null : name);
        const seats = names.map((name) => hand.seats.find((seat) => seat.name === name) ?? seatFor(name));
        return { what: "the change of seats", sheet: reshaped(game, { seats, out: ifSeated(hand.out), dealer: ifSeated(hand.dealer) }) };
      }
      case "rename":
        return { what: "the change of name", sheet: renamed(sheet, action.name, nameFrom(action.to, limits)) };
      case "fix": {
        const old = sheet.hands[action.at];
        const at = old && Math.max(fieldsOf(rules, old).findIndex(({ seat }) => seat === action.seat), 0);
        return Boolean(old) && { what: `starting to correct hand ${action.at + 1}`, sheet: { ...sheet, fixing: { ...old, at, isFresh: true } } };
      }
      case "cancelFix":
        return { what: "leaving the correction", sheet: { ...sheet, fixing: null } };
      case "removeHand":
        return action.at in sheet.hands && { what: `removing hand ${action.at + 1}`, sheet: withoutHand(sheet, action.at) };
      case "playOn":
        return stageOf(game) === "won" && { what: "playing on", sheet: withShown(sheet, { playsOn: true }) };
      case "note":
        return { what: "the note", sheet: withAside(game, { kind: "note", text: textFrom(action.text) || refuse("The note is empty."), isPrivate: action.isPrivate }, now) };
      case "adjust":
        if (!Number.isInteger(action.points) || !action.points || String(Math.abs(action.points)).length > MOST_DIGITS) refuse("Give the points as a whole number, such as 100.");
        return seated.includes(action.name) && { what: `the change to ${action.name}’s total`, sheet: withAside(game, { kind: "adjust", name: action.name, points: action.points }, now) };
      case "silence": {
        const to = clockOf(sheet, now);
        return to !== null && { what: "silencing the memo", sheet: withAside(game, { kind: "silence", from: Math.max(to - action.seconds, 0), to: to + 1 }, now) };
      }
      case "removeAside": case "makePrivate": {
        const changed = (/** @type {PadAside} */ aside, /** @type {number} */ at) => (
          at !== action.at || aside.kind === "clock" || aside.kind === "stop" ? [aside] : action.do === "removeAside" ? [] : [{ ...aside, isPrivate: true }]);
        const what = action.do === "removeAside" ? "that removal" : "making the note private";
        return { what, sheet: withEach(sheet, (each) => (each.id === action.hand ? { ...each, asides: each.asides.flatMap(changed) } : each)) };
      }
      case "startClock":
        return clockOf(sheet, now) === null && { what: "starting the clock", sheet: withAside(game, { kind: "clock", started: now, written: spellMoment(now) }, now) };
      case "stopClock":
        return clockOf(sheet, now) !== null && { what: "stopping the clock", sheet: withAside(game, { kind: "stop" }, now) };
      case "about":
        return { what: "the change to the game", sheet: { ...sheet, title: textFrom(action.title), ending: checkedEnding(action.ending, limits) } };
      default:
        return false;
    }
  }

  /** @param {UndoStep} step @param {PadSheet} beside @returns {PadSheet} */
  const sheetIn = ({ sheet }, beside) => ({ ...sheet, hands: sheet.hands.map((hand) => (typeof hand === "number" ? beside.hands[hand] : hand)) });

  /** @param {PadSheet} sheet @param {PadSheet} beside @param {{ what: string, run?: string }} about @returns {UndoStep} */
  const stepTo = (sheet, beside, { what, run = "" }) => ({
    what, run, sheet: { ...sheet, hands: sheet.hands.map((hand) => (beside.hands.includes(hand) ? beside.hands.indexOf(hand) : hand)) },
  });

  /** Returns the game after a tap, or the same one if that changes nothing. Throws a `PadRefusal`. @param {PadGame} game @param {PadAction} action @param {NotationLimits} limits @param {number} now @returns {PadGame} */
  function act(game, action, limits, now) {
    const later = { ...game, version: game.version + 1, changed: now };
    if (action.do === "undo" || action.do === "redo") {
      const [from, to] = /** @type {("past" | "future")[]} */ (action.do === "undo" ? ["past", "future"] : ["future", "past"]);
      const step = game[from][game[from].length - 1];
      if (!step) return game;
      const sheet = sheetIn(step, game.sheet);
      return { ...later, sheet, [from]: game[from].slice(0, -1), [to]: [...game[to], stepTo(game.sheet, sheet, { what: step.what })] };
    }
    const change = changeFor(game, action, limits, now);
    if (!change) return game;
    if (!change.what) return { ...later, sheet: change.sheet };
    const last = game.past[game.past.length - 1];
    const goesOn = Boolean(change.run) && change.run === last?.run;
    const step = stepTo(goesOn ? sheetIn(last, game.sheet) : game.sheet, change.sheet, change);
    return { ...later, sheet: change.sheet, future: [], past: [...game.past.slice(-MOST_STEPS, goesOn ? -1 : undefined), step] };
  }

  return { start, act, stageOf, clockOf, numberOf, everyoneIn };
})();
