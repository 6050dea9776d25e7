// Long work runs in slices, through JavaScript Promise Integration. A browser without that runs each job whole.

import { runJob } from "./fsm_web.js";

const hasJspi = "Suspending" in WebAssembly;

/** Lets the module load where there is no JSPI. It then never asks to be suspended. */
export function polyfillJspi() {
  if (hasJspi) return;
  Object.assign(WebAssembly, {
    Suspending: new Proxy(class {}, { construct: (_, [call]) => call }),
    promising: (/** @type {unknown} */ call) => call,
  });
}

export function canSuspend() {
  return hasJspi;
}

/**
 * Ends once the page has had its turn. Unlike a timer, a message is not held back in a hidden tab.
 * @returns {Promise<void>}
 */
export function pause() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resume) => {
    port1.onmessage = () => {
      port1.close();
      resume();
    };
    port2.postMessage(null);
  });
}

export function scheduleJob() {
  pause().then(runJob);
}
