import { assign, createActor, setup } from "xstate";
import { Dice } from "./dice.js";

/** @param {number} bit */
const sign = (bit) => (bit & 1) * 2 - 1;

class Body {
  x = 320;
  y = 240;
  steps = 0;

  /** @param {Dice} dice */
  constructor(dice) {
    this.dice = dice;
  }

  wander() {
    const coins = this.dice.throw();
    this.x = Math.min(Math.max(this.x + 2 * sign(coins), 0), 640);
    this.y = Math.min(Math.max(this.y + 2 * sign(coins >>> 1), 0), 480);
  }

  /** @param {number} x @param {number} y */
  walkTo(x, y) {
    if (this.x < x) this.x += 2;
    if (this.x > x) this.x -= 2;
    if (this.y > y) this.y -= 2;
    if (this.y < y) this.y += 2;
    const coins = this.dice.throw();
    this.x += sign(coins) * ((coins >>> 1) & 1);
    this.y += sign(coins >>> 2) * ((coins >>> 3) & 1);
    this.steps += 1;
  }
}

/** @typedef {{ hunger: number, sleep: number, body: Body }} Context */

const machine = setup({
  types: { context: /** @type {Context} */ ({}), input: /** @type {Context} */ ({}) },
}).createMachine({
  context: ({ input }) => input,
  initial: "hang",
  states: {
    hang: {
      on: {
        tick: [
          { guard: ({ context }) => context.hunger < 20, target: "hungry" },
          { guard: ({ context }) => context.sleep < 10, target: "sleep" },
          {
            actions: [
              ({ context }) => context.body.wander(),
              assign(({ context }) => ({ hunger: context.hunger - 1, sleep: context.sleep - 1 })),
            ],
          },
        ],
      },
    },
    hungry: {
      on: {
        tick: [
          {
            guard: ({ context: { body } }) => body.x === 100 && body.y === 100,
            actions: assign(({ context }) => ({ hunger: context.hunger + 1 })),
          },
          { actions: ({ context }) => context.body.walkTo(100, 100) },
        ],
      },
      always: { guard: ({ context }) => context.hunger >= 2000, target: "hang" },
    },
    sleep: {
      on: {
        tick: [
          {
            guard: ({ context: { body } }) => body.x === 500 && body.y === 100,
            actions: assign(({ context }) => ({ sleep: context.sleep + 1 })),
          },
          { actions: ({ context }) => context.body.walkTo(500, 100) },
        ],
      },
      always: { guard: ({ context }) => context.sleep >= 1000, target: "hang" },
    },
  },
});

/** @param {number} seed @returns {import("./main.js").Agent} */
export function spawnVillager(seed) {
  const dice = new Dice(seed);
  const body = new Body(dice);
  const input = { hunger: dice.throw() % 2000, sleep: dice.throw() % 1000, body };
  const actor = createActor(machine, { input }).start();
  return {
    step: () => actor.send({ type: "tick" }),
    digest: () => [body.x, body.y, dice.state, body.steps],
  };
}
