/** Timers that fire only when they are told to, earliest first. */
export class Clock {
  now = 0;
  /** @type {{ due: number, fire: () => void }[]} */
  timers = [];

  /** @type {(fire: () => void, delay: number) => unknown} */
  setTimeout = (fire, delay) => {
    const timer = { due: this.now + delay, fire };
    this.timers.push(timer);
    this.timers.sort((a, b) => a.due - b.due);
    return timer;
  };

  /** @type {(timer: unknown) => void} */
  clearTimeout = (timer) => {
    this.timers = this.timers.filter((other) => other !== timer);
  };

  fireDue() {
    while (this.timers.length > 0 && this.timers[0].due <= this.now) {
      this.timers.shift()?.fire();
    }
  }
}
