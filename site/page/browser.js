// What the apps ask of the browser: the address, storage, downloads and the clipboard.

import { tell } from "./cards.js";

export { tell };

/** Scrubbing changes the address on every frame, and browsers limit how often a page may. */
const ADDRESS_DELAY_MS = 350;
// Several copies of the site may share one host.
const DRAFT = `fsm draft ${location.pathname}`;
const SETTINGS = "fsm settings";

/** @type {ReturnType<typeof setTimeout> | undefined} */
let addressTimer;
addEventListener("hashchange", () => clearTimeout(addressTimer));

/** @param {string} fragment */
export function setAddress(fragment) {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", fragment), ADDRESS_DELAY_MS);
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/** @param {string} fragment */
export function linkTo(fragment) {
  return new URL(fragment, location.href).href;
}

/**
 * Storage throws where it is full or switched off.
 * @template T
 * @param {() => T} use
 * @returns {T | undefined}
 */
function tryStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function readSettings() {
  return tryStorage(() => localStorage.getItem(SETTINGS));
}

/** @param {string} settings */
export function writeSettings(settings) {
  tryStorage(() => localStorage.setItem(SETTINGS, settings));
}

export function readDraft() {
  return tryStorage(() => sessionStorage.getItem(DRAFT));
}

let hasWarned = false;

/**
 * @param {string} draft
 * @param {boolean} isUnsaved
 */
export function writeDraft(draft, isUnsaved) {
  // The draft ends with its tab, and a page is not told whether it is being closed or reloaded.
  window.onbeforeunload = isUnsaved ? (event) => event.preventDefault() : null;
  const isKept = tryStorage(() => {
    sessionStorage.removeItem(DRAFT);
    sessionStorage.setItem(DRAFT, draft);
    return true;
  });
  const isAtRisk = isUnsaved && !isKept;
  if (isAtRisk && !hasWarned) {
    tell("The browser keeps no draft of this chart. Save it before you reload the page.");
  }
  hasWarned = isAtRisk;
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Uint8Array<ArrayBuffer>} png */
export async function copyPng(png) {
  const type = "image/png";
  try {
    await navigator.clipboard.write([new ClipboardItem({ [type]: new Blob([png], { type }) })]);
  } catch {
    tell("The browser did not let the page copy the picture. Save it to a file instead.");
  }
}
