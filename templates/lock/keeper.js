// Keeps the secret that the passphrase gave, for a tab or for good. A browser stops an idle worker, which then asks here.
/* exported keeperFor */
"use strict";

/** @param {URL} root */
function keeperFor(root) {
  const name = `rummy lock ${root.pathname}`;
  const signedOut = `${name} signed out`;

  /** A browser may refuse storage. @template Result @param {() => Result} use */
  function stored(use) {
    try {
      return use();
    } catch {
      return undefined;
    }
  }

  /** A tab that was away during a sign-out still has its own copy, which no longer counts. @returns {string} */
  const secret = () => stored(() => {
    const own = JSON.parse(sessionStorage.getItem(name) ?? "{}");
    return localStorage.getItem(name) ?? (own.since === localStorage.getItem(signedOut) ? own.secret : "");
  }) ?? "";

  /** @param {string} secret @param {boolean} isForGood */
  const keep = (secret, isForGood) => stored(() => (isForGood
    ? localStorage.setItem(name, secret)
    : sessionStorage.setItem(name, JSON.stringify({ secret, since: localStorage.getItem(signedOut) }))));

  /** Where she left off in each game goes too, since that names the games. */
  const forget = () => stored(() => {
    for (const key of Object.keys(localStorage)) if (key === name || key.startsWith(`rummy ${root.pathname}`)) localStorage.removeItem(key);
    sessionStorage.removeItem(name);
    localStorage.setItem(signedOut, String(Date.now()));
  });

  /** Returns whether the tab was sent in a moment ago, and has come straight back to the lock. @param {boolean} isEntering */
  function noteEntry(isEntering) {
    const last = Number(stored(() => sessionStorage.getItem(`${name} entered`)));
    stored(() => sessionStorage.setItem(`${name} entered`, String(isEntering ? Date.now() : 0)));
    return Date.now() - last < 3000;
  }

  /** @param {ServiceWorker} worker @param {LockRequest} request @returns {Promise<LockAnswer>} */
  const ask = (worker, request) => new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    worker.postMessage(request, [port2]);
  });

  // What follows a # never reaches the host, so a link of this form works on any, and names no page to it.

  /** @param {string} address */
  const linkTo = (address) => `${root}#/${address.slice(root.href.length).replace("#", "%23")}`;

  function linkedPlace() {
    const place = location.hash.startsWith("#/") && stored(() => new URL(`.${location.hash.slice(1).replace("%23", "#")}`, root).href);
    return place && place.startsWith(root.href) ? place : "";
  }

  navigator.serviceWorker.addEventListener("message", ({ data, ports }) => data.wants === root.href && ports[0].postMessage(secret()));
  navigator.serviceWorker.startMessages();
  return { secret, keep, forget, noteEntry, ask, linkTo, linkedPlace };
}
