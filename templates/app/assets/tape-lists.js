// The tape room's lists: what is said and played, the stretches, and whatever must not be overlooked.
import { all, element, link, one } from "./app.js";
import { KINDS, listen, markInOrder, player, query, redraw, room, stretches, times, watch } from "./marks.js";
import { clock } from "./sound.js";
import { askBeforeUncovering, chooseWord, editStretch, editTalk, hear } from "./tape-dialogs.js";

/** @typedef {import("./marks.js").Line} Line */

const list = one("#lines", HTMLElement);
const file = new URLSearchParams(query).get("file") ?? "";
/** @type {Map<string, { row: HTMLElement, drawnFrom: string }>} */
let rows = new Map();
/** The keys of the lines that are being heard. @type {string[]} */
let lit = [];

export const listed = () => room.marks.lines.filter((line) => !(line.kind in KINDS));
export const scrollTo = (/** @type {string} */ key) => rows.get(key)?.row.scrollIntoView({ block: "nearest" });

/** @param {string} key */
export function isInView(key) {
  const box = rows.get(key)?.row.getBoundingClientRect();
  return Boolean(box && box.top < innerHeight && box.bottom > Math.max(one("#deck", HTMLElement).getBoundingClientRect().bottom, 0));
}

/** `name` is what the focus is put back on after a drawing. @param {string} name @param {Child | Child[]} words @param {() => unknown} click */
const button = (name, words, click, attributes = {}) => element("button", { type: "button", "data-name": name, click, ...attributes }, words);

/** Returns the words and the action of its button. @param {Line} line @param {"line" | "story"} what @param {string} quoted @returns {[string, () => unknown]} */
const privacySwitch = (line, what, quoted) => (line.isPrivate
  ? ["Make it public again", () => askBeforeUncovering(quoted, () => markInOrder("private", line, { isPrivate: false }, `That ${what} is no longer marked private.`))]
  : ["Make it private", () => markInOrder("private", line, { isPrivate: true }, `That ${what} is private. The waveform shows what is now silent.`)]);

/** @param {Line} line */
function actionsFor(line) {
  const isTalk = line.kind === "talk";
  const own = (/** @type {string} */ name) => `${line.key} ${name}`;
  return element("div", { class: "buttons keys" },
    isTalk && line.start !== null && button(own("strike"), line.isSkipped ? "Put it back in the story" : "Skip it in the story",
      () => markInOrder("strike", line, {}, line.isSkipped ? "That line is back in its story." : "That line is left out of its story.")),
    isTalk && button(own("private"), ...privacySwitch(line, "line", line.said)),
    line.start !== null && line.eachWord.length > 0 && button(own("bleep"), "Bleep a word", () => chooseWord(line)),
    isTalk && button(own("change"), "Change it", () => editTalk(line, line.start ?? player.currentTime)),
    line.canBeStamped && button(own("stamp"), "Stamp it now", () => markInOrder("stamp", line, { time: player.currentTime }, `Stamped at ${clock(player.currentTime, 1)}.`)),
    isTalk && button(own("remove"), "Remove it", () => markInOrder("remove", line, {}, "That line is removed.")),
    line.withheld && element("span", { class: "small" }, `Not published: ${line.withheld}.`));
}

/** Only one row is in the way of Tab, since a tape has a thousand. The arrow keys go to the others. @param {Line} line @param {boolean} isStop */
function rowFor(line, isStop) {
  const { key, start } = line;
  const tabindex = isStop ? 0 : -1;
  const choose = () => ((room.chosen = room.chosen === key ? "" : key), redraw());
  const classes = { "is-next": key === room.cursor, "is-open": key === room.chosen, "is-skipped": line.isSkipped };
  return element("li", { class: Object.entries(classes).flatMap(([name, isSo]) => (isSo ? name : [])).join(" ") },
    start !== null && button(`${key} time`, clock(start), () => listen(start), { class: "time", tabindex, "aria-label": `Hear ${clock(start)}` }),
    button(`${key} words`, [
      element("span", { class: "said" }, line.said),
      line.isSkipped && element("span", { class: "badge" }, "skipped"),
      line.withheld && element("span", { class: "badge is-kept" }, "private"),
      key === room.cursor && element("span", { class: "badge" }, "Enter stamps this"),
    ], choose, { class: "words", tabindex, "aria-expanded": String(key === room.chosen) }),
    key === room.chosen && actionsFor(line));
}

function drawLines() {
  const lines = listed();
  const stop = [room.chosen, room.cursor, lines[0]?.key].find((key) => lines.some((line) => line.key === key));
  rows = new Map(lines.map((line) => {
    const isChosen = line.key === room.chosen;
    const drawnFrom = JSON.stringify([line.text, line.isSkipped, line.withheld, line.key === room.cursor, line.key === stop, isChosen && room.marks.version]);
    const old = rows.get(line.key);
    return [line.key, old?.drawnFrom === drawnFrom ? old : { row: rowFor(line, line.key === stop), drawnFrom }];
  }));
  const wanted = new Set([...rows.values()].map(({ row }) => row));
  for (const row of all("#lines > li")) if (!wanted.has(row)) row.remove();
  let next = list.firstElementChild;
  for (const row of wanted) {
    if (row === next) next = row.nextElementSibling;
    else list.insertBefore(row, next);
  }
  one("#lines-hint", HTMLElement).textContent = lines.length
    ? "Click a line, or use ↑ and ↓, to skip it, make it private or bleep a word. Click a time to hear it."
    : "There are no words yet. Press T to type what is said, or have the tape transcribed. Stories and cuts need no words.";
  lightHeard();
}

function lightHeard() {
  const time = player.currentTime + 0.05;
  const begun = listed().filter((line) => line.start !== null && line.start <= time);
  const latest = Math.max(...begun.map((line) => line.start ?? 0));
  const heard = begun.filter((line) => line.start === latest || time < (line.end ?? 0)).map((line) => line.key);
  // The page follows only a reader who is following it.
  if (!player.paused && !room.chosen && heard.some((key) => !lit.includes(key)) && lit.some(isInView)) scrollTo(heard[heard.length - 1]);
  for (const key of [...lit, ...heard]) rows.get(key)?.row.classList.toggle("is-heard", heard.includes(key));
  lit = heard;
}

function drawStretches() {
  const items = stretches().map((line) => {
    const { kind, start } = line;
    const end = line.end ?? line.until;
    const named = (/** @type {string} */ words, /** @type {() => unknown} */ click) =>
      button(`${line.key} ${words}`, words, click, { "aria-label": `${words}: ${KINDS[kind]} ${line.title} ${times(line)}` });
    const remove = () => markInOrder("remove", line, {}, `${KINDS[kind]} removed: ${times(line)}.${kind === "story" ? " Its talk is not hidden by that." : ""} Undo puts it back.`);
    return element("li", { "data-kind": kind },
      element("b", {}, KINDS[kind], line.title && `: ${line.title}`), ` ${times(line)}`, line.tellers && `, told by ${line.tellers}`,
      element("div", { class: "buttons keys" },
        named("Hear it", () => listen(start, end)),
        named("As published", () => hear(kind === "story" ? { story: line.number } : { start: Math.max(start - 3, 0), end: end + 3 })),
        named("Change", () => editStretch(line)),
        kind === "story" && named(...privacySwitch(line, "story", line.title)),
        named("Remove", () => (kind === "private" || kind === "bleep" ? askBeforeUncovering(`The sound ${times(line)}`, remove) : remove()))));
  });
  const others = room.marks.alsoSilent.map(([start, end]) => element("li", { "data-kind": "private" }, element("b", {}, "Silent"), ` ${times({ start, end })}, for a private line`));
  one("#marks", HTMLElement).replaceChildren(...items, ...others);
}

/** @param {import("./marks.js").Stretch} line */
export const stillOpen = (line) => (line.kind === "private"
  ? `The private stretch from ${clock(line.start)} has no end, so all the rest of the tape is silent.`
  : `The story from ${clock(line.start)} has no end, so it runs on to ${clock(line.until)}.`);

function drawAlerts() {
  const alerts = [
    room.trouble && element("li", { class: "error" }, room.trouble),
    ...room.failures.map((words, at) => element("li", { class: "error" }, `${words} `, button(`seen ${at}`, "I have seen this", () => (room.failures.splice(at, 1), redraw())))),
    ...stretches().filter((line) => line.end === null).map((line) => element("li", { class: "warning" }, `${stillOpen(line)} `,
      button(`${line.key} end`, "End it here", () => markInOrder("end", line, { time: player.currentTime }, `It now ends at ${clock(player.currentTime, 1)}.`)))),
    ...room.marks.lines.filter((line) => line.namesAloud).slice(0, 1).map((line) => element("li", { class: "warning" },
      `A hidden name can still be heard at ${clock(line.start ?? 0)}. `, button(`${line.key} name`, "Bleep it", () => chooseWord(line)))),
    ...room.marks.warnings.slice(0, 3).map(({ line, message }) => element("li", { class: "warning" }, element("a", { href: link("/edit", { file, line }) }, `Line ${line}`), `: ${message}`)),
  ];
  one("#alerts", HTMLElement).replaceChildren(...alerts.filter((alert) => typeof alert !== "string"));
}

watch(() => {
  const focused = document.activeElement instanceof HTMLElement && document.activeElement.dataset.name;
  drawLines();
  drawStretches();
  drawAlerts();
  one("#voices", HTMLElement).replaceChildren(...room.marks.voices.map((value) => element("option", { value })));
  if (focused) all("[data-name]").find((each) => each.dataset.name === focused)?.focus({ preventScroll: true });
});
player.addEventListener("timeupdate", lightHeard);
