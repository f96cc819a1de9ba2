// Answers for a locked site's own addresses, by fetching their pieces and opening them.
// It stores only what the score pad needs with no signal, and that stays sealed.
/* global VERSION */
"use strict";

/** @typedef {{ salt: string, rounds: number, piece: number, worker: string, index: string }} LockFile */
/** @typedef {[id: string, size: number]} Sealed */
/** @typedef {{ lock: LockFile, secret: string, key: CryptoKey, files: Map<string, Sealed> }} Visit */

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ROOT = scope.registration.scope;
// The host may have other things beside the site, which are left alone.
const OURS = /^((index|games|people|records|rules|search|stories)(\.\d+)?\.html|(assets|data|games|pad|people|photos|rules|sound|stories(-by-\w+)?|years)\/.+)$/;
/** @type {Record<string, string>} */
const TYPES = {
  html: "text/html; charset=utf-8", js: "text/javascript; charset=utf-8", css: "text/css; charset=utf-8", txt: "text/plain; charset=utf-8",
  m4a: "audio/mp4", jpg: "image/jpeg", jpeg: "image/jpeg", png: "image/png", svg: "image/svg+xml", json: "application/json",
};
/** @type {Record<string, string>} */
const TROUBLES = {
  damaged: "Part of this site is missing or damaged. It may still be on its way to the host, so reload the page in a few minutes. If it goes on, tell whoever sent you the link.",
  offline: "The site cannot be reached. Check that you are on the internet, and reload the page.",
  locked: "The site has been locked again, or updated. Reload the page to go on.",
  missing: "The site has no such page. It may have been renamed, or taken down.",
};
const WAIT_FOR_A_TAB = 1000;
const WAIT_FOR_A_SIGNAL = 2000;
// WebKit takes a short answer for the end of the sound, and its seeks then land minutes early.
const COMES_BACK_FOR_MORE = /Chrome\/|Firefox\//.test(navigator.userAgent);
const KEPT = `rummy lock ${ROOT}`;

/** Its message is one of the names that the pages have words for. */
class Fault extends Error {}

/** @type {Visit | null} */
let visit = null;
/** Counts sign-outs, so that an unlocking that one overtakes is dropped. */
let signOuts = 0;

const bytesOf = (/** @type {string} */ text) => new TextEncoder().encode(text);
const textOf = (/** @type {Uint8Array} */ bytes) => new TextDecoder().decode(bytes);
const hex = (/** @type {ArrayBuffer} */ bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (/** @type {string} */ text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const digest = async (/** @type {string} */ text) => hex(await crypto.subtle.digest("SHA-256", bytesOf(text)));
const faultOf = (/** @type {unknown} */ error) => (error instanceof Fault ? error.message : "damaged");
const tabs = async () => (await scope.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(ROOT));

/** Returns nothing for an address that is not the site's. @param {string} url */
function addressOf(url) {
  const [path] = url.startsWith(ROOT) ? url.slice(ROOT.length).split(/[?#]/) : ["elsewhere"];
  return path === "" || path === "pad/" ? `${path}index.html` : OURS.test(path) ? path : "";
}

/** @param {string} name @param {RequestCache} cache */
async function fromHost(name, cache) {
  try {
    const answer = await fetch(ROOT + name, { cache });
    return new Uint8Array(answer.ok ? await answer.arrayBuffer() : new ArrayBuffer(0));
  } catch {
    throw new Fault("offline");
  }
}

const isOfThePad = (/** @type {string} */ address) => address.startsWith("pad/") || address === "assets/lock-visit.js";

/** @param {string} name */
async function kept(name) {
  const answer = await caches.match(ROOT + name, { cacheName: KEPT }).catch(() => null);
  return answer && new Uint8Array(await answer.arrayBuffer());
}

/** @returns {Promise<LockFile>} */
async function currentLock() {
  const { digest: expected, ...lock } = JSON.parse(textOf(await fromHost("lock.json", "no-cache")));
  if (lock.worker && lock.worker !== VERSION) throw new Fault("stale");
  if (expected !== (await digest(Object.values(lock).join(" ")))) throw new Fault("damaged");
  return lock;
}

/** With no signal, or no host, the pad opens as it was last kept. @param {string} address @returns {Promise<LockFile>} */
async function lockFor(address) {
  const old = isOfThePad(address) && (await kept("lock.json"));
  if (!old) return currentLock();
  const tooLong = new Promise((_, reject) => setTimeout(reject, WAIT_FOR_A_SIGNAL, new Fault("offline")));
  return Promise.race([currentLock(), tooLong]).catch(async (error) => {
    const isOpenNow = faultOf(error) === "damaged" && textOf(await fromHost("pad/index.html", "no-cache")).includes("data-pad");
    return faultOf(error) === "stale" || isOpenNow ? Promise.reject(error) : JSON.parse(textOf(old));
  });
}

/** As archive/publish/passphrases.py tidies it. @param {LockFile} lock @param {string} passphrase */
async function secretFrom(lock, passphrase) {
  const typed = passphrase.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[ \t\r\n_.,-]/g, "");
  if (!typed) throw new Fault("wrong");
  const material = await crypto.subtle.importKey("raw", bytesOf(typed), "PBKDF2", false, ["deriveBits"]);
  return hex(await crypto.subtle.deriveBits({ name: "PBKDF2", hash: "SHA-256", salt: fromHex(lock.salt), iterations: lock.rounds }, material, 256));
}

/** @param {CryptoKey} key @param {string} place @param {Uint8Array<ArrayBuffer>} sealed */
async function unsealed(key, place, sealed) {
  return new Uint8Array(await crypto.subtle.decrypt({ name: "AES-GCM", iv: sealed.subarray(0, 12), additionalData: bytesOf(place) }, key, sealed.subarray(12)));
}

const pieceName = async (/** @type {string} */ id, /** @type {number} */ number) => `pieces/${(await digest(`${id} ${number}`)).slice(0, 32)}.bin`;
const pieceNumbers = (/** @type {LockFile} */ lock, /** @type {number} */ size) => Array.from({ length: Math.ceil(size / lock.piece) }, (_, number) => number);

/** A piece's name changes with its bytes, so any cached copy will do, unless that one is bad. @param {CryptoKey} key @param {string} address @param {string} id @param {number} number */
async function piece(key, address, id, number) {
  const name = await pieceName(id, number);
  const open = async (/** @type {Uint8Array<ArrayBuffer>} */ sealed) => ({ name, sealed, content: await unsealed(key, `${address} ${id} ${number}`, sealed) });
  return open((await kept(name)) || (await fromHost(name, "force-cache"))).catch(async () => open(await fromHost(name, "reload")));
}

/** The lock file goes in last, so that what is kept is always one whole pad. @param {Visit} own */
async function keepPad({ lock, key, files }) {
  const old = await kept("lock.json");
  if (old && JSON.parse(textOf(old)).index === lock.index) return;
  const wanted = [...files].filter(([address]) => !address || isOfThePad(address));
  const pieces = await Promise.all(wanted.flatMap(([address, [id, size]]) => pieceNumbers(lock, size).map((number) => piece(key, address, id, number))));
  const front = await fromHost("", "no-cache");
  const [cache, all] = [await caches.open(KEPT), [...pieces, { name: "", sealed: front }, { name: "lock.json", sealed: bytesOf(JSON.stringify(lock)) }]];
  for (const { name, sealed } of all) await cache.put(ROOT + name, new Response(sealed));
  for (const { url } of await cache.keys()) if (!all.some(({ name }) => ROOT + name === url)) await cache.delete(url);
}

/** @param {LockFile} lock @param {string} secret @returns {Promise<Visit>} */
async function unlock(lock, secret) {
  if (visit?.secret === secret && visit.lock.index === lock.index) return visit;
  const before = signOuts;
  const material = await crypto.subtle.importKey("raw", fromHex(secret), "HKDF", false, ["deriveKey"]);
  const key = await crypto.subtle.deriveKey({ name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: bytesOf("content") }, material, { name: "AES-GCM", length: 256 }, false, ["decrypt"]);
  const index = await unsealed(key, "index", fromHex(lock.index)).catch(() => Promise.reject(new Fault("wrong")));
  const [id, size] = JSON.parse(textOf(index));
  const pieces = await Promise.all(pieceNumbers(lock, size).map(async (number) => (await piece(key, "", id, number)).content));
  const files = new Map(Object.entries({ ...JSON.parse(await new Blob(pieces).text()), "": [id, size] }));
  if (before !== signOuts) throw new Fault("locked");
  return (visit = { lock, secret, key, files });
}

/** @returns {Promise<string>} */
async function secretFromTabs() {
  const open = await tabs();
  let unanswered = open.length;
  return new Promise((resolve) => {
    setTimeout(resolve, unanswered && WAIT_FOR_A_TAB, "");
    for (const tab of open) {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => (data || !--unanswered) && resolve(data);
      tab.postMessage({ wants: ROOT }, [port2]);
    }
  });
}

/** Returns the visit, with the site as it is now. @param {string} address */
async function refreshed(address) {
  const lock = await lockFor(address);
  const secret = (visit?.lock.salt === lock.salt && visit.secret) || (await secretFromTabs());
  if (!secret) throw new Fault("locked");
  const opened = await unlock(lock, secret);
  // Once a phone has the pad, any visit brings it up to date.
  const keeping = (address.startsWith("pad/") || (await kept("lock.json"))) && keepPad(opened).catch(() => {});
  if (address.startsWith("pad/")) await keeping;
  return opened;
}

/** @param {Visit} own @param {string} address @param {Request} request */
async function file({ lock, key, files }, address, request) {
  const [id, size] = files.get(address) ?? ["", 0];
  if (!id) throw new Fault("missing");
  const [range, from = "0", to = ""] = /^bytes=(\d*)-(\d*)$/.exec(request.headers.get("Range") ?? "") ?? [];
  const start = from ? Number(from) : Math.max(size - Number(to), 0);
  // A player that asks for all the rest is given one piece, if it will come back for the next when it wants it.
  const openEnd = COMES_BACK_FOR_MORE ? (Math.floor(start / lock.piece) + 1) * lock.piece : size;
  const end = Math.min(!range || !from ? size : to ? Number(to) + 1 : openEnd, size);
  if (range && start >= end) return new Response(null, { status: 416, headers: { "Content-Range": `bytes */${size}` } });
  let at = start;
  async function next() {
    const number = Math.floor(at / lock.piece);
    const bytes = (await piece(key, address, id, number)).content.subarray(at - number * lock.piece, end - number * lock.piece);
    at += bytes.length;
    return bytes;
  }
  const first = size ? await next() : new Uint8Array();
  /** @type {UnderlyingDefaultSource<Uint8Array>} */
  const rest = {
    start: (stream) => stream.enqueue(first),
    pull: async (stream) => (at < end ? stream.enqueue(await next().catch(async (error) => (await tell(faultOf(error)), Promise.reject(error)))) : stream.close()),
  };
  return new Response(at < end ? new ReadableStream(rest) : first, {
    status: range ? 206 : 200,
    headers: {
      "Content-Type": TYPES[address.split(".").pop() ?? ""] ?? "application/octet-stream",
      "Content-Length": String(end - start),
      "Accept-Ranges": "bytes",
      "Cache-Control": "no-store",
      ...(range && { "Content-Range": `bytes ${start}-${end - 1}/${size}` }),
    },
  });
}

/** @param {string} fault */
const tell = async (fault) => (await tabs()).forEach((tab) => tab.postMessage({ trouble: TROUBLES[fault] ?? TROUBLES.locked }));

/** @param {string} html */
const page = (html, status = 200) => new Response(html, { status, headers: { "Content-Type": TYPES.html, "Cache-Control": "no-store" } });

/** @param {string} fault */
const troublePage = (fault) => page(`<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>This page cannot be shown</title><link rel="icon" href="data:,">
<main style="max-width: 30rem; margin: 3rem auto; padding: 1rem; font: 1.2rem/1.5 system-ui"><h1>This page cannot be shown</h1>
<p role="alert">${TROUBLES[fault]}</p><p><a href="${ROOT}">Go to the first page</a></p></main>`, fault === "missing" ? 404 : 502);

/** @param {Request} request @param {string} address */
async function answer(request, address) {
  const isPage = request.mode === "navigate";
  // With every tab closed, whoever comes next is a stranger.
  if (isPage && !(await tabs()).length) visit = null;
  const afresh = async () => file(await refreshed(address), address, request);
  try {
    return await (visit && !isPage ? file(visit, address, request).catch(afresh) : afresh());
  } catch (error) {
    const fault = faultOf(error);
    const keptFront = isPage && isOfThePad(address) && ["locked", "wrong"].includes(fault) && (await kept(""));
    if (keptFront) return page(textOf(keptFront).replace('data-lock=""', `data-lock="${ROOT}" data-kept`));
    const front = fault === "missing" ? null : await fromHost("", "no-cache").then(textOf, () => null);
    if (front && !front.includes('data-lock=""')) {
      await Promise.all([scope.registration.unregister(), caches.delete(KEPT)]); // The lock has been taken off.
      return fetch(request);
    }
    if (isPage) return front && fault !== "damaged" && fault !== "offline" ? page(front.replace('data-lock=""', `data-lock="${ROOT}"`)) : troublePage(fault in TROUBLES ? fault : "damaged");
    await tell(fault === "missing" ? "locked" : fault);
    return new Response(null, { status: fault === "missing" ? 404 : 502 });
  }
}

/** @param {LockRequest} request @param {ExtendableMessageEvent["source"]} source @returns {Promise<LockAnswer>} */
async function reply({ passphrase, secret, place = "", forget }, source) {
  if (forget) {
    [visit, signOuts] = [null, signOuts + 1];
    for (const tab of await tabs()) if (tab.id !== /** @type {Client} */ (source).id) tab.postMessage({ signedOut: ROOT });
    return {};
  }
  if (!passphrase && !secret) return { secret: visit?.secret };
  const lock = await lockFor(addressOf(place));
  return { secret: (await unlock(lock, secret ?? (await secretFrom(lock, passphrase ?? "")))).secret, isOurs: Boolean(addressOf(place)) };
}

scope.addEventListener("install", (event) => {
  // Unless a rule sends it here, Chrome also asks the host for a page while the worker wakes, and so tells it the name.
  /** @type {any} */ (event).addRoutes?.({ condition: { urlPattern: "/*" }, source: "fetch-event" })?.catch(() => {});
  scope.skipWaiting();
});
scope.addEventListener("message", (event) => event.waitUntil(
  reply(event.data, event.source).catch((error) => ({ fault: faultOf(error) })).then((result) => event.ports[0]?.postMessage(result))));
scope.addEventListener("fetch", (event) => {
  const address = addressOf(event.request.url);
  if (address && event.request.method === "GET") event.respondWith(answer(event.request, decodeURIComponent(address)));
});
