// The grammar, on the engine that VS Code colours with.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => readFileSync(new URL(path, import.meta.url));
await oniguruma.loadWASM(read("../node_modules/vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("../syntaxes/fsm.tmLanguage.json")),
});
const grammar = await registry.loadGrammar("source.fsm");

function scopeOf(line, word) {
  const { tokens } = grammar.tokenizeLine(line, textmate.INITIAL);
  return tokens.find((token) => token.endIndex > line.indexOf(word)).scopes.at(-1);
}

for (const [line, word, scope] of [
  ["state 巡逻 {", "巡逻", "entity.name.type"],
  ["history keep Resume;", "keep", "storage.type"],
  ["on hit(damage) if hp < 3 -> Flee;", "hit", "entity.name.tag"],
  ["after 1.5s -> Rest;", "5s", "constant.numeric"],
  ["when !sees() -> Rest;", "when", "keyword.control"],
  ['test "a \\" state B" as Elite {', "state", "string.quoted.double"],
  ["/* a /* b */ c */ always x;", "c", "comment.block"],
  ["/* a /* b */ c */ always x;", "always", "keyword.control"],
  ["score -= 1;", "score", "source"],
  ["update { wait(); }", "wait", "entity.name.function"],
]) {
  test(`${word} in ${line}`, () => assert.equal(scopeOf(line, word), `${scope}.fsm`));
}
