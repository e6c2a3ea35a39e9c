// `_events` maps a name to its one listener, or to an array of them; packages read it directly.
// An array only ever grows in place, so `emit` needs no copy to be safe from its own listeners.

const { validateBoolean, validateFunction, validateNumber } = require('internal/validate');

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const kCapture = Symbol('kCapture');

let defaultMaxListeners = 10;

function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

EventEmitter.init = function init(options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    this._events = Object.create(null);
    this._eventsCount = 0;
  }
  this._maxListeners ||= undefined;
  if (options?.captureRejections) {
    validateBoolean(options.captureRejections, 'options.captureRejections');
    this[kCapture] = true;
  }
};

function inspect(value, options) {
  return require('internal/inspect').inspect(value, options);
}

function unhandledError(value) {
  if (value instanceof Error) return value;
  const { codedError } = require('internal/errors');
  const error = codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${inspect(value)})`);
  error.context = value;
  return error;
}

function forwardRejection(emitter, result, type, args) {
  if (typeof result.then !== 'function') return;
  result.then(undefined, (reason) => require('process').nextTick(() => {
    if (typeof emitter[captureRejectionSymbol] === 'function') {
      emitter[captureRejectionSymbol](reason, type, ...args);
      return;
    }
    emitter[kCapture] = false; // An error listener that rejects must not be called again.
    try {
      emitter.emit('error', reason);
    } finally {
      emitter[kCapture] = true;
    }
  }));
}

function warnOfLeak(emitter, type, count, limit) {
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspect(emitter, { depth: -1 })}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`,
  );
  require('process').emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning', emitter, type, count }));
}

function add(emitter, type, listener, isFirst) {
  validateFunction(listener, 'listener');
  if (emitter._events === undefined) {
    emitter._events = Object.create(null);
    emitter._eventsCount = 0;
  } else if (emitter._events.newListener !== undefined) {
    emitter.emit('newListener', type, listener.listener ?? listener);
  }
  const events = emitter._events;
  let list = events[type];
  if (list === undefined) {
    events[type] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof list === 'function') list = events[type] = isFirst ? [listener, list] : [list, listener];
  else if (isFirst) list = replaceList(events, type, [listener, ...list]);
  else list.push(listener);
  const limit = emitter._maxListeners ?? defaultMaxListeners;
  if (limit > 0 && list.length > limit && !list.warned) {
    list.warned = true;
    warnOfLeak(emitter, type, list.length, limit);
  }
  return emitter;
}

function replaceList(events, type, list) {
  if (events[type].warned) list.warned = true;
  return (events[type] = list);
}

function forget(emitter, type) {
  if (--emitter._eventsCount === 0) emitter._events = Object.create(null);
  else delete emitter._events[type];
}

function onlyOnce(emitter, type, listener) {
  validateFunction(listener, 'listener');
  let hasFired = false;
  function onceWrapper(...args) {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(type, onceWrapper);
    return listener.apply(emitter, args);
  }
  onceWrapper.listener = listener;
  return onceWrapper;
}

function registered(emitter, type) {
  const list = emitter._events?.[type];
  if (list === undefined) return [];
  return typeof list === 'function' ? [list] : [...list];
}

const { prototype } = EventEmitter;
prototype._events = undefined;
prototype._eventsCount = 0;
prototype._maxListeners = undefined;
Object.defineProperty(prototype, kCapture, { value: false, writable: true });

Object.assign(prototype, {
  setMaxListeners(count) {
    validateNumber(count, 'setMaxListeners', 0);
    this._maxListeners = count;
    return this;
  },

  getMaxListeners() {
    return this._maxListeners ?? defaultMaxListeners;
  },

  emit(type, ...args) {
    const events = this._events;
    if (type === 'error') {
      if (events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (events?.error === undefined) throw unhandledError(args[0]);
    }
    const list = events?.[type];
    if (list === undefined) return false;
    const isSingle = typeof list === 'function';
    for (let index = 0, count = isSingle ? 1 : list.length; index < count; index++) {
      const result = (isSingle ? list : list[index]).apply(this, args);
      if (result !== undefined && result !== null && this[kCapture]) forwardRejection(this, result, type, args);
    }
    return true;
  },

  addListener(type, listener) {
    return add(this, type, listener, false);
  },

  prependListener(type, listener) {
    return add(this, type, listener, true);
  },

  once(type, listener) {
    this.on(type, onlyOnce(this, type, listener));
    return this;
  },

  prependOnceListener(type, listener) {
    this.prependListener(type, onlyOnce(this, type, listener));
    return this;
  },

  removeListener(type, listener) {
    validateFunction(listener, 'listener');
    const events = this._events;
    const list = events?.[type];
    if (list === undefined) return this;
    if (typeof list === 'function') {
      if (list !== listener && list.listener !== listener) return this;
      forget(this, type);
    } else {
      let index = list.length - 1;
      while (index >= 0 && list[index] !== listener && list[index].listener !== listener) index--;
      if (index < 0) return this;
      if (list.length === 2) events[type] = list[1 - index];
      else replaceList(events, type, list.toSpliced(index, 1));
    }
    if (events.removeListener !== undefined) this.emit('removeListener', type, listener.listener ?? listener);
    return this;
  },

  removeAllListeners(type) {
    const events = this._events;
    if (events === undefined) return this;
    if (arguments.length === 0) {
      if (events.removeListener !== undefined) {
        for (const name of Reflect.ownKeys(events)) if (name !== 'removeListener') this.removeAllListeners(name);
        this.removeAllListeners('removeListener');
      }
      this._events = Object.create(null);
      this._eventsCount = 0;
    } else if (events.removeListener !== undefined) {
      for (const listener of registered(this, type).reverse()) this.removeListener(type, listener);
    } else if (events[type] !== undefined) {
      forget(this, type);
    }
    return this;
  },

  listeners(type) {
    return registered(this, type).map((listener) => listener.listener ?? listener);
  },

  rawListeners(type) {
    return registered(this, type);
  },

  listenerCount(type, listener) {
    if (listener !== undefined && listener !== null) {
      return registered(this, type).filter((other) => other === listener || other.listener === listener).length;
    }
    const list = this._events?.[type];
    if (list === undefined) return 0;
    return typeof list === 'function' ? 1 : list.length;
  },

  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
});
prototype.on = prototype.addListener;
prototype.off = prototype.removeListener;

const { defineLazy, forwardLazily } = require('internal/lazy');

Object.assign(EventEmitter, { EventEmitter, usingDomains: false, captureRejectionSymbol, errorMonitor });
forwardLazily(EventEmitter, 'internal/events/helpers', [
  'addAbortListener', 'getEventListeners', 'getMaxListeners', 'listenerCount', 'on', 'once', 'setMaxListeners',
]);
defineLazy(EventEmitter, 'internal/events/async_resource', ['EventEmitterAsyncResource']);
Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => prototype[kCapture],
    set(value) {
      validateBoolean(value, 'EventEmitter.captureRejections');
      prototype[kCapture] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(value) {
      validateNumber(value, 'defaultMaxListeners', 0);
      defaultMaxListeners = value;
    },
  },
});

module.exports = EventEmitter;
