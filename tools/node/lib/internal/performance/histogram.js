// The histograms of `node:perf_hooks`. A value is counted with three significant digits or more, so
// a histogram's size is bounded however many it is given.

const { now } = binding('event_loop');
const { validateInteger, validateNumber } = require('internal/validate');

const SIGNIFICANT_BITS = 11;
/** What Node gives as the least of no values. */
const NO_MINIMUM = 2 ** 63;

class Histogram {
  /** The number of values that round down to each key. */
  #counts = new Map();
  #lastDelta;
  count = 0;
  min = NO_MINIMUM;
  max = 0;
  exceeds = 0;

  record(value) {
    validateInteger((value = typeof value === 'bigint' ? Number(value) : value), 'val', 1);
    const step = 2 ** Math.max(0, Math.floor(Math.log2(value)) + 1 - SIGNIFICANT_BITS);
    this.#count(value - (value % step), 1, value, value);
  }

  #count(key, count, least, most) {
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + count);
    this.count += count;
    this.min = Math.min(this.min, least);
    this.max = Math.max(this.max, most);
  }

  recordDelta() {
    const time = now();
    if (this.#lastDelta !== undefined) this.record(Math.ceil((time - this.#lastDelta) * 1e6) || 1);
    this.#lastDelta = time;
  }

  add(other) {
    for (const [key, count] of [...other.#counts]) this.#count(key, count, other.min, other.max);
  }

  reset() {
    this.#counts.clear();
    this.#lastDelta = undefined;
    Object.assign(this, { count: 0, min: NO_MINIMUM, max: 0 });
  }

  #average(measure) {
    return [...this.#counts].reduce((sum, [key, count]) => sum + measure(key) * count, 0) / this.count;
  }

  get mean() {
    return this.#average((value) => value);
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#average((value) => (value - mean) ** 2));
  }

  percentile(percent) {
    validateNumber(percent, 'percentile', Number.MIN_VALUE, 100);
    let rest = Math.max(1, Math.round((percent / 100) * this.count));
    if (rest >= this.count) return this.max;
    const keys = [...this.#counts.keys()].sort((left, right) => left - right);
    return Math.max(this.min, keys.find((key) => (rest -= this.#counts.get(key)) <= 0));
  }

  get percentiles() {
    const all = new Map([[0, this.count > 0 ? this.min : 0]]);
    for (let share = 0.5; share * this.count >= 1; share /= 2) all.set(100 - 100 * share, this.percentile(100 - 100 * share));
    return all.set(100, this.max);
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(this.percentiles) };
  }
}

/** Records, in nanoseconds, the time between the turns of a timer. */
function monitorEventLoopDelay({ resolution = 10 } = {}) {
  validateInteger(resolution, 'options.resolution', 1);
  const histogram = new Histogram();
  let timer;
  function enable() {
    if (timer !== undefined) return false;
    let last = now();
    timer = require('timers').setInterval(() => histogram.record(Math.ceil((-last + (last = now())) * 1e6)), resolution).unref();
    return true;
  }
  function disable() {
    const wasEnabled = timer?.close() !== undefined;
    timer = undefined;
    return wasEnabled;
  }
  return Object.defineProperties(histogram, { enable: { value: enable }, disable: { value: disable }, [Symbol.dispose]: { value: disable } });
}

module.exports = { createHistogram: () => new Histogram(), monitorEventLoopDelay };
