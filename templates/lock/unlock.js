// The lock page: it starts the worker, gives it the passphrase, and goes on to the page that was asked for.
/* global keeperFor */
"use strict";

(async () => {
  const TELL_THE_OWNER = "If it goes on, tell whoever sent you the link.";
  /** @type {Record<string, string>} */
  const FAULTS = {
    file: "This site is locked, and a locked site cannot be opened from a folder or a memory stick. Use its https:// address, or ask for a copy with no lock.",
    http: "This site can only be unlocked at an address that starts with https://. Change the start of the address, and try again.",
    browser: "This browser will not run the part that unlocks the site. Open the link in Safari, Chrome, Edge or Firefox, in an ordinary window and not a private one, with cookies allowed.",
    wrong: "That is not the passphrase. Check each word. Capitals and spaces do not matter.",
    changed: "The passphrase has been changed. Ask for the new one.",
    damaged: `Part of this site is missing or damaged. It may still be on its way to the host, so reload the page in a few minutes. ${TELL_THE_OWNER}`,
    offline: "The site cannot be reached. Check that you are on the internet, and reload the page.",
    stale: `The site has been updated, and this browser still has part of the old one. Close its tabs, and open it again in a few minutes. ${TELL_THE_OWNER}`,
  };
  const PATIENCE = 20_000;

  const [form] = document.forms;
  const [passphrase, show, remember] = form.querySelectorAll("input");
  /** @param {string} id @param {string} words */
  const say = (id, words) => document.getElementById(id)?.replaceChildren(words);
  /** @param {string} fault */
  const fail = (fault) => (say("status", ""), say("fault", FAULTS[fault] ?? FAULTS.damaged));

  /** As a host's page for unknown addresses, this may be at any depth. @returns {Promise<{ root: URL, version: string } | string>} */
  async function findSite() {
    const { lock: given, kept } = document.documentElement.dataset;
    // The worker kept this page for the score pad, and the host may be out of reach.
    if (given && kept !== undefined) return { root: new URL(given), version: new URL(String(navigator.serviceWorker.controller?.scriptURL)).search.slice(1) };
    for (const folder of given ? [given] : [".", "..", "../..", `${location.origin}${location.pathname}/`]) {
      const root = new URL(folder, location.href);
      const answer = await fetch(new URL("lock.json", root), { cache: "no-cache" }).catch(() => null);
      if (!answer) return "offline";
      const version = (await answer.json().catch(() => null))?.worker;
      if (version) return { root, version };
    }
    return "damaged";
  }

  /** @param {URL} root @param {string} version @returns {Promise<ServiceWorker | string>} */
  async function startWorker(root, version) {
    try {
      // Registering is slow in a browser that has just started, so a worker of this version is taken as it is.
      const { controller } = navigator.serviceWorker;
      if (controller?.scriptURL === new URL(`lock-worker.js?${version}`, root).href) {
        navigator.serviceWorker.getRegistration(root).then((own) => own?.update()).catch(() => {});
        return controller;
      }
      const registration = await navigator.serviceWorker.register(new URL(`lock-worker.js?${version}`, root), { updateViaCache: "none" });
      const worker = registration.installing ?? registration.waiting ?? registration.active;
      for (const until = Date.now() + PATIENCE; worker?.state !== "activated"; await new Promise((resume) => setTimeout(resume, 20))) {
        if (Date.now() > until || worker?.state === "redundant") return "stale";
      }
      return worker;
    } catch (error) {
      return error instanceof TypeError ? "damaged" : "browser";
    }
  }

  if (location.protocol === "file:") return fail("file");
  if (!isSecureContext) return fail("http");
  if (!navigator.serviceWorker) return fail("browser");
  const site = await findSite();
  if (typeof site === "string") return fail(site);
  const { root } = site;
  const keeper = keeperFor(root);
  const starting = startWorker(root, site.version);

  /** Returns the fault, if it does not open. @param {LockRequest} request */
  async function enter(request) {
    const [worker, place] = [await starting, keeper.linkedPlace() || location.href];
    const answer = typeof worker === "string" ? { fault: worker } : await keeper.ask(worker, { ...request, place });
    if (!answer.secret) return answer.fault ?? "damaged";
    if (request.passphrase) keeper.keep(answer.secret, remember.checked);
    if (keeper.noteEntry(true) && !request.passphrase) return "browser";
    if (answer.isOurs && place === location.href) location.reload();
    else location.replace(answer.isOurs ? place : root);
    return "";
  }

  show.onchange = () => (passphrase.type = show.checked ? "text" : "password");
  form.onsubmit = async (event) => {
    event.preventDefault();
    say("fault", "");
    say("status", "Opening…");
    const fault = await enter({ passphrase: passphrase.value });
    if (fault) fail(fault);
    if (fault === "wrong") passphrase.focus();
  };
  if (keeper.secret()) {
    say("status", "Opening…");
    const fault = await enter({ secret: keeper.secret() });
    if (!fault) return;
    fail(fault === "wrong" ? "changed" : fault);
    if (fault !== "wrong") return;
    keeper.forget();
  }
  form.hidden = false;
  passphrase.focus();
  const worker = await starting;
  if (typeof worker === "string") fail(worker);
})();
