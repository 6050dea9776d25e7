// Messages and progress, which must show even where the apps cannot run.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

const message = () => element("#message", HTMLElement);
export const dismissButton = () => element("#message button", HTMLButtonElement);

/** @param {string} text */
export function tell(text) {
  if (dismissButton().hidden) return;
  const words = element("#message p", HTMLElement);
  words.textContent = text;
  words.classList.toggle("quote", text.includes("\n"));
  message().hidden = false;
}

/**
 * Shows a message that stays, and that no other replaces.
 * @param {string} text
 */
export function fail(text) {
  tell(text);
  dismissButton().hidden = true;
}

export function dismiss() {
  if (dismissButton().hidden) return;
  message().hidden = true;
  element("canvas", HTMLCanvasElement).focus();
}

/** @param {unknown} error */
export function cause(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Gives `use` a stream to pipe `size` bytes through, and shows how far they have come. A size of 0 is unknown.
 * @template T
 * @param {{ doing: string, size: number, cancel?: () => void }} task
 * @param {(counter: TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>) => Promise<T>} use
 * @returns {Promise<T>}
 */
export async function withProgress({ doing, size, cancel }, use) {
  const card = element("#progress", HTMLElement);
  const bar = element("progress", HTMLProgressElement);
  const button = element("#progress button", HTMLButtonElement);
  element("#doing", HTMLElement).textContent = doing;
  bar.removeAttribute("value");
  button.hidden = !cancel;
  button.onclick = cancel ?? null;
  card.hidden = false;
  let done = 0;
  const counter = new TransformStream({
    transform(piece, rest) {
      done += piece.length;
      if (size > 0) bar.value = done / size;
      rest.enqueue(piece);
    },
  });
  try {
    return await use(counter);
  } finally {
    card.hidden = true;
  }
}
