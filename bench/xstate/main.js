// Usage: node main.js LOAD AGENTS. Each line of input is a number of ticks to run, or `checksum`.
import { createInterface } from "node:readline";
import { spawnSentry } from "./sentry.js";
import { spawnVillager } from "./villager.js";

/** @typedef {{ step(): void, digest(): number[] }} Agent */

const [load, count] = process.argv.slice(2);
const spawn = load === "villager" ? spawnVillager : spawnSentry;
const agents = Array.from({ length: Number(count) }, (_, seed) => spawn(seed));

for await (const line of createInterface({ input: process.stdin })) {
  if (line === "checksum") {
    const words = agents.flatMap((agent) => agent.digest());
    console.log(words.reduce((sum, word) => Math.imul(sum ^ word, 0x01000193), 0) >>> 0);
  } else {
    for (let tick = 0; tick < Number(line); tick++) {
      for (const agent of agents) agent.step();
    }
    console.log(line);
  }
}
