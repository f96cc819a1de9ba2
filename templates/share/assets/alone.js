// A game that stands alone has all of its scripts and sound inside it, so nothing is ever asked for.
"use strict";

(() => {
  /** @type {Map<string, { value: Promise<any>, give: (value: unknown) => void }>} */
  const parts = new Map();
  /** @type {Map<string, string>} */
  const sounds = new Map();

  /** @param {string} name */
  function part(name) {
    /** @type {(value: unknown) => void} */
    let give = () => {};
    const value = new Promise((resolve) => (give = resolve));
    const known = parts.get(name) ?? { value, give };
    parts.set(name, known);
    return known;
  }

  rummy.load = (name) => part(name).value;
  rummy.provide = (name, value) => part(name).give(value);
  // A player seeks far more quickly in bytes than in their text.
  window.soundInside = (name) => {
    if (!sounds.has(name)) {
      const text = atob(document.querySelector(`audio[data-name="${name}"]`)?.getAttribute("src")?.split(",")[1] ?? "");
      const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
      sounds.set(name, URL.createObjectURL(new Blob([bytes], { type: "audio/mp4" })));
    }
    return sounds.get(name) ?? "";
  };
})();
