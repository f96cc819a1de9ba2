// A game as a record in the notation, and people's names and words as one can hold them.
/* global padScoring */
/* exported padRecord, PadRefusal */
"use strict";

/** Something that cannot be done. Its message is for the scorer. */
class PadRefusal extends Error {}

const padRecord = (() => {
  const { namesAt, sumOf, worth, fieldsOf, ledgerOf, copiesLeft, lacksCards } = padScoring;
  const LONGEST_NAME = 40;
  const LONGEST_TEXT = 2000;

  const oneLine = (/** @type {string} */ text) => text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim().normalize("NFC");
  /** Names that the notation takes for one are equal in this form, and so are a few more. */
  const folded = (/** @type {string} */ name) => name.toLowerCase().toUpperCase().normalize("NFKC").replace(/[^\p{L}\p{N}\p{M}]/gu, "");
  const twoDigits = (/** @type {number} */ number) => String(Math.floor(number)).padStart(2, "0");

  /** @param {string} typed @param {NotationLimits} limits */
  function nameFrom(typed, { notInNames, reserved }) {
    const name = oneLine(typed.replace(/[\u200b\u200e\u200f\u2060\ufeff]|\ufe0e|\ufe0f/g, "")).replace(/[. ]+$/, "");
    const sign = [...name].find((character) => notInNames.includes(character));
    if (sign) throw new PadRefusal(`A name cannot have ${sign} in it.`);
    if (!/\p{L}/u.test(name)) throw new PadRefusal("A name needs a letter in it.");
    if (name.length > LONGEST_NAME) throw new PadRefusal(`A name can have at most ${LONGEST_NAME} letters.`);
    if (reserved.map(folded).includes(folded(name).replace(/^HAND\d+$/, "HAND")) || /\( *(sic|private|public)\.? *\)/i.test(name)) {
      throw new PadRefusal(`“${name}” means something else in a record. Add an initial, or spell it another way.`);
    }
    return name;
  }

  /** A # would start a remark, so it becomes one that only looks the same. @param {string} typed */
  function textFrom(typed) {
    const text = oneLine(typed).replace(/(^|[^\p{L}\p{N}])#(?!\d)/gu, "$1＃");
    if (text.length > LONGEST_TEXT) throw new PadRefusal("That is too long. Break it in two.");
    if (/\[\[|\]\]/.test(text.replace(/\[\[(?:(?!\[\[).)*?\]\]/g, " "))) throw new PadRefusal("A hidden word needs [[ before it and ]] after it.");
    return text;
  }

  /** @param {number} seconds */
  function spellTime(seconds) {
    const minutes = Math.floor(seconds / 60);
    return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`}:${twoDigits(seconds % 60)}`;
  }

  /** In local time, as the recorder writes it: `2026-12-24 19:30:00.000-05:00`. @param {number} now */
  function spellMoment(now) {
    const ahead = -new Date(now).getTimezoneOffset();
    const local = new Date(now + ahead * 60_000).toISOString().replace("T", " ");
    return `${local.slice(0, -1)}${ahead < 0 ? "-" : "+"}${twoDigits(Math.abs(ahead) / 60)}:${twoDigits(Math.abs(ahead) % 60)}`;
  }

  const timed = (/** @type {number | null} */ time, /** @type {string} */ line) => (time === null ? line : `@${spellTime(time)} ${line}`);

  /** Cards are listed as they were tapped. Where the list alone would not give the points, those follow it. @param {ScoringTable} rules @param {PadHand} hand @param {number} seat */
  function countLines(rules, hand, seat) {
    const { name } = hand.seats[seat];
    const parts = fieldsOf(rules, hand).filter((field) => field.seat === seat).map((field) => {
      const { typed, cards } = hand.seats[seat][field.part];
      const [verb, points] = [field.part === "played" ? "table" : "caught", worth(rules, hand, field)];
      const list = cards.map((card) => rules.cards[card].written).join(" ");
      // A smaller table may have a smaller pack than the one that these cards were tapped from.
      if (!list || sumOf(typed) < 0 || cards.some((card) => copiesLeft(rules, hand, card) < 0)) return { whole: `${verb} ${points} points`, some: "" };
      const needsPoints = sumOf(typed) || lacksCards(rules, hand, seat) || (field.part === "played" && cards.some((card) => rules.cards[card].needsPoints));
      return needsPoints ? { whole: `${verb} ${points} points`, some: `${name}: ${verb} ${list} ...` } : { whole: `${verb} ${list}`, some: "" };
    });
    return [...parts.map(({ some }) => some).filter(Boolean), `${name}: ${parts.map(({ whole }) => whole).join(", ")}`];
  }

  /** @param {ScoringTable} rules @param {LedgerRow} row */
  const resultLines = (rules, { hand, scores }) => [
    ...(hand.out === null ? [] : [`Out: ${hand.out || "nobody"}`]),
    ...(hand.way === "scores" ? [] : hand.seats.flatMap((_, seat) => countLines(rules, hand, seat))),
    `Score: ${namesAt(hand).map((name, seat) => `${name} ${scores[seat]}`).join(", ")}`,
  ].map((line) => timed(hand.ended, line));

  /** Returns the name that a later voice memo of one game is to be saved under. @param {PadGame} game @param {{ started: number }} clock */
  const memoName = (game, { started }) => `${game.date}-memo-${started.toString(36).slice(-5)}.m4a`;

  /** @param {PadSheet} sheet */
  const clocksIn = ({ hands, open }) => [...hands, open].flatMap(({ asides }) => asides.flatMap((aside) => (aside.kind === "clock" ? [aside] : [])));

  /** @param {PadGame} game @param {PadAside} aside */
  function asideLines(game, aside) {
    if (aside.kind === "note") return [timed(aside.time, `> ${aside.text}${aside.isPrivate ? " (private)" : ""}`)];
    if (aside.kind === "adjust") return [timed(aside.time, `Adjust: ${aside.name} ${aside.points < 0 ? "" : "+"}${aside.points}`)];
    if (aside.kind === "silence") return [`@${spellTime(aside.from)}-${spellTime(aside.to)} Private`];
    if (aside.kind === "stop") return ["# Clock stopped"];
    // With no line between them, two runs of the clock would be taken for one recording.
    return [...(clocksIn(game.sheet)[0] === aside ? [] : [`Audio: ${memoName(game, aside)}`]), `# Clock started ${aside.written}`];
  }

  /** @param {PadGame} game */
  function linesOf(game) {
    const { rules, sheet } = game;
    const ledger = ledgerOf(rules, sheet);
    const firstWin = ledger.findIndex(({ winners }) => winners.length);
    const options = /** @type {(keyof GameEnding)[]} */ (Object.keys(sheet.ending)).filter((option) => sheet.ending[option] !== rules.ending[option]);
    const house = [rules.house, ...options.map((option) => `${option} = ${sheet.ending[option] ?? "none"}`)].filter(Boolean).join(", ");
    const header = [sheet.title && `Title: ${sheet.title}`, `Date: ${game.date}`, `Rules: ${rules.name}`, house && `House: ${house}`, `Players: ${namesAt(ledger[0].hand).join(", ")}`];
    return header.filter(Boolean).concat(ledger.flatMap((row, at) => {
      const { hand, asides, dealer, isReseated } = row;
      // A note after the last hand is no sign that another was dealt.
      const isUnplayed = hand === sheet.open && asides.every(({ kind }) => kind === "note");
      if (isUnplayed) return asides.flatMap((aside) => asideLines(game, aside));
      const isOutOfTurn = rules.hasCards && at > 0 && !isReseated && dealer !== row.due;
      const namesDealer = rules.hasCards ? at === 0 || isReseated || isOutOfTurn : hand.dealer !== null;
      const said = (/** @type {boolean} */ isAfter) => asides.filter(({ isAfterScore }) => isAfterScore === isAfter).flatMap((aside) => asideLines(game, aside));
      return ["", ...[
        timed(hand.began, `Hand ${at + 1}${at > 0 && at === firstWin + 1 ? " (sic)" : ""}  # pad ${hand.id}`),
        isReseated ? `Players: ${namesAt(hand).join(", ")}` : "",
        namesDealer ? `Dealer: ${dealer}${isOutOfTurn ? " (sic)" : ""}` : "",
        hand.wild === null ? "" : `Wild: ${hand.wild}`,
        ...said(false),
        ...(hand === sheet.open ? [] : resultLines(rules, row)),
        ...said(true),
      ].filter(Boolean)];
    }));
  }

  /** archive/recorder/homecoming.py reads the last line, and each hand's remark. @param {PadGame} game */
  const textOf = (game) => [...linesOf(game), "", `# score pad game ${game.id}, version ${game.version}`, ""].join("\n");

  /** Changes when the record would say anything else. @param {PadGame} game */
  function digestOf(game) {
    const text = linesOf(game).join("\n");
    return `${text.length} ${[...text].reduce((hash, character) => Math.imul(hash ^ Number(character.codePointAt(0)), 16777619), 2166136261)}`;
  }

  return { folded, nameFrom, textFrom, spellTime, spellMoment, memoName, clocksIn, textOf, digestOf };
})();
