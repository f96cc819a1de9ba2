// What every page shares. These are classic scripts, because modules and fetch do not work from file://.
"use strict";

document.documentElement.classList.add("js");

const rummy = (() => {
  const root = document.documentElement.dataset.root;
  const waiting = new Map();
  const loading = new Map();
  const notices = new Map();

  // A data file is a script that calls rummy.provide.
  function load(name, address, place) {
    if (!loading.has(name)) loading.set(name, new Promise((resolve) => {
      waiting.set(name, (value) => {
        waiting.delete(name);
        notices.get(name)?.remove();
        resolve(value);
      });
      request(name, address, place, 1000);
    }));
    return loading.get(name);
  }

  // One that fails, or arrives cut short, says so at `place` and is asked for again, ever less often.
  function request(name, address, place, pause) {
    const script = Object.assign(document.createElement("script"), { src: root + address });
    script.onload = script.onerror = () => {
      if (!waiting.has(name)) return;
      const timer = setTimeout(again, pause);
      function again() {
        clearTimeout(timer);
        if (!script.isConnected) return;
        script.remove();
        request(name, address, place, Math.min(2 * pause, 30000));
      }
      if (!notices.has(name)) notices.set(name, element("p", { class: "failed", role: "alert" }, "Part of this page could not be loaded. Trying again… ", element("button", {}, "Try again now")));
      notices.get(name).querySelector("button").onclick = again;
      if (!notices.get(name).isConnected) (place ?? document.querySelector("main > *")).before(notices.get(name));
    };
    document.head.append(script);
  }

  // Children that are strings become text, so nobody's words are ever read as markup.
  function element(tag, attributes = {}, ...children) {
    const isDrawing = ["svg", "path", "rect", "use", "text", "g"].includes(tag);
    const made = isDrawing ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") made.addEventListener(name, value);
      else if (value !== false && value != null) made.setAttribute(name, value);
    }
    made.append(...children.flat().filter((child) => child != null && child !== false));
    return made;
  }

  const icon = (path) => element("svg", { viewBox: "0 0 24 24", class: "icon", "aria-hidden": true }, element("path", { d: path }));

  /** A phone shows no scroll bar, so a table that goes on to the right has to say so. */
  function markWideTables() {
    const boxes = [...document.querySelectorAll(".scroll[role=region]")];
    const areWide = boxes.map((box) => box.scrollWidth > box.clientWidth + 1);
    boxes.forEach((box, at) => box.classList.toggle("is-wide", areWide[at]));
  }

  addEventListener("resize", markWideTables);
  addEventListener("DOMContentLoaded", () => {
    markWideTables();
    for (const button of document.querySelectorAll("[data-print]")) button.onclick = () => print();
  });

  return {
    root, load, element, icon,
    provide: (name, value) => waiting.get(name)?.(value),
    PLAY: "M7 4v16l13-8z",
    PAUSE: "M6 4h4v16H6zM14 4h4v16h-4z",
  };
})();
