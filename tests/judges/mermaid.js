// Reads a JSON list of diagrams, has Mermaid draw each, and prints what it drew.

import { text } from "node:stream/consumers";
import { JSDOM } from "jsdom";
import mermaid from "mermaid";

/**
 * The lines of a drawn label. Markup other than line breaks would have changed them.
 * @param {Element | null} label
 * @returns {string}
 */
function shown(label) {
  const lines = label?.children.length ? [...label.children] : [label];
  return lines.map((line) => line?.textContent ?? "").join("\n");
}

/**
 * Where a state's box is drawn.
 * @param {Element} state
 */
function bounds(state) {
  const [dx = 0, dy = 0] = (state.getAttribute("transform")?.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) =>
    Number(state.querySelector("rect")?.getAttribute(name)),
  );
  return { left: x + dx, top: y + dy, right: x + dx + width, bottom: y + dy + height };
}

/** @param {string} source */
async function read(source) {
  const { svg } = await mermaid.render("picture", source);
  const page = new JSDOM(svg, { contentType: "image/svg+xml" }).window.document;
  const states = [...page.querySelectorAll(".statediagram-state:not(.statediagram-region)")]
    .map((state) => ({ state, id: state.getAttribute("data-id"), ...bounds(state) }))
    .sort((a, b) => a.right - a.left - (b.right - b.left));
  const nodes = states.map((inner) => ({
    id: inner.id,
    parent: states.find(
      (outer) =>
        outer.left < inner.left &&
        outer.top < inner.top &&
        outer.right > inner.right &&
        outer.bottom > inner.bottom,
    )?.id,
    title: shown(inner.state.querySelector("text")),
  }));
  const edges = [...page.querySelectorAll(".transition[data-ast]")].map((edge) =>
    edge
      .getAttribute("data-ast")
      ?.replace(/^e:|#\d+$/g, "")
      .split(">"),
  );
  return { nodes, edges, texts: [...page.querySelectorAll(".edgeLabel text")].map(shown) };
}

const drawings = [];
for (const source of JSON.parse(await text(process.stdin))) {
  drawings.push(await read(source));
}
console.log(JSON.stringify(drawings));
