// Timeouts and immediates, and their queues, which `src/event_loop/queues.rs` runs.
// The fields with an underscore are those of Node's that packages read.

const { getContext, now, serveImmediates, serveTimers, setContext } = binding('event_loop');

const NOT_QUEUED = -1;

/** A binary heap, by the time at which each is due, and then by the order in which they were set. */
class TimerQueue {
  pending = [];
  referenced = 0;
  turns = 0;
  roundStart = 0;
  due = Infinity;

  /** Sets a timer, which may be queued already. */
  set(timer, start) {
    timer.due = start + timer._idleTimeout;
    timer.turn = this.turns++;
    if (timer.place === NOT_QUEUED) {
      timer.place = this.pending.push(timer) - 1;
      if (timer.isReferenced) this.referenced++;
    }
    this.sift(timer, timer.place);
  }

  remove(timer) {
    if (timer.place === NOT_QUEUED) return;
    const last = this.pending.pop();
    if (last !== timer) this.sift(last, timer.place);
    else if (timer.place === 0) this.due = Infinity;
    timer.place = NOT_QUEUED;
    if (timer.isReferenced) this.referenced--;
  }

  /** Puts a timer where it belongs, starting from a place that is free for it. */
  sift(timer, place) {
    const { pending } = this;
    for (;;) {
      let next = (place - 1) >> 1;
      if (place === 0 || precedes(pending[next], timer)) {
        next = 2 * place + 1;
        if (next + 1 < pending.length && precedes(pending[next + 1], pending[next])) next++;
        if (next >= pending.length || precedes(timer, pending[next])) break;
      }
      (pending[place] = pending[next]).place = place;
      place = next;
    }
    (pending[place] = timer).place = place;
    this.due = pending[0].due;
  }

  startRound() {
    this.roundStart = now();
  }

  runNext() {
    if (this.due > this.roundStart) return false;
    const timer = this.pending[0];
    if (timer._repeat === null) this.remove(timer);
    else this.set(timer, now());
    setContext(timer.context);
    try {
      if (typeof timer._onTimeout === 'function') Reflect.apply(timer._onTimeout, timer, timer._timerArgs ?? []);
    } finally {
      if (timer.place === NOT_QUEUED) retire(timer);
    }
    return true;
  }
}

function precedes(first, second) {
  return first.due < second.due || (first.due === second.due && first.turn < second.turn);
}

const timers = serveTimers(new TimerQueue());
/** The timers that have been turned into a number. */
const timersById = new Map();
let lastId = 0;

function retire(timer) {
  timer._destroyed = true;
  if (timer.id !== 0) timersById.delete(timer.id);
}

class Timeout {
  /** `delay` is from 1 to 2³¹ − 1. */
  constructor(callback, delay, args, repeats) {
    this._idleTimeout = delay;
    this._onTimeout = callback;
    this._timerArgs = args.length > 0 ? args : undefined;
    this._repeat = repeats ? delay : null;
    this._destroyed = false;
    this.context = getContext();
    this.isReferenced = true;
    this.id = 0;
    this.due = 0;
    this.turn = 0;
    this.place = NOT_QUEUED;
    timers.set(this, now());
  }

  /** Starts the delay anew, even if the timer has fired, but not if it was cleared. */
  refresh() {
    if (this._onTimeout === null) return this;
    this._destroyed = false;
    if (this.id !== 0) timersById.set(this.id, this);
    timers.set(this, now());
    return this;
  }

  close() {
    timers.remove(this);
    retire(this);
    this._onTimeout = null;
    this._timerArgs = this.context = undefined;
    this._idleTimeout = -1;
    return this;
  }

  hasRef() {
    return this.isReferenced;
  }

  ref() {
    return setReferenced(this, true, this.place !== NOT_QUEUED && timers);
  }

  unref() {
    return setReferenced(this, false, this.place !== NOT_QUEUED && timers);
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.toPrimitive]() {
    this.id ||= ++lastId;
    if (!this._destroyed) timersById.set(this.id, this);
    return this.id;
  }
}

/** `queue` is false unless the entry is waiting in one. */
function setReferenced(entry, isReferenced, queue) {
  if (queue) queue.referenced += isReferenced - entry.isReferenced;
  entry.isReferenced = isReferenced;
  return entry;
}

class ImmediateQueue {
  /** Those for the next round. One that is cleared stays here, emptied, until then. */
  pending = [];
  /** The rest of this round, last first. */
  round = [];
  referenced = 0;
  due = Infinity;

  startRound() {
    const spent = this.round;
    this.round = this.pending.reverse();
    this.pending = spent;
    this.due = Infinity;
  }

  runNext() {
    if (this.round.length === 0) return false;
    const immediate = this.round.pop();
    const { _onImmediate: callback, _argv: args, context } = immediate;
    if (immediate._destroyed) return true;
    immediate[Symbol.dispose]();
    setContext(context);
    Reflect.apply(callback, immediate, args);
    return true;
  }
}

const immediates = serveImmediates(new ImmediateQueue());

class Immediate {
  constructor(callback, args) {
    this._onImmediate = callback;
    this._argv = args;
    this._destroyed = false;
    this.context = getContext();
    this.isReferenced = true;
    immediates.pending.push(this);
    immediates.referenced++;
    immediates.due = 0;
  }

  hasRef() {
    return this.isReferenced;
  }

  ref() {
    return this._destroyed ? this : setReferenced(this, true, immediates);
  }

  unref() {
    return setReferenced(this, false, immediates);
  }

  [Symbol.dispose]() {
    this.unref();
    this._destroyed = true;
    this._onImmediate = null;
    this._argv = this.context = undefined;
  }
}

/** For `process.getActiveResourcesInfo`. */
function activeKinds() {
  return [...Array(timers.referenced).fill('Timeout'), ...Array(immediates.referenced).fill('Immediate')];
}

module.exports = { Immediate, Timeout, activeKinds, timersById };
