// Draws a chart's picture in the browser's fonts, which a worker cannot use for SVG.

import { pause } from "./jobs.js";

const ELEMENTS_PER_SLICE = 300;

/** @param {string} svg */
async function decode(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

/**
 * @param {string} svg With its opening tag, each element and its closing tag on a line.
 * @param {number} scale
 * @returns {Promise<Uint8Array | undefined>} A PNG file, unless the picture is too large for a canvas.
 */
export async function renderSvg(svg, scale) {
  const [opening, ...elements] = svg.trimEnd().split("\n");
  const closing = elements.pop();
  try {
    const { width, height } = await decode(`${opening}${closing}`);
    const canvas = new OffscreenCanvas(width * scale, height * scale);
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) return undefined;
    for (let at = 0; at < elements.length; at += ELEMENTS_PER_SLICE) {
      const slice = elements.slice(at, at + ELEMENTS_PER_SLICE).join("");
      const image = await decode(`${opening}${slice}${closing}`);
      context.drawImage(image, 0, 0, canvas.width, canvas.height);
      // A canvas puts off drawing until it is read.
      context.getImageData(0, 0, 1, 1);
      await pause();
    }
    return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  } catch {
    return undefined;
  }
}
