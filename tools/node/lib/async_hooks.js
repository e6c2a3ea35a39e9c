// The async context is a map from each storage to its store. It is replaced, never changed, so a
// promise, a timer or a socket's callback keeps one by holding it.

const { getContext, setContext } = binding('event_loop');
const { validateFunction, validateObject, validateString } = require('internal/validate');

function runIn(context, callback, receiver, args) {
  const present = getContext();
  setContext(context);
  try {
    return Reflect.apply(callback, receiver, args);
  } finally {
    setContext(present);
  }
}

class AsyncLocalStorage {
  #defaultValue;
  #name;

  constructor(options = {}) {
    validateObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    const context = getContext();
    return (callback, ...args) => runIn(context, callback, undefined, args);
  }

  get name() { return this.#name; }

  getStore() {
    const context = getContext();
    return context?.has(this) ? context.get(this) : this.#defaultValue;
  }

  run(store, callback, ...args) {
    return runIn(new Map(getContext()).set(this, store), callback, null, args);
  }

  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  enterWith(store) {
    setContext(new Map(getContext()).set(this, store));
  }

  withScope(store) {
    const previous = this.getStore();
    let isOpen = true;
    const dispose = () => {
      if (isOpen) this.enterWith(previous);
      isOpen = false;
    };
    this.enterWith(store);
    return { dispose, [Symbol.dispose]: dispose };
  }

  disable() {
    const context = new Map(getContext());
    context.delete(this);
    setContext(context.size > 0 ? context : undefined);
  }
}

/** Only an `AsyncResource` has an id of its own. All else runs under the first. */
const TOP_LEVEL_ID = 1;
const topLevelResource = {};
let lastId = TOP_LEVEL_ID;
let running;

class AsyncResource {
  #context = getContext();
  #id = ++lastId;
  #triggerId;

  constructor(type, options = undefined) {
    validateString(type, 'type');
    this.#triggerId = (typeof options === 'number' ? options : options?.triggerAsyncId) ?? executionAsyncId();
  }

  static bind(callback, type, receiver) {
    validateFunction(callback, 'fn');
    return new AsyncResource(type || callback.name || 'bound-anonymous-fn').bind(callback, receiver);
  }

  runInAsyncScope(callback, receiver, ...args) {
    const outer = running;
    running = this;
    try {
      return runIn(this.#context, callback, receiver, args);
    } finally {
      running = outer;
    }
  }

  bind(callback, receiver) {
    validateFunction(callback, 'fn');
    const resource = this;
    function bound(...args) {
      return resource.runInAsyncScope(callback, receiver === undefined ? this : receiver, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: callback.length });
  }

  asyncId() { return this.#id; }
  triggerAsyncId() { return this.#triggerId; }
  emitDestroy() { return this; }
}

function executionAsyncId() {
  return running?.asyncId() ?? TOP_LEVEL_ID;
}

/** A hook can be made, as packages do when they load, but not enabled. */
function createHook() {
  return {
    enable() {
      throw require('internal/errors').unsupported('async hooks. Use AsyncLocalStorage');
    },
    disable() {
      return this;
    },
  };
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId,
  executionAsyncResource: () => running ?? topLevelResource,
  triggerAsyncId: () => running?.triggerAsyncId() ?? 0,
};
