// Keeps the pad for when there is no signal. The host is asked first, so that a name that was withdrawn soon goes.
"use strict";

(() => {
  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
  const FOLDER = worker.registration.scope;
  const PAGE = `${FOLDER}index.html`;
  const CACHE = `rummy pad ${FOLDER}`;
  const PATIENCE = 2000;

  const asPage = (/** @type {string} */ html) => new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } });

  /** The page is kept last, and names its files by their version, so what is kept is always one whole pad. @returns {Promise<Response>} */
  async function renew() {
    const html = await (await fetch(PAGE, { cache: "no-cache" })).text();
    if (html.includes("data-lock=")) {
      await Promise.all([caches.delete(CACHE), worker.registration.unregister()]); // The site has been locked.
      return asPage(html);
    }
    if (!html.includes("data-pad")) throw new Error("the host no longer has the pad");
    const cache = await caches.open(CACHE);
    const files = Array.from(html.matchAll(/<(?:link|script) [^>]*(?:href|src)="([^".][^"]*)"/g), ([, name]) => FOLDER + name);
    const kept = (await cache.keys()).map(({ url }) => url);
    await cache.addAll([...new Set(files)].filter((url) => !kept.includes(url)).map((url) => new Request(url, { cache: "reload" })));
    await cache.put(PAGE, asPage(html));
    return asPage(html);
  }

  /** @param {Response} page */
  async function clearAllBut(page) {
    const [html, cache] = [await page.clone().text(), await caches.open(CACHE)];
    for (const { url } of await cache.keys()) if (url !== PAGE && !html.includes(`"${url.slice(FOLDER.length)}"`)) await cache.delete(url);
  }

  /** @param {FetchEvent} event */
  async function page(event) {
    const kept = await caches.match(PAGE, { cacheName: CACHE });
    // Older files go now, when no page can still be loading them.
    if (kept) await clearAllBut(kept);
    const renewed = renew().catch(() => kept ?? fetch(event.request));
    event.waitUntil(renewed);
    return kept ? Promise.race([renewed, new Promise((resolve) => setTimeout(resolve, PATIENCE, kept))]) : renewed;
  }

  worker.addEventListener("install", (event) => event.waitUntil(renew().then(() => worker.skipWaiting())));
  worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
  worker.addEventListener("fetch", (event) => {
    const { url, mode, method } = event.request;
    if (mode === "navigate" && [FOLDER, PAGE].includes(url.split(/[?#]/)[0])) event.respondWith(page(event));
    else if (method === "GET" && url.startsWith(FOLDER)) event.respondWith(caches.match(url, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)));
  });
})();
