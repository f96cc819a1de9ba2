// The editor's text, and all that is drawn from checking it. The server knows the notation; this only shows what it says.
import { all, ask, element, finished, link, one, settled, setup, why } from "./app.js";
import { keepSaved } from "./saving.js";
import { scoreGrid, scoreSheet } from "./scores.js";
import { WIND, clock, playOrPause, resume, soundFor, wind } from "./sound.js";
import * as cm from "./vendor/codemirror.js";

/** @typedef {{ line: number, text: string, reason: string }} Fix */
/** @typedef {{ place: string, box: string, message: string, reasons: string[] }} InGrid */
/** @typedef {{ severity: string, line: number, column: number, width: number, message: string, details: string[], remedy: string, fixes: Fix[], inGrid: InGrid }} Problem */
/** @typedef {{ hand: HandReplay, frame: number, line: number }} Table */
/** @typedef {{ problems: Problem[], table: Table | null, sheet: import("./scores.js").Sheet | null, tapes: string[], side: number, photos: string[] }} Checked */

const PAUSE_BEFORE_REPAIRS = 350;
const MOST_PROBLEMS = 30;
/** @type {{ file: string, saved: import("./saving.js").Version }} */
const { file, saved } = setup();
const asked = new URLSearchParams(location.search);
/** @param {string} action @param {object} sent */
const askAboutText = (action, sent) => ask(link(`/edit/${action}`, { file }), { text: text(), ...sent });

const colours = new cm.MatchDecorator({
  regexp: /(^@[\d:.-]+)|(\bHand \d+)|((?:^|\s)# .*)|(\(private\)|\[\[.*?\]\]|\bPrivate\b|^Publish: no)/g,
  decoration: (match) => cm.Decoration.mark({ class: `written-${["time", "hand", "remark", "private"][match.slice(1).findIndex(Boolean)]}` }),
});

/** @type {cm.EditorView} */
const view = new cm.EditorView({
  parent: one("#text", HTMLElement),
  doc: saved.text,
  extensions: [
    cm.lineNumbers(),
    cm.lintGutter(),
    cm.history(),
    cm.highlightActiveLine(),
    cm.EditorView.lineWrapping,
    cm.EditorView.contentAttributes.of({ "aria-label": "The record’s text", tabindex: "0" }),
    // What a word processor puts between lines has to end one here too, or our line numbers would not be the server's.
    cm.EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/[\v\f\x85\u2028\u2029]/g, "\n").replace(/[\0\ufeff]/g, "")),
    cm.autocompletion({ override: [completions], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    cm.keymap.of([{ key: "Tab", run: takeCompletion }, ...cm.defaultKeymap, ...cm.historyKeymap, ...cm.searchKeymap, ...cm.lintKeymap]),
    cm.ViewPlugin.define((own) => ({
      decorations: colours.createDeco(own),
      update(update) {
        this.decorations = colours.updateDeco(update, this.decorations);
      },
    }), { decorations: (plugin) => plugin.decorations }),
    cm.EditorView.updateListener.of((update) => {
      if (update.docChanged) noteTyping();
      if (update.docChanged || update.startState.doc.lineAt(update.startState.selection.main.head).number !== cursorLine()) check();
    }),
  ],
});

const text = () => view.state.doc.toString();
const cursorLine = () => view.state.doc.lineAt(view.state.selection.main.head).number;
const lineAt = (/** @type {number} */ number) => view.state.doc.line(Math.min(Math.max(number, 1), view.state.doc.lines));

/** Changes only the part that differs, so that the cursor keeps its place. @param {string} wanted */
function replace(wanted, canBeUndone = true) {
  const old = text();
  const most = Math.min(old.length, wanted.length);
  let from = 0, kept = 0;
  while (from < most && old[from] === wanted[from]) from++;
  while (kept < most - from && old[old.length - 1 - kept] === wanted[wanted.length - 1 - kept]) kept++;
  const changes = { from, to: old.length - kept, insert: wanted.slice(from, wanted.length - kept) };
  view.dispatch({ changes, annotations: cm.Transaction.addToHistory.of(canBeUndone) });
}

/** Has the server change the text, and asks again if it was typed in meanwhile. @param {string} action @param {object} sent */
async function rewrite(action, sent) {
  for (;;) {
    const { doc } = view.state;
    const answer = await askAboutText(action, sent);
    if (view.state.doc !== doc) continue;
    replace(answer.text);
    return answer;
  }
}

/** @param {number} number */
function goToLine(number) {
  const { to } = lineAt(number);
  view.dispatch({ selection: { anchor: to }, effects: cm.EditorView.scrollIntoView(to, { y: "center" }) });
  view.focus();
}

/** @param {import("@codemirror/autocomplete").CompletionContext} context */
async function completions({ state, pos, explicit }) {
  const line = state.doc.lineAt(pos);
  const typed = line.text.slice(0, pos - line.from);
  if (!explicit && (!typed.trim() || pos < line.to)) return null;
  /** @type {{ replaced: number, choices: string[] } | string} */
  const found = await askAboutText("complete", { line: line.number, typed }).catch(why);
  if (typeof found === "string") return null;
  const kept = [...typed].slice(0, [...typed].length - found.replaced).join("");
  const options = found.choices.filter((choice) => kept + choice !== typed).map((label) => ({ label }));
  return { from: line.from + kept.length, options, filter: false };
}

/** None is chosen at first, so that Enter always ends the line. @param {cm.EditorView} own */
function takeCompletion(own) {
  return cm.acceptCompletion(own) || (cm.moveCompletionSelection(true)(own) && cm.acceptCompletion(own));
}

/** The text that was last checked, and the one that was last checked thoroughly. @type {Record<string, unknown>} */
const checked = {};
let isChecking = false, isDue = false, repairTimer = 0;

async function check() {
  isDue = true;
  if (isChecking) return;
  isChecking = true;
  while (isDue) {
    isDue = false;
    clearTimeout(repairTimer);
    await checkOnce(false);
  }
  isChecking = false;
  if (checked.thoroughly !== view.state.doc) repairTimer = setTimeout(checkOnce, PAUSE_BEFORE_REPAIRS, true);
}

/** @param {boolean} thorough */
async function checkOnce(thorough) {
  const { doc } = view.state;
  /** @type {Checked | string} */
  const found = await askAboutText("check", { line: cursorLine(), thorough }).catch(why);
  if (view.state.doc !== doc) return;
  if (typeof found === "string") {
    Object.assign(one("#verdict", HTMLElement), { textContent: "Not checked", className: "minor-heading" });
    return;
  }
  if (thorough || checked.quickly !== doc) drawProblems(found.problems);
  if (checked.quickly !== doc) drawScores(found);
  checked.quickly = doc;
  if (thorough) return void (checked.thoroughly = doc);
  drawTable(found.table);
  drawPhotos(found.photos);
  loadTape(found.tapes, Math.max(found.side, 1));
  dispatchEvent(new Event("checked"));
}

/** Lists the latest problems, in the words of the view that is shown. */
let listProblems = () => {};

/** @param {Problem[]} problems */
function drawProblems(problems) {
  const { doc } = view.state;
  const repair = (/** @type {Fix} */ fix) => {
    if (view.state.doc !== doc) return;
    const { from, to } = lineAt(fix.line);
    view.dispatch({ changes: { from, to, insert: fix.text } });
    goToLine(fix.line);
  };
  view.dispatch(cm.setDiagnostics(view.state, problems.map((problem) => {
    const line = lineAt(problem.line);
    const at = (/** @type {number} */ column) => line.from + [...line.text].slice(0, column - 1).join("").length;
    return {
      from: problem.width ? at(problem.column) : line.from,
      to: problem.width ? at(problem.column + problem.width) : line.to,
      severity: problem.severity === "error" ? "error" : problem.severity === "warning" ? "warning" : "info",
      message: problem.message,
      actions: problem.fixes.map((fix) => ({ name: `Change to: ${fix.text}`, apply: () => repair(fix) })),
    };
  })));
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const others = problems.length > errors ? `, and ${problems.length - errors} to look at` : "";
  const verdict = errors ? `${errors} to mend${others}` : others ? `No errors${others}` : "Nothing is wrong";
  const heading = one("#verdict", HTMLElement);
  if (heading.textContent !== verdict) heading.textContent = verdict;
  heading.classList.toggle("is-right", !errors);
  listProblems = () => one("#problems", HTMLElement).replaceChildren(...problems.slice(0, MOST_PROBLEMS).map((problem) => listed(problem, repair)));
  listProblems();
}

/** @param {Problem} problem @param {(fix: Fix) => void} repair */
function listed(problem, repair) {
  const grid = document.body.dataset.shows === "grid" ? problem.inGrid : null;
  const toLine = () => (showView("text"), goToLine(problem.line));
  const toBox = () => {
    const box = all("#grid input:enabled").find((input) => input.ariaLabel === grid?.box);
    if (box) box.focus();
    else toLine();
  };
  const offer = (/** @type {Fix} */ fix, /** @type {number} */ at) => {
    const change = fix.text ? [grid ? "Change it to " : `Change line ${fix.line} to `, element("code", {}, fix.text)] : grid ? "Take it out" : `Empty line ${fix.line}`;
    return element("button", { type: "button", class: "repair", click: () => repair(fix) }, fix.reason && `${grid?.reasons[at] ?? fix.reason} `, change);
  };
  return element("li", { class: problem.severity },
    element("button", { type: "button", class: "line", click: toBox }, grid?.place ?? `Line ${Math.max(problem.line, 1)}`),
    (grid ?? problem).message,
    problem.fixes.map(offer),
    [...problem.details, ...problem.remedy.split("\n")].filter(Boolean).map((words) => element("p", {}, words)),
    grid && problem.remedy && element("button", { type: "button", click: toLine }, "Show the line in the text"));
}

const drawGrid = scoreGrid(rewrite);

/** @param {Checked} found */
function drawScores({ sheet }) {
  one("#sheet", HTMLElement).hidden = !sheet?.hands.length;
  one("#sheet .scroll", HTMLElement).replaceChildren(sheet ? scoreSheet(sheet) : "");
  drawGrid(sheet);
}

/** @typedef {{ heading: string, words: string, table: SupposedPlay | null }} Verdict */
/** @type {Table | null} */
let shownTable = null;

/** @param {SupposedPlay} play */
function suppose(play) {
  if (!shownTable) return;
  const { hand } = shownTable;
  const [before, after] = felt.positions({ ...hand, frames: [...hand.frames.slice(0, play.from + 1), play.frame] }).slice(-2);
  one("#table .felt", HTMLElement).replaceChildren(...felt.draw(hand, after, before, null));
  one("#table .felt", HTMLElement).classList.add("supposed");
  one("#table-heading", HTMLElement).textContent = "The table after the analyser’s play";
}

async function reviewTurn() {
  const asked = shownTable;
  /** @type {{ verdicts: Verdict[], whyNot: string }} */
  const { verdicts, whyNot } = await askAboutText("review", { line: cursorLine() }).then(finished).catch((error) => ({ verdicts: [], whyNot: why(error) }));
  if (asked !== shownTable) return;
  one("#verdicts", HTMLElement).replaceChildren(...verdicts.map(({ heading, words, table }) => element("p", { class: "remark verdict" },
    element("b", {}, heading), " ", words,
    table && element("button", { type: "button", click: () => suppose(table) }, "Show it on the table"))), whyNot && element("p", { class: "remark" }, whyNot));
}

one("#review", HTMLElement).onclick = reviewTurn;

/** @param {Table | null} table */
function drawTable(table) {
  one("#table", HTMLElement).hidden = !table;
  if (!table) return;
  if (JSON.stringify(table) === JSON.stringify(shownTable)) return;
  shownTable = table;
  one("#verdicts", HTMLElement).replaceChildren();
  one("#table .felt", HTMLElement).classList.remove("supposed");
  const positions = felt.positions(table.hand);
  one("#table-heading", HTMLElement).textContent = table.frame ? `The table after line ${table.line}` : "The table before any play";
  one("#table .felt", HTMLElement).replaceChildren(...felt.draw(table.hand, positions[table.frame], positions[Math.max(table.frame - 1, 0)], null));
}

/** @param {string[]} names */
async function drawPhotos(names) {
  const place = one("#photos", HTMLElement);
  if (place.dataset.names === (place.dataset.names = String(names))) return;
  /** @type {string[][]} */
  const pages = await Promise.all(names.map((name) => ask(link("/edit/photo", { file, name })).then((answer) => answer.pages, (error) => (why(error), []))));
  if (place.dataset.names !== String(names)) return;
  place.hidden = !pages.flat().length;
  place.replaceChildren(...pages.flatMap((addresses, at) => addresses.flatMap((src) => {
    const frame = element("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": names[at] }, element("img", { src, alt: `The photo ${names[at]}` }));
    const larger = element("button", { type: "button", "aria-pressed": "false" }, "Enlarge the photo");
    larger.onclick = () => (larger.ariaPressed = String(frame.classList.toggle("is-large")));
    return [larger, frame];
  })));
}

const deck = one("#tape", HTMLElement);
const tellOfTape = (/** @type {string} */ words) => (one("[role=status]", HTMLElement, deck).textContent = words);
const tape = { name: "", side: 0, player: one("audio", HTMLMediaElement, deck) };

/** Loads the tape that the cursor is under, unless another is playing. @param {string[]} names @param {number} side */
async function loadTape(names, side) {
  const name = names[side - 1] ?? "";
  if (!tape.player.paused && names[tape.side - 1] === tape.name) return;
  tape.side = side;
  deck.hidden = !name;
  if (tape.name === (tape.name = name) || !name) return;
  tape.player.removeAttribute("src");
  tape.player.load();
  one("#room", HTMLAnchorElement).href = link("/tape", { file, side });
  await settled(); // The server looks for the tape in the saved text.
  const sound = await soundFor(link("", { file, side, tape: name })).catch(why);
  if (tape.name !== name) return;
  if (typeof sound === "string") return tellOfTape(sound);
  const use = (/** @type {string} */ kind, /** @type {string} */ address) => {
    tape.player = one(kind, HTMLMediaElement, deck);
    for (const player of all("audio, video", deck)) player.hidden = player !== tape.player;
    tape.player.src = address;
    resume(tape.player, sound);
  };
  one("video", HTMLElement, deck).onerror = () => (use("audio", sound.sound), tellOfTape("This browser cannot show the video, so only its sound plays."));
  use(sound.video ? "video" : "audio", sound.video ?? sound.sound);
  tellOfTape(name);
}

async function stamp() {
  const [line, time] = [cursorLine(), tape.player.currentTime];
  const wasBlank = !lineAt(line).text.trim();
  try {
    const { told } = await rewrite("stamp", { line, side: tape.side, time });
    tellOfTape(`Line ${line} is at ${clock(time, 1)}. ${told}`);
    if (wasBlank) view.dispatch({ changes: { from: lineAt(line).to, insert: lineAt(line).text.endsWith(" ") ? "" : " " } });
    goToLine(wasBlank ? line : line + 1);
  } catch (error) {
    tellOfTape(why(error));
  }
}

/** @type {Record<string, () => unknown>} */
const tapeActions = { play: () => playOrPause(tape.player), back: () => wind(tape.player, -WIND), on: () => wind(tape.player, WIND), stamp };
for (const button of all("[data-do]")) button.onclick = () => tape.player.src && tapeActions[button.dataset.do ?? ""]();
addEventListener("keydown", (event) => {
  const withControl = /** @type {Record<string, string>} */ ({ ",": "back", ".": "on", Enter: "stamp" });
  const isClosing = cm.completionStatus(view.state) === "active" || document.querySelector("dialog[open], .cm-panel");
  const action = event.ctrlKey || event.metaKey ? withControl[event.key] : event.key === "Escape" && !isClosing && "play";
  if (!action || !tape.player.src) return;
  event.preventDefault();
  event.stopPropagation();
  tapeActions[action]();
}, true);

/** @param {string} name */
function showView(name) {
  for (const button of all("[data-view]")) button.ariaPressed = String(button.dataset.view === name);
  one("#grid", HTMLElement).hidden = name !== "grid";
  one("#text", HTMLElement).hidden = name === "grid";
  document.body.dataset.shows = name;
  listProblems();
  history.replaceState(null, "", link("/edit", name === "grid" ? { file, view: name } : { file }));
}

const noteTyping = keepSaved(file, saved, { text, replace: (wanted) => replace(wanted, false) });
for (const button of all("[data-view]")) button.onclick = () => showView(button.dataset.view ?? "");
one("#undo", HTMLElement).onclick = () => cm.undo(view);
one("#help", HTMLDetailsElement).open = !/^(@\S+ )?hand\b/im.test(saved.text);
showView(asked.get("view") === "grid" ? "grid" : "text");
goToLine(Number(asked.get("line")) || view.state.doc.lines);
check();
