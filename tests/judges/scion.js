// Reads a JSON list of runs, steps each in the SCXML engine SCION, and prints where it stood after
// every step.

import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { Clock } from "./clock.js";

// Its own type declarations leave out most of what is used here.
const scion = createRequire(import.meta.url)("@scion-scxml/scxml");

/** @typedef {{ event: string, payload: Record<string, number>, answer: boolean }} Step */
/** @typedef {{ scxml: string, rate: number, steps: Step[] }} Run */

/** @param {Run} run */
async function play({ scxml, rate, steps }) {
  let answer = steps[0].answer;
  // The document's own `host` does nothing, and is there for a game to replace.
  /** @param {string} name */
  const ask = (name) =>
    scxml.includes(`${name}: function () { return false`) ? answer : 3 * +answer;
  const game = new Proxy({}, { get: (_, name) => () => ask(String(name)) });
  const hosted = scxml.replace(/<data id="host" [^>]*>/, '<data id="host" expr="game"/>');
  // SCION fails on an empty `<if>`.
  const padded = hosted.replace(/(<if [^>]*)\/>/g, "$1><else/></if>");
  const model = await promisify(scion.documentStringToModel)("chart.scxml", padded);
  const factory = await promisify((done) => model.prepare(done, { game }))();

  const clock = new Clock();
  /** @type {{ id: string, timer: unknown }[]} */
  const delayed = [];
  /** @type {unknown[]} */
  const sent = [];
  const machine = new scion.core.Statechart(factory, {
    /** @type {(event: { sendid: string }, options: { delay?: number }) => void} */
    customSend: (event, { delay }) => {
      if (delay) {
        delayed.push({ id: event.sendid, timer: clock.setTimeout(() => offer(event), delay) });
      } else {
        sent.push(event);
      }
    },
    /** @type {(id: string) => void} */
    customCancel: (id) => {
      for (const { timer } of delayed.filter((send) => send.id === id)) {
        clock.clearTimeout(timer);
      }
    },
  });
  /** @param {unknown[]} events */
  function offer(...events) {
    sent.push(...events);
    while (sent.length > 0) {
      machine.gen(sent.shift());
    }
  }
  const moment = () => ({ leaves: machine.getConfiguration(), vars: machine.getSnapshot()[3] });

  machine.start();
  offer();
  const moments = [moment()];
  for (const step of steps) {
    answer = step.answer;
    clock.now += step.event === "tick" ? 1000 / rate : 0;
    offer({ name: step.event, data: step.payload });
    clock.fireDue();
    moments.push(moment());
  }
  return moments;
}

const runs = [];
for (const run of JSON.parse(await text(process.stdin))) {
  runs.push(await play(run));
}
console.log(JSON.stringify(runs));
