// `PerformanceObserver`

const { observePauses, takePauses } = binding('performance');
const { setImmediate } = require('timers');
const { PerformanceEntry, getEntriesByType, publish, searchMethods, subscribers } = require('internal/performance/timeline');
const { validateArray, validateFunction, validateObject } = require('internal/validate');

const observersOfPauses = new Set();

/** The host calls this, at any point of a script, when there are pauses to take. */
function notePauses() {
  setImmediate(() => {
    for (const { startTime, duration, kind, flags } of takePauses()) {
      publish(new PerformanceEntry('gc', 'gc', startTime, duration, { kind, flags }));
    }
  }).unref();
}

class PerformanceObserverEntryList {
  #entries;

  constructor(entries) {
    this.#entries = entries;
  }

  static {
    Object.assign(this.prototype, searchMethods((list) => list.#entries));
  }
}

class PerformanceObserver {
  static supportedEntryTypes = Object.freeze(['function', 'gc', 'mark', 'measure']);
  #callback;
  #types = new Set();
  #waiting = [];

  #receive = (entry) => {
    if (!this.#types.has(entry.entryType) || this.#waiting.push(entry) > 1) return;
    setImmediate(() => {
      if (this.#waiting.length > 0) this.#callback(new PerformanceObserverEntryList(this.takeRecords()), this);
    });
  };

  constructor(callback) {
    validateFunction(callback, 'callback');
    this.#callback = callback;
  }

  observe(options = {}) {
    validateObject(options, 'options');
    const { buffered, entryTypes, type } = options;
    if (type === undefined) validateArray(entryTypes, 'options.entryTypes');
    this.#setTypes(type === undefined ? entryTypes : [...this.#types, type]);
    subscribers.add(this.#receive);
    if (buffered && type !== undefined) getEntriesByType(type).forEach(this.#receive);
  }

  disconnect() {
    this.#setTypes([]);
    subscribers.delete(this.#receive);
    this.#waiting = [];
  }

  takeRecords() {
    return this.#waiting.splice(0);
  }

  #setTypes(types) {
    this.#types = new Set(types);
    observersOfPauses[this.#types.has('gc') ? 'add' : 'delete'](this);
    observePauses(observersOfPauses.size > 0);
  }
}

module.exports = { PerformanceObserver, PerformanceObserverEntryList, notePauses };
