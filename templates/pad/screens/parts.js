// What every screen is made of: elements, figures, messages and dialogs.
/* global padStore, PadRefusal */
/* exported padParts */
"use strict";

const padParts = (() => {
  const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  /** @type {PadContents} */
  const contents = JSON.parse(String(byId("contents").textContent));
  const NEWS_TIME = 5000;
  let newsTimer = 0;

  /** Text only ever goes in as text. @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
  function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") element.addEventListener(name, value);
      else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
    }
    element.append(.../** @type {(Node | string)[]} */ (children.flat().filter(Boolean)));
    return element;
  }

  /** @param {Child | Child[]} words @param {() => unknown} click @param {Attributes} attributes */
  const button = (words, click, attributes = {}) => make("button", { type: "button", click: () => attempt(click), ...attributes }, words);

  /** @param {string} label @param {Attributes} attributes */
  const field = (label, attributes) => make("label", { class: "field" }, label, make("input", { autocomplete: "off", ...attributes }));

  /** @param {Child | Child[]} label @param {Attributes} attributes */
  const choice = (label, attributes) => make("label", { class: "choice" }, make("input", { type: "checkbox", ...attributes }), make("span", {}, label));

  /** @param {string} label @param {string} name @param {string[][]} options values and their words @param {string} chosen */
  const select = (label, name, options, chosen) => make("label", { class: "field" }, label,
    make("select", { name }, options.map(([value, words]) => make("option", { value, selected: value === chosen }, words))));

  const figure = (/** @type {number} */ points, signed = false) => (signed && points > 0 ? "+" : "") + points.toLocaleString("en-US").replace("-", "−");
  const counted = (/** @type {number} */ number, /** @type {string} */ noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
  const listed = (/** @type {string[]} */ names) => (names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names[names.length - 1]}` : names.join(""));
  const dayOf = (/** @type {PadGame} */ { date }) => new Date(`${date}T12:00`).toLocaleDateString(undefined, { dateStyle: "medium" });

  /** Inside an open dialog, since that covers everything else. @param {string} words */
  function tell(words, isFault = false) {
    const inDialog = dialog.open && dialog.querySelector(".fault");
    const news = inDialog || byId("news");
    news.textContent = words;
    news.classList.toggle("refused", isFault);
    if (inDialog) return void (words && news.scrollIntoView({ block: "nearest" }));
    clearTimeout(newsTimer);
    newsTimer = setTimeout(() => news.replaceChildren(), NEWS_TIME);
  }

  /** @param {() => unknown} work */
  function attempt(work) {
    tell("");
    try {
      work();
    } catch (error) {
      if (!(error instanceof PadRefusal)) throw error;
      tell(error.message, true);
    }
  }

  /** Replaces what an element holds, and keeps the focus and the scrolling where they were. @param {HTMLElement} parent @param {(Child | Child[])[]} children */
  function redraw(parent, ...children) {
    const controls = () => [...parent.querySelectorAll("button, input, select")];
    const nameOf = (/** @type {Element} */ control) => control.getAttribute("name") ?? control.getAttribute("aria-label") ?? control.textContent;
    const focused = controls().find((control) => control === document.activeElement);
    const scrolled = parent.querySelector(".scrolls")?.scrollTop ?? 0;
    parent.replaceChildren(...make("div", {}, ...children).childNodes);
    parent.querySelector(".scrolls")?.scrollTo(0, scrolled);
    /** @type {HTMLElement | undefined} */ (focused && controls().find((control) => nameOf(control) === nameOf(focused)))?.focus({ preventScroll: true });
  }

  /** @param {HTMLFormElement} form @returns {FormValues} */
  const valuesOf = (form) => Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

  const close = () => dialog.close();

  /** @param {string} title @param {(Child | Child[])[]} children */
  function show(title, ...children) {
    redraw(dialog,
      make("div", { class: "bar" }, make("h2", { id: "dialog-title" }, title), button("Close", close)),
      make("div", { class: "scrolls" }, make("p", { class: "fault", role: "alert" }), ...children));
    if (!dialog.open) dialog.showModal();
  }

  /** Shows a form. What is typed in it is kept until it is used. @param {string} title @param {string} verb @param {(values: FormValues) => (Child | Child[])[]} fields @param {(values: FormValues) => unknown} use */
  function ask(title, verb, fields, use, keepsTyping = false) {
    const draft = `draft ${title}`;
    /** @type {HTMLFormElement} */
    const form = make("form", {
      novalidate: true,
      input: () => keepsTyping && padStore.keep(draft, valuesOf(form)),
      submit: (event) => (event.preventDefault(), attempt(() => (use(valuesOf(form)), padStore.forget(draft), close()))),
    }, ...fields(padStore.kept(draft) ?? {}), make("button", { class: "main wide" }, verb));
    show(title, form);
    /** @type {HTMLElement | null} */ (form.querySelector("[autofocus]"))?.focus();
  }

  dialog.addEventListener("click", ({ target }) => target === dialog && close());

  return { contents, byId, dialog, make, button, field, choice, select, figure, counted, listed, dayOf, tell, attempt, redraw, valuesOf, show, ask, close };
})();
