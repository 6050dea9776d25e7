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
