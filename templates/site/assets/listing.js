// A long list that is shown a part at a time. Its address and its history hold enough for Back to return to the same row.
"use strict";

(() => {
  const AT_A_TIME = 60;
  // Safari refuses more than a few changes of address a second, and typing makes many.
  const ADDRESS_MILLISECONDS = 400;
  const more = rummy.element("button", { class: "more" }, "Show more");
  /** @type {{count?: number, scroll?: number} | null} Where the reader was, the last time on this page. */
  let earlier = history.state;
  let [address, count, timer] = [location.pathname + location.search, 0, 0];

  function remember() {
    clearTimeout(timer);
    try {
      history.replaceState({ count, scroll: scrollY }, "", address);
    } catch {
      timer = setTimeout(remember, 10 * ADDRESS_MILLISECONDS);
    }
  }

  function rememberSoon() {
    clearTimeout(timer);
    timer = setTimeout(remember, ADDRESS_MILLISECONDS);
  }

  addEventListener("scroll", () => count && rememberSoon());
  document.addEventListener("click", ({ target }) => count && target instanceof Element && target.closest("a") && remember(), true);

  rummy.provide("listing", {
    show(list, items, draw, query) {
      /** @param {number} many */
      function add(many) {
        list.append(...items.slice(count, count + many).map(draw));
        count += many;
        more.hidden = items.length <= count;
      }
      address = query.length ? `?${new URLSearchParams(query)}` : location.pathname;
      count = 0;
      list.replaceChildren();
      list.after(more);
      add(earlier?.count || AT_A_TIME);
      if (earlier?.scroll) scrollTo(0, earlier.scroll);
      earlier = null;
      more.onclick = () => {
        const firstNew = count;
        add(AT_A_TIME);
        list.children[firstNew]?.querySelector("a")?.focus({ preventScroll: true });
        remember();
      };
      rememberSoon();
    },
  });
})();
