// Loads the apps and starts them, or says why it cannot.

import { cause, dismiss, dismissButton, element, fail, withProgress } from "./cards.js";
import { listenForFiles } from "./files.js";
import init, { start, visit } from "./fsm_web.js";

/** With Ctrl or Cmd these are the apps' keys. eframe sees to O and S itself. */
const KEYS = ["d", "e", "f", "g", "l"];

const canvas = element("canvas", HTMLCanvasElement);

function hasWebGl() {
  return ["webgl2", "webgl"].some((kind) => document.createElement("canvas").getContext(kind));
}

async function load() {
  const response = await fetch("fsm_web.wasm.gzip");
  const { body } = response;
  if (!response.ok || !body) throw new Error(`the server answered ${response.status}`);
  const size = Number(response.headers.get("Content-Length"));
  await withProgress({ doing: "Loading the inspector and the editor", size }, (counter) => {
    const module = body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    const headers = { "Content-Type": "application/wasm" };
    return init({ module_or_path: new Response(module, { headers }) });
  });
}

/** @param {unknown} error */
function stopOn(error) {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
    fail(
      "The page has stopped, most likely for lack of memory. Reload it: the chart in the editor is kept. The desktop apps take larger files.",
    );
  }
}

async function main() {
  dismissButton().addEventListener("click", dismiss);
  if (!hasWebGl()) {
    return fail(
      "This page needs WebGL, which this browser lacks or has switched off. Turn on hardware acceleration in its settings, or try another browser.",
    );
  }
  if (!("Suspending" in WebAssembly)) {
    return fail(
      "This browser is too old for this page, which needs Chrome or Edge 137, Firefox 153 or Safari 27.",
    );
  }
  await load();
  addEventListener("error", (event) => stopOn(event.error));
  addEventListener("unhandledrejection", (event) => stopOn(event.reason));
  canvas.addEventListener("webglcontextlost", () =>
    fail(
      "The browser has taken back the page's graphics. Reload it: the chart in the editor is kept.",
    ),
  );
  visit(location.hash);
  await start(canvas);
  canvas.focus();
  listenForFiles();
  addEventListener("hashchange", () => {
    dismiss();
    visit(location.hash);
  });
  const claimKey = (/** @type {KeyboardEvent} */ event) => {
    if ((event.ctrlKey || event.metaKey) && KEYS.includes(event.key.toLowerCase())) {
      event.preventDefault();
    }
  };
  addEventListener("keydown", claimKey, { capture: true });
}

main().catch((error) => fail(`The page cannot start: ${cause(error)}.`));
