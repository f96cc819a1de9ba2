// The shelf: sending the files that are dropped on it, and finding a record among many.
import { Refusal, all, answerFrom, archive, complain, link, one, progress, why } from "./app.js";

const zone = one("#drop", HTMLElement);
const picker = one("#files", HTMLInputElement);

/** Only XMLHttpRequest tells how much has gone. @param {XMLHttpRequest} request @param {string} address @param {File} file */
function upload(request, address, file) {
  return new Promise((resolve, reject) => {
    request.open("PUT", link(address, { name: file.name }));
    request.setRequestHeader("Rummy-Archive", archive);
    request.onabort = () => reject(new Refusal("That was stopped, and nothing was added."));
    request.onloadend = resolve;
    request.send(file);
  }).then(() => answerFrom(request.status, request.responseText));
}

/** @param {File[]} files */
async function add(files) {
  const address = `/add/${crypto.randomUUID().replace(/-/g, "")}`;
  const largest = Number(zone.dataset.largest);
  let request = new XMLHttpRequest();
  const bar = progress(() => request.abort());
  try {
    complain(zone, "");
    const tooLarge = files.find((file) => file.size > largest);
    if (tooLarge) throw new Refusal(`${tooLarge.name} is larger than the limit of ${largest / 1e9} GB. Copy it into the archive’s audio folder, and it will show here.`);
    for (const file of files) {
      request = new XMLHttpRequest();
      request.upload.onprogress = ({ loaded, total }) => bar.show(`Copying ${file.name}`, loaded / (total || 1));
      await upload(request, address, file);
    }
    if (files.length) location.assign(address);
  } catch (error) {
    complain(zone, why(error));
  } finally {
    bar.end();
    picker.value = "";
  }
}

one("#choose", HTMLElement).onclick = () => picker.click();
picker.onchange = () => add([...(picker.files ?? [])]);
addEventListener("dragover", () => zone.classList.add("is-ready"));
addEventListener("dragleave", () => zone.classList.remove("is-ready"));
addEventListener("drop", ({ dataTransfer }) => {
  zone.classList.remove("is-ready");
  const hasFolder = [...(dataTransfer?.items ?? [])].some((item) => item.webkitGetAsEntry()?.isDirectory);
  if (hasFolder) complain(zone, "That is a folder. Open it, choose the files inside, and drop those.");
  else add([...(dataTransfer?.files ?? [])]);
});

const finder = document.querySelector("#find");
if (finder instanceof HTMLInputElement) {
  finder.oninput = () => {
    const words = finder.value.toLowerCase().split(/\s+/);
    const rows = all("#records > li");
    for (const row of rows) row.hidden = !words.every((word) => row.firstElementChild?.textContent?.toLowerCase().includes(word));
    one("#found", HTMLElement).textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
}
