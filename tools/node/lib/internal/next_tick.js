// `process.nextTick`. The loop drains the queue after each callback, before the promise jobs.

const { getContext, serveTicks, setContext } = binding('event_loop');

class Tick {
  constructor(callback, args) {
    this.callback = callback;
    this.args = args;
    this.context = getContext();
    this.next = null;
  }
}

class TickQueue {
  length = 0;
  first = null;
  last = null;

  push(tick) {
    if (this.length++ === 0) this.first = tick;
    else this.last.next = tick;
    this.last = tick;
  }

  /** If a callback throws, the rest stay queued. */
  drain() {
    while (this.length > 0) {
      const tick = this.first;
      this.first = tick.next;
      // Otherwise a dead tick in the old generation would keep all later ones from dying young.
      tick.next = null;
      if (--this.length === 0) this.last = null;
      setContext(tick.context);
      Reflect.apply(tick.callback, undefined, tick.args);
    }
  }
}

const queue = serveTicks(new TickQueue());

function nextTick(callback, ...args) {
  if (typeof callback !== 'function') throw require('internal/errors').invalidArgType('callback', 'function', callback);
  queue.push(new Tick(callback, args));
}

module.exports = { nextTick };
