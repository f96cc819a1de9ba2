// The tables that the pad is given, and a game as it is saved. A saved game outlives the pad that wrote it.

type CountPart = "played" | "caught";
type HandPart = CountPart | "score";
/** Points by card, in the hand and on the table. */
type Worths = Record<CountPart, Record<string, number>>;

/** Each is the house rule of that name. */
interface GameEnding {
  target: number | null;
  hands: number | null;
  win: string;
  tie: string;
}

interface CardKind {
  /** The card itself, whatever it stands for. */
  card: string;
  perDeck: number;
  written: string;
  /** Whether a record has to give the points beside it. */
  needsPoints: boolean;
  face: string;
  words: string;
}

/** A rule set, from engine/table/lookups.py. */
interface ScoringTable {
  /** What a record's `Rules:` and `House:` lines say. */
  name: string;
  house: string;
  title: string;
  hasCards: boolean;
  ending: GameEnding;
  outBonus: number;
  /** Whether caught cards count against their holder, and whether they go to whoever went out. */
  paysForOwn: boolean;
  collects: boolean;
  /** What every score is a multiple of. */
  step: number;
  mostPlayers: number;
  bySeats: Record<number, { decks: number; fewestCards: number; mostPoints: number }>;
  cards: Record<string, CardKind>;
  keys: Record<CountPart | "jokerAs", string[]>;
  worth: Worths;
  /** Each rank that can be wild, with the worths that it changes. */
  wilds: { rank: string; worth: Worths }[];
}

/** What the notation allows, from archive/pages/score_pad.py. */
interface NotationLimits {
  notInNames: string;
  reserved: string[];
  mostTarget: number;
  mostHands: number;
}

/** A sum as it was typed, and any cards that add to it. */
interface PadEntry {
  typed: string;
  cards: string[];
}

type PadSeat = { name: string } & Record<HandPart, PadEntry>;

type AsideSaying =
  | { kind: "note"; text: string; isPrivate: boolean }
  | { kind: "adjust"; name: string; points: number }
  | { kind: "clock"; started: number; written: string }
  | { kind: "stop" }
  | { kind: "silence"; from: number; to: number };
/** Whatever is added to a hand beside its scores. Times are seconds on the clock. */
type PadAside = AsideSaying & { time: number | null; isAfterScore: boolean };

interface PadHand {
  /** It stays the same when an earlier hand is removed. */
  id: number;
  seats: PadSeat[];
  /** Null where it follows from the last hand. */
  dealer: string | null;
  wild: string | null;
  /** Empty for nobody, and null until it is said. */
  out: string | null;
  way: "scores" | "points" | "cards";
  /** The field that is being filled, and whether a digit would start it afresh. */
  at: number;
  isFresh: boolean;
  began: number | null;
  ended: number | null;
  asides: PadAside[];
  playsOn: boolean;
}

/** All that undo takes back. */
interface PadSheet {
  title: string;
  ending: GameEnding;
  hands: PadHand[];
  open: PadHand;
  /** A copy of an earlier hand, while it is being corrected. */
  fixing: PadHand | null;
}

/** Another sheet, in which a number stands for that hand of the sheet beside it. */
interface UndoStep {
  what: string;
  /** Taps with the same one are undone together. */
  run: string;
  sheet: Omit<PadSheet, "hands"> & { hands: (PadHand | number)[] };
}

interface PadGame {
  format: 1;
  id: string;
  /** Goes up with every change, so that the archive can tell an older copy. */
  version: number;
  date: string;
  /** In milliseconds. */
  changed: number;
  /** Its own copy, so that an update of the pad changes no game that has begun. */
  rules: ScoringTable;
  sheet: PadSheet;
  past: UndoStep[];
  future: UndoStep[];
  /** A digest of the record as it was last sent, or nothing. */
  sent: string;
  wasDownloaded?: boolean;
}

type PadAction =
  | { do: "key" | "card" | "wild" | "out" | "dealer"; value: string }
  | { do: "way"; value: PadHand["way"] }
  | { do: "field" | "removeHand"; at: number }
  | { do: "fix"; at: number; seat?: number }
  | { do: "silence"; seconds: number }
  | { do: "erase" | "next" | "none" | "cancelFix" | "playOn" | "startClock" | "stopClock" | "undo" | "redo" }
  | { do: "seats"; names: string[] }
  | { do: "rename"; name: string; to: string }
  | { do: "note"; text: string; isPrivate: boolean }
  | { do: "adjust"; name: string; points: number }
  | { do: "removeAside" | "makePrivate"; hand: number; at: number }
  | { do: "about"; title: string; ending: GameEnding };
