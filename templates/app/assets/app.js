// What every page of the app shares: asking the server, following its long work, and forms.

export const { element } = rummy;
export const archive = document.documentElement.dataset.archive ?? "";
export const STOPPED = "The archive has been closed. Open it again as you did at first, and this page will carry on.";

/** What has to finish before this page is left, in order. @type {(() => Promise<unknown>)[]} */
export const beforeLeaving = [];

/** Something to tell the user, in a sentence. */
export class Refusal extends Error {}

/**
 * @template {Element} Found
 * @param {string} selector @param {new () => Found} kind @param {ParentNode} within
 */
export function one(selector, kind, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof kind)) throw new TypeError(`The page has no ${selector}`);
  return found;
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement[]} */
export const all = (selector, within = document) => [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

export const setup = () => JSON.parse(one("#setup", HTMLScriptElement).text);

/** @param {string} path @param {Record<string, string | number>} query */
export const link = (path, query) => `${path}?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))}`;

/** Returns the words of a refusal. Anything else is a fault of ours, and is thrown on. @param {unknown} error */
export function why(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

/** @param {number} status @param {string} text */
export function answerFrom(status, text) {
  if (!status || status === 403) throw new Refusal(STOPPED);
  if (!text.startsWith("{")) throw new Refusal("Something went wrong in the program itself. Nothing of yours was lost.");
  const answer = JSON.parse(text);
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}

/** With something to send, it is a POST. @param {string} address @param {object} [sent] @returns {Promise<any>} */
export async function ask(address, sent) {
  const isForm = sent instanceof URLSearchParams;
  const headers = { "Rummy-Archive": archive, ...(sent && !isForm && { "Content-Type": "application/json" }) };
  const [status, text] = await fetch(address, { method: sent ? "POST" : "GET", headers, body: isForm ? sent : sent && JSON.stringify(sent) })
    .then(async (response) => /** @type {const} */ ([response.status, await response.text()]))
    .catch(() => /** @type {const} */ ([0, ""]));
  return answerFrom(status, text);
}

/** Shows a bar, unless the work is over in a moment. @param {() => unknown} stop */
export function progress(stop) {
  const label = element("span", { role: "status" });
  const bar = element("progress", { "aria-label": "Progress" });
  const row = element("div", {}, label, bar, element("button", { type: "button", click: stop }, "Stop"));
  const timer = setTimeout(() => one("#work", HTMLElement).append(row), 250);
  return {
    /** @param {string} words @param {number | null} share */
    show(words, share) {
      if (label.textContent !== words) label.textContent = words;
      if (share === null) bar.removeAttribute("value");
      else bar.value = share;
    },
    end() {
      clearTimeout(timer);
      row.remove();
    },
  };
}

/** Returns an answer, or if that names a job, what the job gives in the end. @param {any} answer @returns {Promise<any>} */
export async function finished(answer) {
  if (!answer.job) return answer;
  const address = `/jobs/${answer.job}`;
  const bar = progress(() => ask(address, {}).catch(why));
  try {
    for (;;) {
      const state = await ask(address);
      if (state.result) return state.result;
      bar.show(state.label, state.share);
    }
  } finally {
    bar.end();
  }
}

/** Says what went wrong at the end of `place`, in place of what was last said there. @param {Element} place @param {string} words */
export function complain(place, words) {
  place.querySelector(":scope > .failed[data-passing]")?.remove();
  if (words) place.appendChild(element("p", { class: "failed", role: "alert", "data-passing": "" }, words)).scrollIntoView({ block: "nearest" });
}

/** Runs tasks one at a time, in the order that they were given. */
export function inTurn() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @template Result @param {() => Promise<Result>} task */
  return (task) => {
    const next = last.then(task);
    last = next.catch(() => {});
    return next;
  };
}

export async function settled() {
  for (const finish of beforeLeaving) await finish();
}

/** @param {string} address */
export async function goTo(address) {
  await settled();
  location.assign(address);
}

export async function close(words = "") {
  await settled();
  await ask("/close", {}).catch(why);
  dispatchEvent(new Event("closed"));
  const heading = element("h1", { tabindex: -1 }, "The archive is closed");
  const unsaved = all("#unsaved:not([hidden])");
  one("main", HTMLElement).replaceChildren(element("div", { class: "heading" }, heading, element("p", { id: "status" }, `${words} You can close this tab.`), unsaved));
  one(".masthead nav", HTMLElement).remove();
  heading.focus();
}

/** @param {SubmitEvent} event */
async function send(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const sent = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  // Safari before 16.4 would ignore a button given to FormData, and take "Leave it out" for "Add".
  if (event.submitter instanceof HTMLButtonElement && event.submitter.name) sent.append(event.submitter.name, event.submitter.value);
  const place = form.closest(".rows li") ?? form;
  form.ariaBusy = "true";
  complain(place, "");
  try {
    location.assign((await finished(await ask(form.action, sent))).go ?? "/");
  } catch (error) {
    complain(place, why(error));
  } finally {
    form.ariaBusy = "false";
  }
}

// The cookie has the secret now, and an address may be copied or seen over a shoulder.
const here = new URL(location.href);
here.searchParams.delete("key");
history.replaceState(null, "", here);

addEventListener("submit", send);
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("click", (event) => {
  const anchor = event.target instanceof Element && event.target.closest("a[href]:not([download], [target], [href^='#'])");
  if (!(anchor instanceof HTMLAnchorElement) || !beforeLeaving.length || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo(anchor.href);
});
// Or else a file that misses its mark takes the page's place.
for (const name of /** @type {const} */ (["dragover", "drop"])) addEventListener(name, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());

one("#close", HTMLElement).onclick = () => close();
for (const button of all("[data-close]")) button.onclick = () => button.closest("dialog")?.close();
for (const select of document.querySelectorAll("select")) {
  const other = document.getElementById(select.dataset.hides ?? "");
  if (other) select.onchange = () => (other.hidden = Boolean(select.value));
}
for (const place of all("[data-job]")) finished({ job: place.dataset.job }).then(() => location.reload(), (error) => complain(place, why(error)));
