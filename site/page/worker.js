// Makes one long call, in another instance of the page's module.
// That imports the other scripts, so they must touch no element as they load.

import { exportRust, initSync, renderSvg } from "./fsm_web.js";

/** @type {Record<string, (text: string, scale: number) => Uint8Array | undefined>} */
const FUNCTIONS = { exportRust, renderSvg };

addEventListener("message", ({ data: { module, name, args } }) => {
  initSync({ module });
  postMessage(FUNCTIONS[name](args[0], args[1]));
});
