// Reads a JSON list of runs, steps each in XState, and prints where it stood after every step.

import { text } from "node:stream/consumers";
import { createActor, createMachine, enqueueActions } from "xstate";
import { Clock } from "./clock.js";
import { leaves } from "./leaves.js";

/** @typedef {{ event: string, answer: boolean }} Step `answer` is what every `fn` gives in it. */
/** @typedef {{ config: any, steps: Step[] }} Run */
/** @typedef {Record<string, unknown>} Scope */

/**
 * Runs a guard's or an action's name. The test charts keep to code that reads the same in JavaScript.
 * @param {string} name
 * @param {Scope} host
 * @param {Scope} context
 * @returns {unknown}
 */
function evaluate(name, host, context) {
  const code = name in host ? `${name}()` : name;
  return new Function("host", "context", `with (host) with (context) return ${code}`)(
    host,
    context,
  );
}

/**
 * @template T
 * @param {(name: string) => T} implement
 * @returns {Record<string, T>}
 */
function byName(implement) {
  return new Proxy({}, { get: (_, name) => implement(String(name)) });
}

/** @param {Run} run */
function play({ config, steps }) {
  const { rate, consts, declarations = [] } = config.meta;
  let answer = steps[0].answer;
  /** @type {Scope} */
  const host = Object.assign(Object.create(null), consts);
  for (const [, name] of declarations.join("").matchAll(/fn (\w+)/g)) {
    host[name] = () => answer;
  }
  const guards = byName((name) => (/** @type {{ context: Scope }} */ { context }) => {
    return Boolean(evaluate(name, host, context));
  });
  const actions = byName((name) =>
    enqueueActions(({ context, enqueue }) => {
      if (name.startsWith("raise ")) {
        return enqueue.raise({ type: name.slice("raise ".length) });
      }
      const changed = { ...context };
      evaluate(name, host, changed);
      enqueue.assign(changed);
    }),
  );
  const clock = new Clock();
  const actor = createActor(createMachine(config, { guards, actions }), { clock }).start();
  const moment = () => {
    const { value, context } = actor.getSnapshot();
    return { leaves: leaves(value).sort(), vars: context };
  };
  const moments = [moment()];
  for (const step of steps) {
    answer = step.answer;
    if (actor.getSnapshot().status === "active") {
      clock.now += step.event === "tick" ? 1000 / rate : 0;
      actor.send({ type: step.event });
      clock.fireDue();
    }
    moments.push(moment());
  }
  return moments;
}

console.log(JSON.stringify(JSON.parse(await text(process.stdin)).map(play)));
