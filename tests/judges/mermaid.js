// Reads a JSON list of diagrams, has Mermaid draw each, and prints what it found in them.

import { text } from "node:stream/consumers";
import { JSDOM } from "jsdom";

/** @typedef {{ id: string, shape?: string, parentId?: string }} ParsedNode */
/** @typedef {{ id: string, start: string, end: string }} ParsedEdge */
/** @typedef {{ getData(): { nodes: ParsedNode[], edges: ParsedEdge[] } }} Parsed */

const { window } = new JSDOM("<!doctype html><body></body>");
const { document, CSSStyleSheet } = window;
Object.assign(globalThis, { window, document, CSSStyleSheet });
// jsdom measures nothing, and the sizes do not matter here.
Object.assign(window.SVGElement.prototype, {
  getBBox: () => ({ x: 0, y: 0, width: 80, height: 20 }),
  getComputedTextLength: () => 80,
});
const { default: mermaid } = await import("mermaid");
mermaid.initialize({ startOnLoad: false });

/**
 * The text of a drawn label. Markup other than line breaks would have changed it.
 * @param {Element | null | undefined} label
 * @returns {string}
 */
function shown(label) {
  for (const lineBreak of label?.querySelectorAll("br") ?? []) {
    lineBreak.replaceWith("\n");
  }
  return label?.textContent ?? "";
}

/** @param {string} source */
async function read(source) {
  const page = document.createElement("div");
  page.innerHTML = (await mermaid.render("picture", source)).svg;
  const diagram = await mermaid.mermaidAPI.getDiagramFromText(source);
  const { nodes, edges } = /** @type {Parsed} */ (/** @type {unknown} */ (diagram.db)).getData();
  const drawn = [...page.querySelectorAll("g.node, g.statediagram-cluster")];
  /** @param {ParsedNode} node */
  const title = (node) => {
    const box = drawn.find((box) => new RegExp(`state-${node.id}-\\d+$`).test(box.id));
    return shown(box?.querySelector("foreignObject"));
  };
  const stateShapes = ["rect", "rectWithTitle", "roundedWithTitle"];
  return {
    nodes: nodes.map((node) => ({
      id: node.id,
      parent: node.parentId,
      title: stateShapes.includes(node.shape ?? "") ? title(node) : null,
    })),
    edges: edges.map((edge) => [edge.start, edge.end]),
    texts: [...page.querySelectorAll("g.edgeLabel foreignObject")].map(shown),
  };
}

const drawings = [];
for (const source of JSON.parse(await text(process.stdin))) {
  drawings.push(await read(source));
}
console.log(JSON.stringify(drawings));
