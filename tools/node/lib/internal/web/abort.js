// `AbortController` and `AbortSignal`.
//
// A signal that depends on others, or on a timer, is held weakly by them unless it has listeners.
// So one long-lived signal does not collect the signals of all the requests that it was part of.

const { EventTarget, fire, kListenersChanged, kUnstoppable, setMaxListenersOf } = require('internal/web/event_target');
const { defineInterface, domException, kInternal, requireInternal } = require('internal/web/idl');
const { validateAbortSignal, validateUint32 } = require('internal/validate');

/** It holds a link weakly, since the link may pin its signal. */
const registry = new FinalizationRegistry((link) => link.deref()?.sever());

/** How its sources reach a signal that depends on them. */
class Link {
  /** The signal, while it has listeners. */
  pinned = undefined;
  timer = undefined;

  /** `sets` has the dependents of each source. */
  constructor(signal, sets) {
    this.signal = new WeakRef(signal);
    this.sets = sets;
    for (const dependents of sets) dependents.add(this);
    registry.register(signal, new WeakRef(this));
  }

  sever() {
    for (const dependents of this.sets) dependents.delete(this);
    this.timer?.close();
  }
}

let abort;

function abortError() {
  return domException('This operation was aborted', 'AbortError');
}

class AbortSignal extends EventTarget {
  #isAborted = false;
  #reason = undefined;
  #handler = null;
  /** The signals of controllers and timers that can abort this one, if it is made by `any`. */
  #sources = undefined;
  #link = undefined;
  /** The links of the signals that have this one as a source. */
  #dependents = undefined;

  static {
    abort = (signal, reason) => signal.#abort(reason);
  }

  constructor(key = undefined) {
    requireInternal(key);
    super();
    setMaxListenersOf(this, 0);
  }

  static abort(reason = abortError()) {
    const signal = new AbortSignal(kInternal);
    signal.#abort(reason);
    return signal;
  }

  static timeout(delay) {
    validateUint32(delay, 'delay');
    const signal = new AbortSignal(kInternal);
    const link = (signal.#link = new Link(signal, []));
    link.timer = require('timers').setTimeout(AbortSignal.#expire, delay, link, (signal.#dependents = new Set())).unref();
    return signal;
  }

  static any(signals) {
    if (typeof signals?.[Symbol.iterator] !== 'function') throw require('internal/errors').invalidArgType('signals', 'Array', signals);
    const all = [...signals];
    all.forEach((signal, index) => validateAbortSignal(signal ?? null, `signals[${index}]`));
    const aborted = all.find((signal) => signal.aborted);
    if (aborted !== undefined) return AbortSignal.abort(aborted.reason);
    const signal = new AbortSignal(kInternal);
    signal.#sources = new Set(all.flatMap((other) => [...(other.#sources ?? [other])]));
    const sets = Array.from(signal.#sources, (source) => (source.#dependents ??= new Set()));
    signal.#link = new Link(signal, sets);
    return signal;
  }

  /** The timer holds `_dependents`, so that those with listeners live, and with them their source. */
  static #expire(link, _dependents) {
    link.signal.deref()?.#abort(domException('The operation was aborted due to timeout', 'TimeoutError'));
  }

  #abort(reason) {
    if (this.#isAborted) return;
    const dependents = Array.from(this.#dependents ?? [], (link) => link.signal.deref());
    const signals = [this, ...dependents.filter((signal) => signal !== undefined && !signal.#isAborted)];
    for (const signal of signals) {
      signal.#link?.sever();
      signal.#link = signal.#sources = signal.#dependents = undefined;
      signal.#isAborted = true;
      signal.#reason = reason;
    }
    for (const signal of signals) fire(signal, 'abort');
  }

  [kListenersChanged](type, count) {
    if (type === 'abort' && this.#link !== undefined) this.#link.pinned = count > 0 ? this : undefined;
  }

  static #callHandler(event) {
    return this.#handler.call(this, event);
  }

  get aborted() { return this.#isAborted; }
  get reason() { return this.#reason; }
  get onabort() { return this.#handler; }

  set onabort(handler) {
    this.#handler = typeof handler === 'function' ? handler : null;
    this[this.#handler === null ? 'removeEventListener' : 'addEventListener']('abort', AbortSignal.#callHandler);
  }

  throwIfAborted() {
    if (this.#isAborted) throw this.#reason;
  }
}
defineInterface(AbortSignal, ['aborted']);

class AbortController {
  #signal = new AbortSignal(kInternal);

  get signal() { return this.#signal; }

  abort(reason = undefined) {
    if (!this.#signal.aborted) abort(this.#signal, reason === undefined ? abortError() : reason);
  }
}
defineInterface(AbortController, ['signal']);

/** A new signal that aborts with `signal`, which may be null or of another implementation. */
function follow(signal) {
  if (signal === null || signal instanceof AbortSignal) return AbortSignal.any(signal === null ? [] : [signal]);
  const controller = new AbortController();
  if (signal.aborted) controller.abort(signal.reason);
  else signal.addEventListener('abort', () => controller.abort(signal.reason), { once: true });
  return controller.signal;
}

/** `util.aborted` */
async function aborted(signal) {
  validateAbortSignal(signal ?? null, 'signal');
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true, [kUnstoppable]: true }));
}

module.exports = { AbortController, AbortSignal, aborted, follow };
