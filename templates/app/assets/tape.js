// The tape room's keys and buttons. Each mark has the time of its key press, however long it waits its turn.
import { all, close, element, goTo, one, why } from "./app.js";
import { closes, inOrder, job, keepLooking, keyed, look, mark, markInOrder, noteOpened, numbered, ownOpen, player, query, redraw, room, stretches, tell, times, watch } from "./marks.js";
import { WIND, clock, playOrPause, resume, soundFor, wind } from "./sound.js";
import { closing, editStretch, editTalk, follow, hear, newStretch, notice, suggest, transcribe, transcribed } from "./tape-dialogs.js";
import { isInView, listed, scrollTo, stillOpen } from "./tape-lists.js";
import { drawWaveform } from "./waveform.js";

const DOUBLE_TAP = 600;
const DOUBLE_CLICK = 700;
const SECONDS_HEARD = 60;
const place = one("#place", HTMLInputElement);
/** @type {((factor: number) => void) | undefined} */
let zoom;
let lastTap = { kind: "", at: 0, time: 0 };
let lastClick = { at: 0, x: 0, y: 0 };

/** @param {number} time */
const stamp = (time) => inOrder(async () => {
  const line = keyed(room.cursor);
  if (!line) return tell("There is no line left to stamp. Choose one with ↑ or ↓.", true);
  if (!(await mark("stamp", line, { time }, `${clock(time, 1)}: ${line.said}`))) return;
  const stamped = keyed(line.key) ?? line;
  room.cursor = room.marks.lines.find((each) => each.canBeStamped && each.start === null && each.number > stamped.number)?.key ?? "";
  room.chosen = "";
  redraw();
  scrollTo(room.cursor);
});

/** @param {"story" | "private"} kind @param {number} time */
function startOrEnd(kind, time) {
  const tap = { kind, at: performance.now(), time };
  const isRepeat = kind === lastTap.kind && tap.at - lastTap.at < DOUBLE_TAP && Math.abs(time - lastTap.time) < 1;
  lastTap = tap;
  if (isRepeat) return;
  inOrder(async () => {
    const [open, name] = [ownOpen(kind), kind === "story" ? "Story" : "Private"];
    if (!open) {
      const added = numbered((await mark("add", null, { kind, time }, `${name} from ${clock(time, 1)}.`))?.added);
      if (added) noteOpened(added);
      return redraw();
    }
    await mark("end", open, { time }, `${name}: ${times({ start: open.start, end: time })}.`);
    const ended = stretches().find((line) => line.kind === "story" && line.start === open.start && line.end !== null);
    if (kind === "story" && ended && !ended.title) editStretch(ended, "What is this story called?");
  });
}

const undo = () => inOrder(async () => {
  const unstamped = numbered((await mark("undo", null, {}, "The last mark is undone."))?.unstamped);
  if (unstamped) room.cursor = unstamped.key;
  redraw();
});

/** @param {number} step */
function moveCursor(step) {
  const lines = listed();
  const from = lines.findIndex(({ key }) => key === (room.chosen || room.cursor) && isInView(key));
  const line = from < 0 ? lines.find(({ key }) => isInView(key)) ?? lines[0] : lines[Math.min(Math.max(from + step, 0), lines.length - 1)];
  if (!line) return;
  room.chosen = line.key;
  if (line.canBeStamped) room.cursor = line.key;
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  redraw();
  scrollTo(line.key);
  tell(line.said);
}

/** @type {Record<string, (time: number) => unknown>} */
const KEYS = {
  " ": () => playOrPause(player),
  ArrowLeft: () => wind(player, -WIND),
  ArrowRight: () => wind(player, WIND),
  ArrowUp: () => inOrder(async () => moveCursor(-1)),
  ArrowDown: () => inOrder(async () => moveCursor(1)),
  Enter: stamp,
  s: (time) => startOrEnd("story", time),
  p: (time) => startOrEnd("private", time),
  b: (time) => markInOrder("bleep", null, { time }, `Bleep up to ${clock(time, 1)}.`),
  m: (time) => newStretch(time, null),
  t: (time) => editTalk(null, time),
  u: undo,
  "+": () => zoom?.(3),
  "=": () => zoom?.(3),
  "-": () => zoom?.(1 / 3),
};

/** @param {string} key */
const press = (key) => (zoom ? KEYS[key](player.currentTime) : tell("The tape is not ready yet.", true));

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const focused = event.target instanceof Element ? event.target : document.body;
  const isTheControls = focused.matches("button, a, select") && (key === " " || key === "Enter" || (focused.matches("select") && key.startsWith("Arrow")));
  if (!(key in KEYS) || event.ctrlKey || event.metaKey || event.altKey || isTheControls || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) press(key);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const button = event.detail && event.target instanceof Element && event.target.closest("button");
  if (!button) return;
  // By the second click of a double one, another mark's button may have moved under the pointer.
  const isRepeat = event.timeStamp - lastClick.at < DOUBLE_CLICK && Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < 6;
  lastClick = { at: event.timeStamp, x: event.x, y: event.y };
  if (isRepeat && !button.closest(".winding")) {
    event.preventDefault();
    event.stopPropagation();
  }
  // Space and Enter are still the tape's, and do not press that button again.
  if (!button.closest("dialog")) button.blur();
}

async function finish() {
  await inOrder(async () => {});
  const doubts = [room.trouble, ...room.failures, ...stretches().filter((line) => line.end === null).map(stillOpen)].filter(Boolean);
  const leave = () => (closes ? close(room.failures.length ? "Finished, but some marks were not saved." : "Finished. Every mark is saved.") : goTo("/"));
  if (!doubts.length) return leave();
  notice("Before you finish", doubts.map((words) => element("p", {}, words)), element("p", { class: "buttons" }, closing("Go back"), closing("Finish all the same", leave)));
}

function drawTime() {
  place.value = String(player.currentTime);
  place.ariaValueText = clock(player.currentTime);
  one("#clock", HTMLElement).textContent = `${clock(player.currentTime)} of ${clock(room.seconds)}`;
  one("#play", HTMLElement).textContent = player.paused ? "Play" : "Pause";
}

async function open() {
  const [sound] = await Promise.all([soundFor(query).catch(why), look()]);
  keepLooking();
  if (job) follow(Promise.resolve({ job })).then(transcribed);
  if (typeof sound === "string") return tell(sound, true);
  room.seconds = sound.seconds;
  place.max = String(sound.seconds);
  const drawn = await drawWaveform(sound);
  await resume(player, sound);
  zoom = drawn;
  drawTime();
  tell(`Press Space to play${player.currentTime ? ` on from ${clock(player.currentTime)}` : ""}.`);
}

watch(() => {
  one("#story", HTMLElement).textContent = ownOpen("story") ? "The story ends" : "A story starts";
  one("#private", HTMLElement).textContent = ownOpen("private") ? "Public from here" : "Private from here";
  one("#stamp", HTMLElement).hidden = !keyed(room.cursor);
});
new ResizeObserver(([deck]) => document.documentElement.style.setProperty("--deck", `${deck.borderBoxSize[0].blockSize}px`)).observe(one("#deck", HTMLElement));
addEventListener("keydown", onKey);
addEventListener("closed", () => (player.pause(), removeEventListener("keydown", onKey)));
addEventListener("click", onClick, true);
addEventListener("beforeunload", (event) => (room.failures.length || document.querySelector("#talk[open], #stretch[open]")) && event.preventDefault());
for (const name of ["timeupdate", "play", "pause"]) player.addEventListener(name, () => player.isConnected && drawTime());
for (const button of all("[data-key]")) button.onclick = () => press(button.dataset.key ?? "");
place.oninput = () => (player.currentTime = place.valueAsNumber);
const speed = one("#speed", HTMLSelectElement);
speed.onchange = () => (player.playbackRate = Number(speed.value));
one("#finish", HTMLElement).onclick = finish;
one("#hear", HTMLElement).onclick = () => hear({ start: player.currentTime, end: player.currentTime + SECONDS_HEARD });
one("#suggest", HTMLElement).onclick = suggest;
one("#transcribe", HTMLElement).onclick = transcribe;
open();
