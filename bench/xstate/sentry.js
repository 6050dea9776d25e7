import { assign, createActor, SimulatedClock, setup } from "xstate";
import { Dice } from "./dice.js";

/** @typedef {{ x: number, shots: number, alarms: number }} Body */
/** @typedef {{ type: "tick" | "see" | "lose" | "noise" } | { type: "hit", damage: number }} Event */

const machine = setup({
  types: {
    context: /** @type {{ health: number, body: Body }} */ ({}),
    events: /** @type {Event} */ ({}),
    input: /** @type {Body} */ ({}),
  },
  actions: {
    walk: ({ context }) => void context.body.x++,
    fire: ({ context }) => void context.body.shots++,
    alarm: ({ context: { body } }, /** @type {{ isOn: boolean }} */ { isOn }) => {
      body.alarms = (Math.imul(body.alarms, 3) + 1 + Number(isOn)) | 0;
    },
  },
}).createMachine({
  context: ({ input }) => ({ health: 100, body: input }),
  initial: "alive",
  states: {
    alive: {
      initial: "calm",
      on: {
        hit: [
          { guard: ({ context, event }) => event.damage >= context.health, target: "down" },
          { actions: assign(({ context, event }) => ({ health: context.health - event.damage })) },
        ],
      },
      states: {
        calm: {
          initial: "patrol",
          on: { see: "combat", noise: "search" },
          states: {
            patrol: { on: { tick: { actions: "walk" } }, after: { 12: "rest" } },
            rest: { after: { 5: "patrol" } },
          },
        },
        search: { on: { tick: { actions: "walk" }, see: "combat" }, after: { 10: "calm" } },
        combat: {
          initial: "aim",
          entry: { type: "alarm", params: { isOn: true } },
          exit: { type: "alarm", params: { isOn: false } },
          on: { lose: "search" },
          states: {
            aim: { after: { 4: "shoot" } },
            shoot: { entry: "fire", after: { 2: "aim" } },
          },
        },
      },
    },
    down: { after: { 30: { target: "alive", actions: assign({ health: 100 }) } } },
  },
});

/** @param {number} roll @returns {Event | undefined} */
function sense(roll) {
  const face = roll % 32;
  if (face === 0) return { type: "see" };
  if (face <= 3) return { type: "lose" };
  if (face === 4) return { type: "noise" };
  return face <= 7 ? { type: "hit", damage: roll >>> 28 } : undefined;
}

/** @param {number} seed @returns {import("./main.js").Agent} */
export function spawnSentry(seed) {
  const dice = new Dice(seed);
  const body = { x: 0, shots: 0, alarms: 0 };
  const clock = new SimulatedClock();
  const actor = createActor(machine, { input: body, clock }).start();
  return {
    step() {
      const event = sense(dice.throw());
      if (event) actor.send(event);
      actor.send({ type: "tick" });
      clock.increment(1);
    },
    digest: () => [body.x, body.shots, body.alarms, dice.state],
  };
}
