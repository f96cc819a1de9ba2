// The tape room's one state: the record as the server last told it, and what this page is in the middle of.
import { archive, ask, beforeLeaving, inTurn, one, setup, why } from "./app.js";
import { clock, play } from "./sound.js";

/**
 * A line of the record, as archive/app/tape_room.py describes it.
 * @typedef {{ number: number, key: string, text: string, said: string, kind: string, start: number | null, end: number | null,
 *   until: number, canBeStamped: boolean, speaker: string, words: string, eachWord: string[], title: string, tellers: string,
 *   topics: string, isPrivate: boolean, isSkipped: boolean, withheld: string, namesAloud: boolean }} Line
 */
/** @typedef {Line & { start: number }} Stretch */
/**
 * @typedef {{ version: string, lines: Line[], next: number | null, alsoSilent: [number, number][],
 *   warnings: { line: number, message: string }[], voices: string[], canUndo: boolean }} Marks
 */
/** @typedef {Marks & { refusal?: string, told: string, added?: number, unstamped?: number, bleeped?: [number, number] }} Marked */

/** @type {{ query: string, closes: boolean, job: string | null, cannotTranscribe: string }} */
export const { query, closes, job, cannotTranscribe } = setup();
export const player = one("#tape", HTMLAudioElement);
/** @type {Record<string, string>} */
export const KINDS = { story: "Story", private: "Private", bleep: "Bleep", skip: "Skip" };
const BETWEEN_LOOKS = 2000;
const OPENED = `opened:${archive}:${query}`;

export const room = {
  /** @type {Marks} */
  marks: { version: "", lines: [], next: null, alsoSilent: [], warnings: [], voices: [], canUndo: false },
  seconds: 0,
  /** The key of the line that Enter stamps. Only stamping, undoing and the arrow keys move it. */
  cursor: "",
  /** The key of the line whose buttons show. */
  chosen: "",
  /** Marks that could not be saved, until she says that she has seen them. @type {string[]} */
  failures: [],
  trouble: "",
};

/** @type {(() => void)[]} */
const watchers = [];
/** @param {() => void} draw */
export const watch = (draw) => watchers.push(draw);
export const redraw = () => watchers.forEach((draw) => draw());

export const stretches = () => /** @type {Stretch[]} */ (room.marks.lines.filter((line) => line.kind in KINDS)).sort((one, other) => one.start - other.start);
export const keyed = (/** @type {string} */ key) => room.marks.lines.find((line) => line.key === key);
export const numbered = (/** @type {number | null | undefined} */ number) => room.marks.lines.find((line) => line.number === number);
/** @param {{ start: number, end: number | null }} stretch */
export const times = ({ start, end }) => (end === null ? `from ${clock(start, 1)}` : `${clock(start, 1)} to ${clock(end, 1)}`);

/** The starts of the open stretches that this tab began. S and P end only those. @returns {[kind: string, start: number][]} */
const opened = () => JSON.parse(sessionStorage.getItem(OPENED) ?? "[]");
export const noteOpened = (/** @type {Line} */ line) => sessionStorage.setItem(OPENED, JSON.stringify([...opened(), [line.kind, line.start]]));
export const ownOpen = (/** @type {string} */ kind) => stretches().reverse().find((line) => line.kind === kind && line.end === null && opened().some(([its, start]) => its === kind && start === line.start));

/** @param {string} words */
export function tell(words, isRefusal = false) {
  const status = one("#status", HTMLElement);
  status.textContent = words;
  status.classList.toggle("is-refusal", isRefusal);
}

let stopAt = Infinity;
/** @param {number} start */
export function listen(start, end = Infinity) {
  player.currentTime = Math.max(start, 0);
  player.addEventListener("seeked", () => (stopAt = end), { once: true });
  play(player);
}
player.addEventListener("seeking", () => (stopAt = Infinity));
player.addEventListener("timeupdate", () => player.currentTime >= stopAt && ((stopAt = Infinity), player.pause()));

/** @param {Marks} marks */
function take(marks) {
  room.marks = marks;
  if (!keyed(room.cursor)) room.cursor = numbered(marks.next)?.key ?? "";
  redraw();
}

/** Marks are made in the order of their key presses, each on the record that the last one left. */
export const inOrder = inTurn();
beforeLeaving.push(() => inOrder(async () => {}));

/**
 * Makes a mark, and tells how that went. Returns the answer, or nothing if the mark was not made.
 * @param {string} action @param {Line | null} line @param {object} details @param {string} done
 */
export async function mark(action, line, details, done) {
  /** @type {Marked | string} */
  const answer = await ask(`/tape/marks${query}`, { action, version: versionOf(line), number: line?.number, text: line?.text, ...details }).catch(why);
  const refusal = typeof answer === "string" ? answer : answer.refusal;
  if (typeof answer === "string" || (refusal && ["add", "bleep", "private", "bleep-word"].includes(action))) room.failures.push(`“${done}” was not saved. ${refusal}`);
  if (typeof answer === "string") redraw();
  else take(answer);
  tell(refusal ?? `${done} ${typeof answer === "string" ? "" : answer.told}`, Boolean(refusal));
  return typeof answer === "string" || refusal ? undefined : answer;
}

/** A line from an older answer has to be found by its words. @param {Line | null} line */
const versionOf = (line) => (!line || room.marks.lines.includes(line) ? room.marks.version : "older");

/** @type {typeof mark} */
export const markInOrder = (...details) => inOrder(() => mark(...details));

/** Catches up with edits that were made elsewhere. */
export const look = () => inOrder(async () => {
  /** @type {Marks | string} */
  const marks = await ask(`/tape/marks${query}&version=${room.marks.version}`).catch(why);
  const wasTroubled = room.trouble;
  room.trouble = typeof marks === "string" ? marks : "";
  if (typeof marks !== "string" && marks.version) take(marks);
  else if (room.trouble !== wasTroubled) redraw();
});

export function keepLooking() {
  const timer = setInterval(look, BETWEEN_LOOKS);
  addEventListener("closed", () => (clearInterval(timer), watchers.splice(0)));
}
