// Sends each key press, with the tape's time, to `rummy audio mark`, and draws the record as it comes back.
"use strict";

const byId = (id) => document.getElementById(id);
const tape = byId("tape");
const WIND_SECONDS = 5;
let state = { lines: [], open: {} };
// Which markable line is next. Counted among those alone, so that adding a bleep does not move it.
let cursor = 0;
let queue = Promise.resolve();

const markable = () => state.lines.filter((line) => line.markable);
const clock = (seconds) => `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;

function say(text, isError) {
  byId("status").textContent = text;
  byId("status").className = isError ? "error" : "";
}

function draw() {
  const next = markable()[cursor];
  byId("file").textContent = state.file;
  byId("lines").replaceChildren(...state.lines.map((line) => {
    const row = document.createElement("li");
    const time = document.createElement(line.start === null ? "span" : "button");
    if (line.start !== null) {
      time.textContent = clock(line.start) + (line.end === null ? "" : `–${clock(line.end)}`);
      time.onclick = () => { tape.currentTime = line.start; tape.play(); time.blur(); };
    }
    row.append(time, line.text);
    if (line === next) row.setAttribute("aria-current", "true");
    if (line.markable) row.onclick = () => { cursor = markable().indexOf(line); draw(); };
    else row.className = "aside";
    return row;
  }));
  const labels = { story: ["A story starts", "The story ends"], private: ["Private from here", "Private ends here"] };
  for (const [kind, [start, end]] of Object.entries(labels)) {
    byId(kind).className = state.open[kind] ? "open" : "";
    byId(kind).querySelector("span").textContent = state.open[kind] ? end : start;
  }
  byId("undo").disabled = !state.canUndo;
  document.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
}

// Presses are sent one after another, since each depends on the record as the last one left it.
function act(request, done, then = () => {}) {
  queue = queue.then(async () => {
    try {
      const body = JSON.stringify({ ...request(), version: state.version });
      const response = await fetch("act", { method: "POST", headers: { "Content-Type": "application/json" }, body });
      const before = state;
      state = await response.json();
      if (!state.error) then(before);
      say(state.error || `${done} ${state.told}`.trim(), state.error);
      draw();
    } catch {
      say("That was not saved, because rummy audio mark has stopped. Start it again to carry on.", true);
    }
  });
}

function toNextUntimed(from) {
  const index = markable().findIndex((line, at) => at >= from && line.start === null);
  cursor = index < 0 ? markable().length : index;
}

const afterLastTimed = () => toNextUntimed(markable().findLastIndex((line) => line.start !== null) + 1);

function story(time) {
  let title = "";
  if (!state.open.story) {
    const wasPlaying = !tape.paused;
    tape.pause();
    title = prompt("What is the story called?");
    if (wasPlaying) tape.play();
    if (title === null) return;
  }
  act(() => ({ action: "story", time, title }), `Story marked at ${clock(time)}.`, (before) => {
    if (!before.open.story) toNextUntimed(cursor);
  });
}

const keys = {
  " ": () => (tape.paused ? tape.play() : tape.pause()),
  Enter: (time) => act(
    () => ({ action: "stamp", time, line: markable()[cursor]?.number ?? 0 }),
    `Stamped at ${clock(time)}.`,
    () => toNextUntimed(cursor + 1),
  ),
  s: story,
  b: (time) => act(() => ({ action: "bleep", time }), `Bleeped up to ${clock(time)}. Click its time to check it.`),
  p: (time) => act(() => ({ action: "private", time }), `Private marked at ${clock(time)}.`),
  u: () => act(() => ({ action: "undo" }), "Undone.", afterLastTimed),
  ArrowUp: () => { cursor = Math.max(cursor - 1, 0); draw(); },
  ArrowDown: () => { cursor = Math.min(cursor + 1, markable().length); draw(); },
  ArrowLeft: (time) => { tape.currentTime = time - WIND_SECONDS; },
  ArrowRight: (time) => { tape.currentTime = time + WIND_SECONDS; },
};

document.addEventListener("keydown", (event) => {
  const press = keys[event.key] ?? keys[event.key.toLowerCase()];
  const isForButton = event.target.matches("button") && [" ", "Enter"].includes(event.key);
  if (!press || isForButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) press(tape.currentTime);
});
for (const button of document.querySelectorAll("[data-key]")) {
  button.onclick = () => { keys[button.dataset.key](tape.currentTime); button.blur(); };
}
// The player's own controls would swallow the keys.
tape.onfocus = () => tape.blur();
byId("finish").onclick = () => {
  tape.pause();
  act(() => ({ action: "finish" }), "Finished. Everything is saved, and you can close this page.");
};
act(() => ({ action: "look" }), "Press Space to play the tape.", afterLastTimed);
