const { defineConstants, defineInterface, requireArguments, toDictionary } = require('internal/web/idl');

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

/** What the dispatch of an event changes, or undefined for anything but an event. */
let stateOf;

class Event {
  #type;
  #bubbles;
  #cancelable;
  #composed;
  #timeStamp = binding('event_loop').now();
  #state = {
    target: null,
    isDispatching: false,
    isInPassiveListener: false,
    isCanceled: false,
    isStopped: false,
    isStoppedAtOnce: false,
    isTrusted: false,
  };

  static {
    stateOf = (value) => (typeof value === 'object' && value !== null && #state in value ? value.#state : undefined);
  }

  constructor(type, options = undefined) {
    requireArguments(arguments.length, 'type');
    const { bubbles, cancelable, composed } = toDictionary(options, 'options');
    this.#type = `${type}`;
    this.#bubbles = Boolean(bubbles);
    this.#cancelable = Boolean(cancelable);
    this.#composed = Boolean(composed);
  }

  get type() { return this.#type; }
  get bubbles() { return this.#bubbles; }
  get cancelable() { return this.#cancelable; }
  get composed() { return this.#composed; }
  get timeStamp() { return this.#timeStamp; }
  get isTrusted() { return this.#state.isTrusted; }
  get target() { return this.#state.target; }
  get srcElement() { return this.#state.target; }
  get currentTarget() { return this.#state.isDispatching ? this.#state.target : null; }
  get eventPhase() { return this.#state.isDispatching ? PHASES.AT_TARGET : PHASES.NONE; }
  get defaultPrevented() { return this.#state.isCanceled; }
  get returnValue() { return !this.#state.isCanceled; }
  get cancelBubble() { return this.#state.isStopped; }

  set cancelBubble(value) {
    if (value) this.#state.isStopped = true;
  }

  composedPath() {
    return this.#state.isDispatching ? [this.#state.target] : [];
  }

  preventDefault() {
    if (this.#cancelable && !this.#state.isInPassiveListener) this.#state.isCanceled = true;
  }

  stopPropagation() {
    this.#state.isStopped = true;
  }

  stopImmediatePropagation() {
    this.#state.isStopped = this.#state.isStoppedAtOnce = true;
  }

  initEvent(type, bubbles = false, cancelable = false) {
    requireArguments(arguments.length, 'type');
    if (!this.#state.isDispatching) [this.#type, this.#bubbles, this.#cancelable] = [`${type}`, Boolean(bubbles), Boolean(cancelable)];
  }
}
defineInterface(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);
defineConstants(Event, PHASES);

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    requireArguments(arguments.length, 'type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() { return this.#detail; }
}
defineInterface(CustomEvent);

module.exports = { CustomEvent, Event, stateOf };
