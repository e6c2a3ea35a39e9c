// `MessageChannel`. Both ports are in one thread, so one that only listens keeps no program alive.

const { Event } = require('internal/web/event');
const { EventTarget, kListenersChanged } = require('internal/web/event_target');
const { defineInterface, kInternal, requireArguments, requireInternal } = require('internal/web/idl');
const { structuredClone } = require('internal/web/structured_clone');
const { Queue } = require('internal/queue');

class MessageEvent extends Event {
  #fields;

  constructor(type, options = undefined) {
    requireArguments(arguments.length, 'type');
    super(type, options);
    const { data = null, origin = '', lastEventId = '', source = null, ports = [] } = options ?? {};
    this.#fields = { data, origin: `${origin}`, lastEventId: `${lastEventId}`, source, ports: Object.freeze([...ports]) };
  }

  static {
    for (const name of ['data', 'origin', 'lastEventId', 'source', 'ports']) {
      Object.defineProperty(this.prototype, name, { configurable: true, get() { return this.#fields[name]; } });
    }
  }
}
defineInterface(MessageEvent);

let entangle, receiveMessageOnPort;

class MessagePort extends EventTarget {
  #peer = null;
  #inbox = new Queue();
  #isStarted = false;
  #isScheduled = false;
  #isClosing = false;
  #handler = null;
  /** The listener that stands for each function that was given to `on`, by the type of the event. */
  #adapters = new Map();

  static {
    entangle = (first, second) => ([first.#peer, second.#peer] = [second, first]);
    receiveMessageOnPort = (port) => (port.#inbox.length > 0 ? { message: port.#inbox.shift() } : undefined);
  }

  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  #schedule() {
    if (this.#isScheduled || !(this.#isClosing || (this.#isStarted && this.#inbox.length > 0))) return;
    this.#isScheduled = true;
    require('timers').setImmediate(() => this.#deliver());
  }

  #deliver() {
    this.#isScheduled = false;
    if (this.#isStarted && this.#inbox.length > 0) {
      this.dispatchEvent(new MessageEvent('message', { data: this.#inbox.shift() }));
      this.#schedule();
    } else if (this.#isClosing) {
      this.#isClosing = false;
      this.#inbox.clear();
      this.dispatchEvent(new Event('close'));
    }
  }

  postMessage(value, transfer = undefined) {
    const data = structuredClone(value, transfer?.[Symbol.iterator] ? { transfer } : transfer);
    this.#peer?.#inbox.push(data);
    this.#peer?.#schedule();
  }

  start() {
    this.#isStarted = true;
    this.#schedule();
  }

  close() {
    for (const port of this.#peer === null ? [] : [this, this.#peer]) {
      port.#peer = null;
      port.#isClosing = true;
      port.#schedule();
    }
  }

  [kListenersChanged](type, count) {
    if (type === 'message' && count > 0) this.start();
  }

  get onmessage() { return this.#handler; }

  set onmessage(handler) {
    this.removeEventListener('message', this.#handler);
    this.addEventListener('message', (this.#handler = typeof handler === 'function' ? handler : null));
  }

  #adapterOf(type, listener) {
    return this.#adapters.getOrInsertComputed(type, () => new WeakMap()).getOrInsert(listener, (event) => listener.call(this, event.data));
  }

  on(type, listener) { return this.addEventListener(type, this.#adapterOf(type, listener)), this; }
  once(type, listener) { return this.addEventListener(type, this.#adapterOf(type, listener), { once: true }), this; }
  off(type, listener) { return this.removeEventListener(type, this.#adapterOf(type, listener)), this; }
  removeListener(type, listener) { return this.off(type, listener); }
  hasRef() { return false; }
  ref() {}
  unref() {}
}
defineInterface(MessagePort, []);

class MessageChannel {
  port1 = new MessagePort(kInternal);
  port2 = new MessagePort(kInternal);

  constructor() {
    entangle(this.port1, this.port2);
  }
}

module.exports = { MessageChannel, MessageEvent, MessagePort, receiveMessageOnPort };
