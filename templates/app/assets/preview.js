// Added to each page of a preview, and never to the site: it reloads after a build, and says what is wrong.

/** @typedef {{ builds: number, isBuilding: boolean, failure: string, faults: string[] }} BuildState */

const own = new URL(import.meta.url);
const banner = Object.assign(document.createElement("aside"), { className: "preview-faults", hidden: true, ariaLabel: "About this preview" });
const hasNoPage = document.documentElement.classList.contains("no-page");
let shown = "";

/** @param {string} heading @param {string[]} lines @param {boolean} isOpen */
function show(heading, lines, isOpen) {
  if (shown === (shown = JSON.stringify([heading, lines]))) return;
  const made = (/** @type {string} */ tag, /** @type {string} */ textContent) => Object.assign(document.createElement(tag), { textContent });
  const details = Object.assign(document.createElement("details"), { open: isOpen });
  details.append(made("summary", heading), ...lines.map((line) => made("p", line)));
  banner.replaceChildren(lines.length ? details : made("p", heading));
  banner.hidden = !heading;
}

async function look() {
  /** @type {BuildState | null} */
  const state = await fetch(new URL("-preview.json", own), { method: "POST" }).then((answer) => answer.json()).catch(() => null);
  if (!state) show("This preview has been stopped, so the page may be out of date.", [], false);
  else if (state.isBuilding) show("The site is being built.", [], false);
  else if (String(state.builds) !== own.searchParams.get("builds")) return location.reload();
  else if (state.failure) show("The site cannot be built.", [state.failure], true);
  else show(state.faults.length ? `${state.faults.length} to mend in the archive. Only this preview shows this.` : "", state.faults, hasNoPage);
  setTimeout(look, 1000);
}

document.body.prepend(banner);
look();
