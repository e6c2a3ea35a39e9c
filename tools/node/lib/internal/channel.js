// The named channels of `diagnostics_channel`.

const { validateFunction } = require('internal/validate');

/** A weak reference to each channel, by its name. */
const channels = new Map();
/** The channels that must last because they have subscribers or stores. */
const active = new Set();
const registry = new FinalizationRegistry((name) => channels.get(name)?.deref() ?? channels.delete(name));

/** A subscriber's failure is an uncaught exception, and not the publisher's. */
function report(error) {
  require('process').nextTick(() => {
    throw error;
  });
}

class Channel {
  /** The array is replaced, never changed. */
  #subscribers = [];
  /** The transform of each bound store. */
  #stores = new Map();
  #hasSubscribers = false;

  constructor(name) {
    this.name = name;
    channels.set(name, new WeakRef(this));
    registry.register(this, name);
  }

  #review() {
    this.#hasSubscribers = this.#subscribers.length > 0 || this.#stores.size > 0;
    active[this.#hasSubscribers ? 'add' : 'delete'](this);
  }

  get hasSubscribers() {
    return this.#hasSubscribers;
  }

  subscribe(subscriber) {
    validateFunction(subscriber, 'subscription');
    this.#subscribers = [...this.#subscribers, subscriber];
    this.#review();
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#review();
    return index >= 0;
  }

  bindStore(store, transform = (message) => message) {
    this.#stores.set(store, transform);
    this.#review();
  }

  unbindStore(store) {
    const wasBound = this.#stores.delete(store);
    this.#review();
    return wasBound;
  }

  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        report(error);
      }
    }
  }

  runStores(message, callback, receiver, ...args) {
    let run = () => {
      this.publish(message);
      return Reflect.apply(callback, receiver, args);
    };
    for (const [store, transform] of this.#stores) {
      try {
        run = store.run.bind(store, transform(message), run);
      } catch (error) {
        report(error);
      }
    }
    return run();
  }
}

function findChannel(name) {
  return channels.get(name)?.deref();
}

function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') throw require('internal/errors').invalidArgType('channel', ['string', 'symbol'], name);
  return findChannel(name) ?? new Channel(name);
}

module.exports = { Channel, channel, findChannel };
