// What the site's typed scripts take from each other, from the build, and from the scripts that have no types.

type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>;

/** A tape or a story, as archive/pages/game_pages.py describes it. */
interface Tape {
  sound: string;
  files: { name: string; start: number }[];
  seconds: number;
  peaks: string;
  silences: [number, number][];
  marks: { start: number; end?: number; hand?: string; story?: string; page?: string }[];
  isStory?: boolean;
}

/** What last moved the place: a link, the reader's step or click, auto-play, the tape, a seek, or a visit's start. */
type Cause = "link" | "reader" | "autoplay" | "tape" | "seek" | "start";

interface Where {
  line: HTMLElement | null;
  hand: HTMLDetailsElement | null;
  frame: number;
  tape: Tape | null;
  time: number;
  lit: HTMLElement[];
  /** The page of a long game that this time is on, if it is not this one. */
  away: string | null;
  playing: boolean;
  following: boolean;
  cause: Cause;
}

interface Place {
  readonly where: Where;
  tapes: Tape[];
  watch(draw: (where: Where, before: Where | null) => void): void;
  set(changes: Partial<Where>): void;
  toLine(line: HTMLElement, cause: Cause, frame?: number): void;
  toTime(tape: Tape, time: number, cause: Cause): void;
  turnPage(): void;
  copyButton(): HTMLButtonElement;
}

interface Listing {
  show<Item>(list: HTMLElement, items: Item[], draw: (item: Item) => Node, query: string[][]): void;
}

interface HandReplay {
  players: string[];
  frames: object[];
}

/** A better play: the frame that it starts from, and what it changes. */
interface SupposedPlay {
  from: number;
  frame: object;
}

interface TablePosition {
  mover?: number;
  resumed?: number;
}

interface Loaded {
  place: Place;
  reading: null;
  listing: Listing;
  replays: Record<string, HandReplay>;
  games: [year: number | string, rules: string, names: string[], tile: string, place: string, years: number[]][];
  search: [address: string, kind: string, context: string, text: string, people: string, place: string, date: string][];
}

declare const rummy: {
  root: string;
  PLAY: string;
  PAUSE: string;
  load<Name extends keyof Loaded>(name: Name, address: string, place?: Element | null): Promise<Loaded[Name]>;
  provide<Name extends keyof Loaded>(name: Name, value: Loaded[Name]): void;
  element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes?: Attributes, ...children: (Child | Child[])[]): HTMLElementTagNameMap[Tag];
  element(tag: "svg" | "path", attributes?: Attributes, ...children: Child[]): SVGElement;
  icon(path: string): SVGElement;
};

declare const felt: {
  positions(hand: HandReplay): TablePosition[];
  draw(hand: HandReplay, position: TablePosition, before: TablePosition, eyes: number | null): Node[];
};

type SearchQuery = string | { combineWith: "AND" | "OR"; queries: SearchQuery[]; prefix?: boolean; fuzzy?: number };

interface SearchResult {
  id: number;
  score: number;
  terms: string[];
  match: Record<string, string[]>;
}

declare class MiniSearch {
  constructor(options: object);
  addAll(documents: object[]): void;
  search(query: SearchQuery, options?: object): SearchResult[];
}

interface Window {
  /** In a locked site: a link that opens an address in a browser that has never been there. */
  linkForOthers?: (address: string) => string;
  /** In a page that holds its own sound: an address for one of its files. */
  soundInside?: (name: string) => string;
}
