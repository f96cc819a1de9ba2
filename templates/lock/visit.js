// What each page of a locked site gains: signing out, links that work for others, downloads, and word of any damage.
/* global keeperFor */
"use strict";

(() => {
  const worker = navigator.serviceWorker?.controller;
  if (!worker) return;
  const root = new URL(".", worker.scriptURL);
  const keeper = keeperFor(root);
  /** @param {LockRequest} request */
  const ask = (request) => keeper.ask(navigator.serviceWorker.controller ?? worker, request);
  /** @param {string} words @param {(button: HTMLButtonElement) => unknown} click */
  const button = (words, click) => {
    const made = Object.assign(document.createElement("button"), { textContent: words, ariaLive: "polite", onclick: () => click(made) });
    return made;
  };
  const warning = Object.assign(document.createElement("p"), { className: "failed", role: "alert" });

  /** @param {string} words */
  function warn(words) {
    warning.textContent = words;
    (document.querySelector("main") ?? document.body)?.prepend(warning);
  }

  async function signOut() {
    keeper.forget();
    await ask({ forget: true });
    location.replace(root);
  }

  /** @param {HTMLButtonElement} pressed */
  async function copyLink(pressed) {
    try {
      await navigator.clipboard.writeText(keeper.linkTo(location.href));
      pressed.textContent = "Copied";
      setTimeout(() => (pressed.textContent = "Copy link"), 2000);
    } catch {
      prompt("Copy this link:", keeper.linkTo(location.href));
    }
  }

  /** A browser's own download goes round the worker, to a host that has no such file. @param {MouseEvent} event */
  async function download(event) {
    const link = event.target instanceof Element && event.target.closest("a[download]");
    if (!(link instanceof HTMLAnchorElement) || !link.href.startsWith(root.href)) return;
    event.preventDefault();
    const content = await fetch(link.href).then((answer) => (answer.ok ? answer.blob() : null)).catch(() => null);
    const name = link.download || link.pathname.split("/").pop();
    if (content) Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name }).click();
    else warning.scrollIntoView();
  }

  const followLink = () => keeper.linkedPlace() && location.replace(keeper.linkedPlace());

  window.linkForOthers = keeper.linkTo;
  keeper.noteEntry(false);
  followLink();
  // This tab may have been opened from another, which alone was given the passphrase.
  if (!keeper.secret()) ask({}).then(({ secret }) => secret && keeper.keep(secret, false));
  navigator.serviceWorker.addEventListener("message", ({ data }) => {
    if (data.signedOut === root.href) location.reload();
    if (data.trouble) warn(data.trouble);
  });
  addEventListener("hashchange", followLink);
  addEventListener("click", download);
  addEventListener("pageshow", ({ persisted }) => persisted && !keeper.secret() && location.reload());
  addEventListener("DOMContentLoaded", () => {
    const row = Object.assign(document.createElement("p"), { className: "no-print" });
    const hasCopyButton = document.querySelector("script[src$='start.js']");
    row.append(hasCopyButton ? "" : button("Copy link", copyLink), " ", button("Sign out", signOut));
    (document.querySelector("footer.colophon") ?? document.body).prepend(row);
  });
})();
