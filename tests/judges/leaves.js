/**
 * The paths of the active leaves.
 * @param {import("xstate").StateValue} value
 * @returns {string[]}
 */
export function leaves(value) {
  if (typeof value === "string") {
    return [value];
  }
  return Object.entries(value).flatMap(([name, inner = {}]) => {
    const below = leaves(inner);
    return below.length === 0 ? [name] : below.map((leaf) => `${name}.${leaf}`);
  });
}
