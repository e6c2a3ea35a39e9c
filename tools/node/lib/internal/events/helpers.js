// The functions of `events` that take either an EventEmitter or an EventTarget.

const EventEmitter = require('events');
const { abortedBy, invalidArgType } = require('internal/errors');
const { Queue } = require('internal/queue');
const {
  validateAbortSignal, validateFunction, validateInteger, validateNumber, validateObject,
} = require('internal/validate');

function eventTargets() {
  return require('internal/web/event_target');
}

function requireEventTarget(value, name) {
  if (!eventTargets().isEventTarget(value)) throw invalidArgType(name, ['EventEmitter', 'EventTarget'], value);
  return eventTargets();
}

/** Returns a function that takes the listener off again. */
function listen(source, type, listener) {
  if (typeof source?.on === 'function') {
    source.on(type, listener);
    return () => source.removeListener(type, listener);
  }
  if (typeof source?.addEventListener !== 'function') throw invalidArgType('emitter', 'EventEmitter', source);
  source.addEventListener(type, listener);
  return () => source.removeEventListener(type, listener);
}

/** Listens for `type`, and has `fail` called for an `error` event or an abort. */
function subscribe(source, type, signal, listener, fail) {
  const removers = [listen(source, type, listener)];
  if (type !== 'error' && typeof source.on === 'function') removers.push(listen(source, 'error', fail));
  if (signal) removers.push(listen(signal, 'abort', () => fail(abortedBy(signal))));
  return removers;
}

function signalOf(options) {
  validateObject(options, 'options');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) throw abortedBy(signal);
  return signal;
}

function once(source, type, options = {}) {
  return new Promise((resolve, reject) => {
    const settle = (how, value) => {
      for (const remove of removers) remove();
      how(value);
    };
    const removers = subscribe(
      source, type, signalOf(options), (...args) => settle(resolve, args), (error) => settle(reject, error),
    );
  });
}

/** An async iterator over what `select` makes of each event's arguments. */
function iterate(source, type, options, select) {
  const signal = signalOf(options);
  const highWaterMark = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const lowWaterMark = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(highWaterMark, 'options.highWaterMark', 1);
  validateInteger(lowWaterMark, 'options.lowWaterMark', 1);
  const values = new Queue();
  const waiters = new Queue();
  let isPaused = false;
  let isDone = false;
  let failure;

  function receive(...args) {
    if (waiters.length > 0) return waiters.shift().resolve({ value: select(args), done: false });
    values.push(select(args));
    if (isPaused || values.length <= highWaterMark) return undefined;
    isPaused = true;
    return void source.pause();
  }

  function close() {
    isDone = true;
    for (const remove of removers.splice(0)) remove();
    while (waiters.length > 0) waiters.shift().resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }

  function fail(error) {
    if (waiters.length > 0) waiters.shift().reject(error);
    else failure = { error };
    close();
  }

  const removers = subscribe(source, type, signal, receive, fail);
  for (const closer of options.close ?? []) removers.push(listen(source, closer, close));

  return {
    next() {
      if (values.length > 0) {
        const value = values.shift();
        if (isPaused && values.length < lowWaterMark) {
          isPaused = false;
          if (!isDone) source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure !== undefined) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      return isDone ? close() : new Promise((resolve, reject) => waiters.push({ resolve, reject }));
    },
    return: close,
    throw(error) {
      if (!(error instanceof Error)) throw invalidArgType('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

function on(source, type, options = {}) {
  return iterate(source, type, options, (args) => args);
}

function getEventListeners(source, type) {
  if (typeof source?.listeners === 'function') return source.listeners(type);
  return requireEventTarget(source, 'emitter').listenersOf(source, type);
}

function listenerCount(source, type) {
  if (typeof source?.listenerCount === 'function') return source.listenerCount(type);
  return getEventListeners(source, type).length;
}

function getMaxListeners(source) {
  if (typeof source?.getMaxListeners === 'function') return source.getMaxListeners();
  return requireEventTarget(source, 'emitter').maxListenersOf(source);
}

function setMaxListeners(count = EventEmitter.defaultMaxListeners, ...sources) {
  validateNumber(count, 'setMaxListeners', 0);
  if (sources.length === 0) EventEmitter.defaultMaxListeners = count;
  for (const source of sources) {
    if (typeof source?.setMaxListeners === 'function') source.setMaxListeners(count);
    else requireEventTarget(source, 'eventTargets').setMaxListenersOf(source, count);
  }
}

function addAbortListener(signal, listener) {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  validateFunction(listener, 'listener');
  if (signal.aborted) Promise.resolve().then(() => listener());
  else signal.addEventListener('abort', listener, { once: true, [eventTargets().kUnstoppable]: true });
  return { __proto__: null, [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}

module.exports = {
  addAbortListener, getEventListeners, getMaxListeners, iterate, listenerCount, on, once, setMaxListeners,
};
