// Long work runs in slices, through JavaScript Promise Integration.

import { runJob } from "./fsm_web.js";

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

/**
 * @param {WebAssembly.Module} module
 * @param {string} name Of a function that the module exports.
 * @param {unknown[]} args
 * @returns {Promise<Uint8Array | undefined>} What it gives, unless the worker has failed.
 */
export function callInWorker(module, name, args) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.postMessage({ module, name, args });
  return new Promise((resolve) => {
    worker.onmessage = (event) => resolve(event.data);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve(undefined);
    };
  }).finally(() => worker.terminate());
}
