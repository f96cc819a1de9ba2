// Keeps the editor's text and its file the same. Until the file has it, typing is also kept in the browser.
import { all, archive, ask, beforeLeaving, element, inTurn, link, one, why } from "./app.js";

/** @typedef {{ text: string, version: string, exists?: boolean }} Version */
/** @typedef {{ text: () => string, replace: (text: string) => void }} Typing */

const PAUSE = 500;
const BETWEEN_LOOKS = 2000;

/** @param {string} text */
const ended = (text) => (!text || text.endsWith("\n") ? text : `${text}\n`);

/** @param {string} text @param {string} other */
function withDifferences(text, other) {
  const unmatched = new Map();
  for (const line of other.trimEnd().split("\n")) unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  return text.trimEnd().split("\n").flatMap((line) => {
    const left = unmatched.get(line) ?? 0;
    unmatched.set(line, left - 1);
    return [left > 0 ? line : element("mark", {}, line), "\n"];
  });
}

/** @param {string} mine @param {Version} other @returns {Promise<string>} */
function chosenOf(mine, other) {
  const dialog = one("#conflict", HTMLDialogElement);
  const [left, right] = all("pre", dialog);
  left.replaceChildren(...withDifferences(mine, other.text));
  right.replaceChildren(...(other.exists ? withDifferences(other.text, mine) : ["The file has been moved or removed."]));
  dialog.returnValue = "";
  dialog.showModal();
  left.focus(); // Not a button, which the next key that she types would press.
  for (const text of [left, right]) text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - 60;
  return new Promise((resolve) => {
    for (const button of dialog.querySelectorAll("button")) button.onclick = () => dialog.close(button.value);
    dialog.onclose = () => (dialog.returnValue ? resolve(dialog.returnValue) : dialog.showModal());
  });
}

/** Returns what to call after each change. @param {string} file @param {Version} saved @param {Typing} typing */
export function keepSaved(file, saved, typing) {
  const drafts = `draft:${JSON.stringify([archive, file])}:`;
  const ownDraft = drafts + crypto.randomUUID();
  const status = one("#saving", HTMLElement);
  const warning = one("#unsaved", HTMLElement);
  const next = inTurn();
  const address = (/** @type {string} */ action, query = {}) => link(`/edit/${action}`, { file, ...query });
  const isUnsaved = () => ended(typing.text()) !== ended(saved.text);
  let timer = 0;
  let isClosed = false;

  /** Returns whether the browser has all that the file has not. */
  function keepDraft() {
    try {
      if (isUnsaved()) localStorage.setItem(ownDraft, JSON.stringify({ text: typing.text(), version: saved.version }));
      else localStorage.removeItem(ownDraft);
      return true;
    } catch {
      return false;
    }
  }

  /** @param {Version} version */
  function take(version) {
    saved = version;
    typing.replace(version.text);
  }

  /** @param {Version} other */
  async function settle(other) {
    if ((await chosenOf(typing.text(), other)) === "mine") {
      saved = other;
      return save(true);
    }
    await ask(address("give-way"), { text: typing.text() });
    take(other);
    if (!other.exists) location.assign("/");
  }

  /** @returns {Promise<void>} */
  async function save(isOverruling = false) {
    const text = typing.text();
    const answer = await ask(address("save"), { text, version: saved.version, isOverruling });
    if (answer.conflict) return settle(answer.conflict);
    saved = { text, version: answer.version };
    if (answer.notice) one(".topline", HTMLElement).after(element("p", { class: "news", role: "status" }, answer.notice));
  }

  async function look() {
    /** @type {Version} */
    const now = await ask(address("saved", { version: saved.version }));
    if (now.version === saved.version || isUnsaved()) return;
    if (now.exists) take(now);
    else await settle(now);
  }

  const catchUp = () => next(async () => {
    const failure = await (isUnsaved() ? save() : look()).then(() => "", why);
    const kept = keepDraft() ? "What you typed is kept in this browser until then." : "Keep this tab open, or download what you typed.";
    const words = isUnsaved() ? `Not saved yet. ${failure} ${kept}` : failure;
    const said = one("span", HTMLElement, warning);
    if (said.textContent !== words) said.textContent = words;
    warning.hidden = !failure;
    if (!isUnsaved() || failure) status.textContent = isUnsaved() ? "Not saved" : "Saved";
  });

  /** Takes up what tabs that are gone could not save. Each living one holds a lock in its draft's name. */
  async function recover() {
    const living = (await navigator.locks.query()).held?.map((lock) => lock.name) ?? [];
    for (const name of Object.keys(localStorage).filter((key) => key.startsWith(drafts) && key !== ownDraft && !living.includes(key))) {
      /** @type {Version} */
      const draft = JSON.parse(localStorage.getItem(name) ?? "");
      if (isUnsaved()) await save();
      if (ended(draft.text) !== ended(saved.text)) {
        saved = { ...saved, version: draft.version };
        typing.replace(draft.text);
      }
      if (keepDraft()) localStorage.removeItem(name);
    }
  }

  async function watch() {
    if (isClosed) return;
    await catchUp();
    setTimeout(watch, BETWEEN_LOOKS);
  }

  one("button", HTMLElement, warning).onclick = () => element("a", { href: URL.createObjectURL(new Blob([typing.text()])), download: file.split("/").pop() }).click();
  navigator.locks.request(ownDraft, () => new Promise(() => {}));
  beforeLeaving.push(catchUp);
  addEventListener("closed", () => (isClosed = true));
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
  next(() => recover().catch(why)).then(watch);

  return () => {
    keepDraft();
    if (warning.hidden) status.textContent = isUnsaved() ? "Saving" : "Saved";
    clearTimeout(timer);
    timer = setTimeout(catchUp, PAUSE);
  };
}
