const { Channel, channel, findChannel } = require('internal/channel');
const { validateFunction } = require('internal/validate');

const EVENTS = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

class TracingChannel {
  constructor(nameOrChannels) {
    for (const event of EVENTS) {
      const value = typeof nameOrChannels === 'string' ? channel(`tracing:${nameOrChannels}:${event}`) : nameOrChannels?.[event];
      if (!(value instanceof Channel)) throw require('internal/errors').invalidArgType(`nameOrChannels.${event}`, 'Channel', value);
      Object.defineProperty(this, event, { value });
    }
  }

  get hasSubscribers() {
    return EVENTS.some((event) => this[event].hasSubscribers);
  }

  subscribe(handlers) {
    for (const event of EVENTS) if (handlers[event]) this[event].subscribe(handlers[event]);
  }

  unsubscribe(handlers) {
    return EVENTS.map((event) => !handlers[event] || this[event].unsubscribe(handlers[event])).every(Boolean);
  }

  #fail(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  /** Runs `action` between `start` and `end`. */
  #trace(context, action) {
    return this.start.runStores(context, () => {
      try {
        return action();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  traceSync(action, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, args);
    return this.#trace(context, () => (context.result = Reflect.apply(action, receiver, args)));
  }

  tracePromise(action, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, args);
    const conclude = () => [this.asyncStart, this.asyncEnd].forEach((event) => event.publish(context));
    return this.#trace(context, () => Promise.resolve(Reflect.apply(action, receiver, args)).then((result) => {
      context.result = result;
      conclude();
      return result;
    }, (error) => {
      this.#fail(context, error);
      conclude();
      throw error;
    }));
  }

  traceCallback(action, position = -1, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, args);
    const [tracing, callback] = [this, args.at(position)];
    validateFunction(callback, 'callback');
    function traced(...results) {
      if (results[0]) tracing.#fail(context, results[0]);
      else context.result = results[1];
      return tracing.asyncStart.runStores(context, () => {
        try {
          return Reflect.apply(callback, this, results);
        } finally {
          tracing.asyncEnd.publish(context);
        }
      });
    }
    return this.#trace(context, () => Reflect.apply(action, receiver, args.with(position, traced)));
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (name) => findChannel(name)?.hasSubscribers ?? false,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  tracingChannel: (nameOrChannels) => new TracingChannel(nameOrChannels),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
