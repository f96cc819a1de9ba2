// What the pad asks of the phone: to stay awake, to keep its games, to have it with no signal, and to send a file.
/* global padRecord, padStore */
/* exported padPhone */
"use strict";

const padPhone = (() => {
  /** @type {Promise<WakeLockSentinel | null> | null} */
  let awake = null;
  /** @type {WindowEventMap["beforeinstallprompt"] | null} */
  let offer = null;
  let isLasting = false;

  /** A phone lets go whenever the page is hidden, and some ask for a tap first, so this is called often. @param {boolean} isWanted */
  function stayAwake(isWanted) {
    if (!isWanted) awake?.then((lock) => lock?.release());
    else if (!awake && navigator.wakeLock && !document.hidden) {
      awake = navigator.wakeLock.request("screen").then((lock) => (lock.addEventListener("release", () => (awake = null)), lock), () => (awake = null));
    }
  }

  const askToLast = () => navigator.storage?.persist?.().then((isGranted) => (isLasting = isGranted), () => {});

  /** The record as a file, with the mark by which Notepad and mail know that it is Unicode. @param {PadGame} game */
  function fileOf(game) {
    const { title } = game.sheet;
    const name = `${game.date} ${(!title.includes("[[") && title) || game.rules.title}`.replace(/[^\p{L}\p{N}-]+/gu, " ").trim().slice(0, 60);
    return new File([`\ufeff${padRecord.textOf(game)}`], `${name}.rummy.txt`, { type: "text/plain" });
  }

  // A laptop's share sheet has no way to save the file.
  const canShare = () => matchMedia("(pointer: coarse)").matches && Boolean(navigator.canShare?.({ files: [new File(["x"], "x.txt", { type: "text/plain" })] }));

  /** Returns how it went, or nothing if it was called off. @param {PadGame} game @param {boolean} byDownload @returns {Promise<string>} */
  async function send(game, byDownload = !canShare()) {
    const file = fileOf(game);
    try {
      if (!byDownload) await navigator.share({ files: [file] });
    } catch (error) {
      return error instanceof DOMException && ["AbortError", "InvalidStateError"].includes(error.name) ? "" : send(game, true);
    }
    if (byDownload) Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
    // A hand may have been scored while the share sheet was open.
    const latest = padStore.game(game.id);
    if (latest) padStore.save({ ...latest, sent: padRecord.digestOf(game), wasDownloaded: byDownload });
    return byDownload ? `“${file.name}” is in your downloads. Attach it to a mail to whoever keeps the archive.` : "Sent.";
  }

  addEventListener("beforeinstallprompt", (event) => (event.preventDefault(), (offer = event)));
  navigator.storage?.persisted?.().then((isGranted) => (isLasting = isGranted), () => {});
  // In a locked site the lock's own worker keeps the pad, sealed.
  if (!window.linkForOthers && location.protocol !== "file:") navigator.serviceWorker?.register("worker.js").catch(() => {});

  return {
    stayAwake, askToLast, canShare, send,
    isLasting: () => isLasting,
    isInstalled: () => matchMedia("(display-mode: standalone)").matches,
    canWorkOffline: () => location.protocol === "file:" || isSecureContext,
    install: () => offer && (() => (offer?.prompt(), (offer = null))),
  };
})();
