// What every page shares. These are classic scripts, because modules and fetch do not work from file://.
"use strict";

document.documentElement.classList.add("js");

const rummy = (() => {
  const root = document.documentElement.dataset.root;
  const waiting = new Map();
  const loading = new Map();

  // A data file is a script that calls rummy.provide.
  function load(name, address) {
    if (!loading.has(name)) {
      loading.set(name, new Promise((resolve, reject) => {
        waiting.set(name, resolve);
        document.head.append(Object.assign(document.createElement("script"), { src: root + address, onerror: reject }));
      }));
    }
    return loading.get(name);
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

  // Opens the hand that a link leads into, or goes to the page of a long game that now has it.
  function followLink() {
    const target = document.getElementById(location.hash.slice(1));
    const hand = Number(/^#h(\d+)/.exec(location.hash)?.[1]);
    if (target?.closest("details")) {
      target.closest("details").open = true;
      if (!target.closest(".has-replay")) target.scrollIntoView();
    } else if (!target && hand) {
      const pages = [...document.querySelectorAll("[data-first]:not([aria-current])")];
      const page = pages.find((link) => link.dataset.first <= hand && hand <= link.dataset.last);
      if (page) location.replace(page.href + location.hash);
    }
  }

  addEventListener("hashchange", followLink);
  addEventListener("DOMContentLoaded", () => {
    followLink();
    for (const button of document.querySelectorAll("[data-print]")) button.onclick = () => print();
  });

  return {
    root, load, element, icon,
    provide: (name, value) => waiting.get(name)(value),
    PLAY: "M7 4v16l13-8z",
    PAUSE: "M6 4h4v16H6zM14 4h4v16h-4z",
  };
})();
