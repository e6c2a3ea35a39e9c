const { Event, stateOf } = require('internal/web/event');
const { defineInterface, requireArguments } = require('internal/web/idl');
const { validateAbortSignal } = require('internal/validate');

/** An option for a listener that runs even after `stopImmediatePropagation`. */
const kUnstoppable = Symbol('unstoppable');
/** A method that is told the type and the new number of its listeners. */
const kListenersChanged = Symbol('listenersChanged');

let isEventTarget, listenersOf, maxListenersOf, setMaxListenersOf;

function errors() {
  return require('internal/errors');
}

function capturesOf(options) {
  return Boolean(typeof options === 'object' ? options?.capture : options);
}

/** What a listener throws, or rejects with, is an uncaught exception. */
function report(error) {
  require('process').nextTick(() => {
    throw error;
  });
}

function invoke(callback, target, event) {
  try {
    const result = typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent?.(event);
    if (typeof result?.then === 'function') result.then(undefined, report);
  } catch (error) {
    report(error);
  }
}

function warnOfLeak(target, type, count, limit) {
  const warning = new Error(
    `Possible EventTarget memory leak detected. ${count} ${type} listeners added to [${target.constructor.name}]. ` +
      `MaxListeners is ${limit}. Use events.setMaxListeners() to increase limit`,
  );
  require('process').emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning', target, type, count }));
}

class EventTarget {
  /** For each type, a set of listeners in the order of their addition. */
  #listeners = undefined;
  #maxListeners = undefined;

  static {
    isEventTarget = (value) => typeof value === 'object' && value !== null && #listeners in value;
    listenersOf = (target, type) => Array.from(target.#listeners?.get(type)?.keys() ?? [], ({ callback }) => callback);
    maxListenersOf = (target) => target.#maxListeners ?? require('events').defaultMaxListeners;
    setMaxListenersOf = (target, count) => (target.#maxListeners = count);
  }

  #find(type, callback, captures) {
    return this.#listeners?.get(type)?.values().find((it) => it.callback === callback && it.captures === captures);
  }

  #remove(type, listener) {
    const listeners = this.#listeners?.get(type);
    if (!listeners?.delete(listener)) return;
    if (listeners.size === 0) this.#listeners.delete(type);
    listener.stopWatchingSignal?.();
    this[kListenersChanged]?.(type, listeners.size);
  }

  addEventListener(eventType, callback, options = undefined) {
    requireArguments(arguments.length, 'type', 'listener');
    const [type, captures] = [`${eventType}`, capturesOf(options)];
    const { once, passive, signal, [kUnstoppable]: isUnstoppable } = Object(options);
    validateAbortSignal(signal, 'options.signal');
    if (callback === undefined || callback === null || signal?.aborted) return;
    if (Object(callback) !== callback) throw errors().invalidArgType('listener', 'EventListener', callback);
    if (this.#find(type, callback, captures)) return;

    const listener = { callback, captures, once, passive, isUnstoppable, stopWatchingSignal: undefined };
    if (signal !== undefined) {
      const remove = () => this.#remove(type, listener);
      signal.addEventListener('abort', remove, { [kUnstoppable]: true });
      listener.stopWatchingSignal = () => signal.removeEventListener('abort', remove);
    }
    const listeners = (this.#listeners ??= new Map()).getOrInsertComputed(type, () => new Set()).add(listener);
    this[kListenersChanged]?.(type, listeners.size);
    const limit = listeners.size > 1 ? maxListenersOf(this) : 0;
    if (limit > 0 && listeners.size > limit && !listeners.hasWarned) {
      listeners.hasWarned = true;
      warnOfLeak(this, type, listeners.size, limit);
    }
  }

  removeEventListener(type, callback, options = undefined) {
    requireArguments(arguments.length, 'type', 'listener');
    this.#remove(`${type}`, this.#find(`${type}`, callback, capturesOf(options)));
  }

  dispatchEvent(event) {
    requireArguments(arguments.length, 'event');
    const state = stateOf(event);
    if (state === undefined) throw errors().invalidArgType('event', 'Event', event);
    const { type } = event;
    if (state.isDispatching) throw errors().codedError(Error, 'ERR_EVENT_RECURSION', `The event "${type}" is already being dispatched`);
    Object.assign(state, { target: this, isDispatching: true });
    const listeners = this.#listeners?.get(type);
    for (const listener of [...(listeners ?? [])]) {
      if (!listeners.has(listener) || (state.isStoppedAtOnce && !listener.isUnstoppable)) continue;
      if (listener.once) this.#remove(type, listener);
      state.isInPassiveListener = Boolean(listener.passive);
      invoke(listener.callback, this, event);
    }
    state.isDispatching = state.isInPassiveListener = state.isStopped = state.isStoppedAtOnce = false;
    return !state.isCanceled;
  }
}
defineInterface(EventTarget, []);

/** Dispatches an event that the host is the source of. */
function fire(target, type) {
  const event = new Event(type);
  stateOf(event).isTrusted = true;
  EventTarget.prototype.dispatchEvent.call(target, event);
}

module.exports = {
  EventTarget, fire, isEventTarget, kListenersChanged, kUnstoppable, listenersOf, maxListenersOf, setMaxListenersOf,
};
