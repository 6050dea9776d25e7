// Reads a JSON list of scripts with steps, runs each script's machine in XState, and prints where it stood after every step.

import { text } from "node:stream/consumers";
import * as xstate from "xstate";
import { Clock } from "./clock.js";
import { leaves } from "./leaves.js";

/** @typedef {{ event: string, payload: Record<string, number>, answer: boolean }} Step */

const TICKS_A_SECOND = 60;

/** @param {{ script: string, steps: Step[] }} run */
function play({ script, steps }) {
  let answer = steps[0].answer;
  /** @type {string[]} */
  const calls = [];
  const game = { asks: () => answer, ring: () => calls.push("ring") };
  const scope = { ...xstate, ...game };
  const machine = new Function("scope", `with (scope) return ${script}`)(scope);
  const clock = new Clock();
  const inTicks = {
    /** @type {(fire: () => void, delay: number) => unknown} */
    setTimeout: (fire, delay) => clock.setTimeout(fire, (delay * TICKS_A_SECOND) / 1000),
    clearTimeout: clock.clearTimeout,
  };
  const actor = xstate.createActor(machine, { clock: inTicks }).start();
  const moment = () => {
    const { value, context } = actor.getSnapshot();
    return { leaves: leaves(value).sort(), vars: context, calls: calls.splice(0) };
  };
  const moments = [moment()];
  for (const step of steps) {
    answer = step.answer;
    if (step.event === "tick") {
      clock.now += 1;
      clock.fireDue();
    } else if (actor.getSnapshot().status === "active") {
      actor.send({ type: step.event, ...step.payload });
    }
    moments.push(moment());
  }
  return moments;
}

console.log(JSON.stringify(JSON.parse(await text(process.stdin)).map(play)));
