import { and, assign, cancel, fromPromise, not, raise, setup, stateIn } from "xstate";
import { Shelf } from "./shelf";

enum Phase {
  Cold = "cold",
  Firing = "firing",
}
const SOAK = 2 * 1000;
const warmer = (by: number) => assign({ heat: ({ context }) => context.heat + by });
const vents = { VENT: { actions: warmer(-5) }, [Shelf.Slid]: undefined } as const;

export const kiln = setup({
  guards: { isHot: ({ context }, { limit }) => context.heat > limit },
  actions: { log: () => console.log("fired") },
  delays: { soak: SOAK },
}).createMachine({
  id: "kiln",
  context: () => ({ heat: 20, isShut: true, pots: [] }),
  initial: Phase.Cold,
  on: { RESET: { target: `.${Phase.Cold}`, reenter: true } },
  states: {
    [Phase.Cold]: {
      on: { LIGHT: { guard: and([({ event }) => event.gas > 1, not(stateIn("firing"))]), target: Phase.Firing } },
    },
    [Phase.Firing]: {
      type: "parallel",
      entry: raise({ type: "CHECK", depth: 2 }, { delay: 500, id: "check" }),
      exit: [cancel("check"), "log"],
      onDone: "cold",
      on: { ...vents, "*": { actions: assign(({ context }) => ({ ...context, isShut: !context.isShut })) } },
      states: {
        door: { type: "final" },
        flame: {
          initial: "low",
          invoke: { src: fromPromise(async () => 1), onError: ".low" },
          states: {
            low: { on: { VENT: "high" }, always: { guard: { type: "isHot", params: { limit: 900 } }, actions: "log" } },
            high: { after: { soak: "out" } },
            out: { type: "final" },
          },
        },
      },
    },
  },
} satisfies object);
