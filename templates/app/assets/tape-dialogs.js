// The tape room's questions. The tape waits while one is open, so that nothing private goes by unmarked.
import { all, ask, complain, element, finished, one, why } from "./app.js";
import { KINDS, cannotTranscribe, inOrder, listen, look, mark, markInOrder, numbered, player, query, room, tell, times } from "./marks.js";
import { clock, play, secondsIn } from "./sound.js";

/** @typedef {import("./marks.js").Line} Line */

/** @param {HTMLDialogElement} dialog @param {string} heading */
function show(dialog, heading) {
  const wasPlaying = !player.paused;
  player.pause();
  one("h2", HTMLElement, dialog).textContent = heading;
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (wasPlaying) play(player);
      resolve(undefined);
    };
  });
}

/**
 * Opens a dialog's form, which stays open with what was typed until `save` gives no complaint.
 * @param {string} selector @param {string} heading @param {Record<string, string>} values
 * @param {(values: Record<string, string>) => Promise<string>} save
 */
function showForm(selector, heading, values, save) {
  const dialog = one(selector, HTMLDialogElement);
  const form = one("form", HTMLFormElement, dialog);
  form.reset();
  complain(form, "");
  for (const [name, value] of Object.entries(values)) Object.assign(form.elements.namedItem(name) ?? {}, { value });
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    const complaint = await save(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)])));
    form.ariaBusy = "false";
    if (complaint) complain(form, complaint);
    else dialog.close();
  };
  form.dispatchEvent(new Event("change"));
  return show(dialog, heading);
}

/** A refusal in a form is seen there, and is not left among the failures too. @param {() => Promise<unknown>} marking */
const complaintOf = (marking) => inOrder(async () => {
  const failures = [...room.failures];
  const isDone = await marking();
  room.failures = failures;
  return isDone ? "" : (one("#status", HTMLElement).textContent ?? "");
});

/** @param {string} heading @param {(Child | Child[])[]} content */
export function notice(heading, ...content) {
  const dialog = one("#notice", HTMLDialogElement);
  const body = one("div", HTMLElement, dialog);
  body.replaceChildren(element("div", {}, ...content));
  return show(dialog, heading).then(() => body.replaceChildren());
}

/** @param {string} words @param {() => unknown} [action] */
export const closing = (words, action) =>
  element("button", { type: "button", class: action && "main", click: () => (one("#notice", HTMLDialogElement).close(), action?.()) }, words);

/** @param {string} what @param {() => unknown} uncover */
export const askBeforeUncovering = (what, uncover) => notice("Make this public?",
  element("p", {}, `${what} would then be on the site when you next publish.`),
  element("p", { class: "buttons" }, closing("Keep it private"), closing("Make it public", uncover)));

/** @param {string} heading @param {Record<string, string>} values @param {(values: Record<string, string>, span: { time: number, end: number | null }) => Promise<unknown>} save */
function showStretch(heading, values, save) {
  const form = one("#stretch form", HTMLFormElement);
  one("#kinds", HTMLElement).hidden = Boolean(values.kind);
  form.onchange = () => {
    for (const part of all("[data-for]", form)) part.hidden = !part.dataset.for?.split(" ").includes(String(new FormData(form).get("kind")));
  };
  return showForm("#stretch", heading, values, async (typed) => {
    const span = { time: secondsIn(typed.start), end: typed.end.trim() ? secondsIn(typed.end) : null };
    if (Number.isNaN(span.time) || Number.isNaN(span.end)) return "Write each time as minutes and seconds, such as 14:02 or 0:07.5.";
    return complaintOf(() => save(typed, span));
  });
}

/** @param {number | null} seconds */
const exactly = (seconds) => (seconds === null ? "" : clock(seconds, 2).replace(/\.?0{1,2}$/, ""));

/** @param {number} start @param {number | null} end */
export const newStretch = (start, end) => showStretch("Mark a stretch", { start: exactly(start), end: exactly(end) }, async (typed, span) => {
  const done = `${KINDS[typed.kind]}: ${times({ start: span.time, end: span.end })}.`;
  const added = numbered((await mark("add", null, { ...span, kind: typed.kind, title: typed.title }, done))?.added);
  const hasDetails = typed.kind === "story" ? typed.tellers || typed.topics : typed.kind === "private" && typed.title;
  if (added && hasDetails) await mark("describe", added, { ...typed, time: added.start, end: added.end }, done);
  return added;
});

/** @param {Line} line */
export function editStretch(line, heading = `${KINDS[line.kind]} ${line.title}`) {
  const { kind, title, tellers, topics } = line;
  return showStretch(heading, { kind, title, tellers, topics, start: exactly(line.start), end: exactly(line.end) }, (typed, span) =>
    mark("describe", line, { ...typed, ...span }, `${KINDS[kind]} saved: ${times({ start: span.time, end: span.end })}.`));
}

let lastSpeaker = "";

/** With no line, it adds one at `time`. @param {Line | null} line @param {number} time */
export function editTalk(line, time) {
  one("#everywhere", HTMLElement).hidden = !line?.speaker;
  one("#everywhere span", HTMLElement).textContent = `Change the name wherever ${line?.speaker} speaks on this tape`;
  one("#again", HTMLElement).onclick = () => listen(time, line?.end ?? time + 8);
  const closed = showForm("#talk", line ? "Change this line" : `What is said at ${clock(time)}?`, { speaker: line?.speaker ?? lastSpeaker, words: line?.words ?? "" }, ({ speaker, words, everywhere }) => {
    lastSpeaker = speaker;
    return complaintOf(() => mark(line ? "reword" : "say", line, { speaker, words, time, everywhere: Boolean(everywhere) }, "The words are saved."));
  });
  const words = one("#talk textarea", HTMLTextAreaElement);
  words.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && (event.preventDefault(), words.form?.requestSubmit()));
  if (line) words.focus();
  return closed;
}

/** @param {Line} line */
export function chooseWord(line) {
  const bleep = async (/** @type {number} */ word) => {
    const bleeped = (await markInOrder("bleep-word", line, { word }, `“${line.eachWord[word]}” is hidden in the text, and bleeped about where it is said. Listen to be sure.`))?.bleeped;
    if (bleeped) hear({ start: Math.max(bleeped[0] - 3, 0), end: bleeped[1] + 3 });
  };
  notice("Which word should be bleeped?",
    element("p", { class: "buttons" }, line.eachWord.map((word, at) => Object.assign(closing(word, () => bleep(at)), { className: "" }))),
    element("p", {}, closing("Cancel")));
}

/** Runs long work once the marks so far are saved. @param {string} action @param {object} sent */
async function work(action, sent) {
  await inOrder(async () => {});
  return follow(ask(`/tape/${action}${query}`, sent));
}

/** Returns what a job gives, or tells why it gives nothing. @param {Promise<unknown>} started */
export const follow = (started) => started.then(finished).catch((error) => tell(why(error), true));

/** @param {{ story: number } | { start: number, end: number }} what */
export async function hear(what) {
  /** @type {{ sound: string, words: string[] } | undefined} */
  const hearing = await work("hear", what);
  if (!hearing) return;
  notice("As it will be published",
    element("audio", { src: hearing.sound, controls: "", autoplay: "" }),
    hearing.words.map((words) => element("p", {}, words)),
    element("p", {}, closing("Done")));
}

export function transcribe() {
  if (cannotTranscribe) {
    const lines = cannotTranscribe.split("\n").map((line) => element(line.startsWith(" ") ? "pre" : "p", {}, line.trim()));
    return void notice("Transcribe the tape", lines, element("p", {}, closing("Done")));
  }
  showForm("#transcribing", "Transcribe the tape", {}, async (values) => {
    work("transcribe", values).then(transcribed);
    return "";
  });
}

/** @param {{ told: string } | undefined} result */
export const transcribed = (result) => result && look().then(() => tell(result.told));

export async function suggest() {
  /** @type {{ cuts: { start: number, end: number, before: string[], lines: string[], after: string[] }[] } | undefined} */
  const found = await work("suggest", {});
  if (!found) return;
  if (!found.cuts.length) return tell("No card play was found. This goes by the timed words inside a story, so mark a story and add its words first.");
  const ticks = found.cuts.map(() => element("input", { type: "checkbox", checked: "" }));
  const around = (/** @type {string[]} */ lines) => lines.map((words) => element("p", { class: "small" }, words));
  const skipTicked = () => found.cuts.filter((_, at) => ticks[at].checked).forEach((cut) =>
    markInOrder("add", null, { kind: "skip", time: cut.start, end: cut.end }, `Skip: ${times(cut)}.`));
  notice("This seems to be card play",
    found.cuts.map((cut, at) => element("div", { class: "cut" },
      element("label", { class: "choice" }, ticks[at], ` Skip ${times(cut)}`),
      around(cut.before), cut.lines.map((words) => element("p", {}, element("del", {}, words))), around(cut.after),
      element("button", { type: "button", click: () => listen(cut.start, cut.end) }, "Hear it"))),
    element("p", { class: "buttons" }, closing("Skip those that are ticked", skipTicked), closing("Cancel")));
}
