// A story that stands alone: its words follow its sound, and a line plays from there.
"use strict";

(() => {
  const parts = [...document.querySelectorAll("audio")];
  const times = [...document.querySelectorAll("button")];
  const list = document.querySelector("ol");
  const startOf = (/** @type {HTMLElement} */ each) => Number(each.dataset.start);
  /** @type {HTMLElement | null | undefined} */
  let heard;

  /** An iPad loads nothing until a tap asks it to, and may forget a time that it is given before then. @param {HTMLAudioElement} part */
  async function loaded(part) {
    if (part.readyState) return;
    part.load();
    await new Promise((resolve) => part.addEventListener("loadedmetadata", resolve, { once: true }));
  }

  /** A host that ignores range requests lets nobody seek, so the sound is then fetched whole. @param {HTMLAudioElement} part */
  async function makeSeekable(part) {
    if (!/^http/.test(part.src) || (part.seekable.length && part.seekable.end(0) > 0)) return;
    const whole = await fetch(part.src).then((answer) => (answer.ok ? answer.blob() : null)).catch(() => null);
    if (!whole || !/^http/.test(part.src)) return;
    const [time, isPlaying] = [part.currentTime, !part.paused];
    part.src = URL.createObjectURL(whole);
    await loaded(part);
    part.currentTime = time;
    if (isPlaying) part.play().catch(() => {});
  }

  /** @param {number} time */
  async function playFrom(time) {
    const part = parts.filter((each) => startOf(each) <= time).pop() ?? parts[0];
    await loaded(part);
    await makeSeekable(part);
    part.currentTime = time - startOf(part);
    part.play().catch(() => {});
  }

  /** It scrolls only its own list, and only for a reader who is following. @param {number} time */
  function light(time) {
    const line = times.filter((each) => startOf(each) <= time + 0.05).pop()?.parentElement;
    if (line === heard || !list) return;
    const isInView = (/** @type {HTMLElement} */ each) => each.offsetTop + each.offsetHeight > list.scrollTop && each.offsetTop < list.scrollTop + list.clientHeight;
    if (line && (!heard || isInView(heard))) list.scrollTop = line.offsetTop - list.clientHeight / 3;
    heard?.classList.remove("is-heard");
    (heard = line)?.classList.add("is-heard");
  }

  for (const time of times) time.parentElement?.addEventListener("click", () => getSelection()?.toString() || playFrom(startOf(time)));
  parts.forEach((part, at) => {
    part.ontimeupdate = () => light(startOf(part) + part.currentTime);
    part.onplay = () => parts.forEach((other) => other !== part && other.pause());
    part.addEventListener("playing", () => makeSeekable(part), { once: true });
    part.onended = () => parts[at + 1] && playFrom(startOf(parts[at + 1]));
  });
})();
