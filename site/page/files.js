// Hands the apps the files that are dropped, chosen or fetched. Nothing here sends any.

import { cause, dismiss, element, tell, withProgress } from "./cards.js";
import { IncomingFile, openFiles } from "./fsm_web.js";
import { pause } from "./jobs.js";

// A page has 4 GB at most, and reading a log takes several times its size.
const MAX_RECORDING_MB = 1000;
const MAX_OTHER_MB = 200;

/** @typedef {{ path: string, blob: Blob }} Given */

/** Drops are taken one after another. */
let receiving = Promise.resolve();

const fileInput = () => element("input[type=file]", HTMLInputElement);

export function chooseFiles() {
  fileInput().click();
}

export function listenForFiles() {
  const input = fileInput();
  input.addEventListener("change", () => {
    const files = Array.from(input.files ?? [], (blob) => ({ path: blob.name, blob }));
    input.value = "";
    open(async () => files);
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    // Before eframe, which reads neither folders nor large files.
    addEventListener(type, onDrag, { capture: true });
  }
}

/** @param {DragEvent} event */
function onDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type !== "drop") return;
  // The items can only be read during the event.
  const parts = Array.from(event.dataTransfer.items, (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return chartsIn(entry);
    const blob = item.getAsFile();
    return blob ? [{ path: blob.name, blob }] : [];
  });
  open(async () => (await Promise.all(parts)).flat());
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Given[]>}
 */
async function chartsIn(entry) {
  if (entry.isFile) {
    if (!/\.fsm$/i.test(entry.name)) return [];
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [{ path: entry.fullPath.slice(1), blob: await new Promise(file.file.bind(file)) }];
  }
  if (/^(\..*|node_modules|target)$/.test(entry.name)) return [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Given[]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise(reader.readEntries.bind(reader));
    if (batch.length === 0) return found.sort((a, b) => a.path.localeCompare(b.path));
    for (const child of batch) found.push(...(await chartsIn(child)));
  }
}

/** @param {string[]} urls */
export function fetchFiles(urls) {
  const fetchAll = async () => {
    const files = [];
    for (const url of urls) files.push(await fetchFile(url));
    return files;
  };
  open(fetchAll, urls);
}

/**
 * @param {string} url
 * @returns {Promise<Given>}
 */
async function fetchFile(url) {
  const controller = new AbortController();
  const task = { doing: `Fetching ${url}`, size: 0, cancel: () => controller.abort() };
  try {
    const segment = new URL(url, location.href).pathname.split("/").at(-1);
    const path = decodeURIComponent(segment || "download");
    const response = await withProgress(task, () => fetch(url, { signal: controller.signal }));
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const { body } = response;
    const size = Number(response.headers.get("Content-Length"));
    requireRoom(path, size);
    let received = 0;
    const limiter = new TransformStream({
      transform(piece, rest) {
        received += piece.length;
        requireRoom(path, received);
        rest.enqueue(piece);
      },
    });
    const blob = await withProgress({ ...task, size }, (counter) =>
      new Response(body.pipeThrough(counter).pipeThrough(limiter)).blob(),
    ).catch((error) => {
      requireRoom(path, received);
      throw error;
    });
    return { path, blob };
  } catch (error) {
    if (controller.signal.aborted) throw new Error(`Fetching ${url} was cancelled.`);
    const why =
      error instanceof TypeError
        ? "its server cannot be reached, or does not let other sites read it (CORS). Download it, and drop it here"
        : cause(error);
    throw new Error(`Cannot fetch ${url}: ${why}.`);
  }
}

/**
 * @param {string} path
 * @param {number} size
 */
function requireRoom(path, size) {
  const limit = /\.fsmrec$/i.test(path) ? MAX_RECORDING_MB : MAX_OTHER_MB;
  if (size > limit * 1e6) {
    throw new Error(
      `it is too large for a browser, which takes up to ${limit} MB. Open it in the desktop inspector`,
    );
  }
}

/** @param {Given} file */
async function receive({ path, blob }) {
  try {
    requireRoom(path, blob.size);
    await withProgress({ doing: `Reading ${path}`, size: blob.size }, async (counter) => {
      const file = new IncomingFile(blob.size);
      const append = (/** @type {Uint8Array} */ piece) => {
        file.append(piece);
        return pause();
      };
      await blob
        .stream()
        .pipeThrough(counter)
        .pipeTo(new WritableStream({ write: append }));
      file.finish(path);
    });
  } catch (error) {
    throw new Error(`Cannot open ${path}: ${cause(error)}.`);
  }
}

/**
 * @param {() => Promise<Given[]>} gather
 * @param {string[]} urls Those that it fetches.
 */
async function open(gather, urls = []) {
  try {
    dismiss();
    const files = await gather();
    if (files.length === 0) throw new Error("There is no .fsm file in that folder.");
    const receiveAll = async () => {
      for (const file of files) await receive(file);
      const paths = files.map((file) => file.path);
      openFiles(paths, urls);
    };
    receiving = receiving.then(receiveAll, receiveAll);
    await receiving;
  } catch (error) {
    tell(cause(error));
  }
}
