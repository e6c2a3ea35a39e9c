// The methods of `performance`: marks, measures, and the entries that they make.

const { idleTime, performance } = binding('performance');
const { now } = binding('event_loop');
const { validateFunction, validateNumber, validateString } = require('internal/validate');

/** What each observer does with a new entry. */
const subscribers = new Set();
let entries = [];

class PerformanceEntry {
  constructor(name, entryType, startTime, duration, detail) {
    Object.assign(this, { name, entryType, startTime, duration, detail });
  }

  toJSON() {
    return { ...this };
  }
}

function copyOf(detail) {
  return detail === undefined || detail === null ? null : structuredClone(detail);
}

class PerformanceMark extends PerformanceEntry {
  constructor(name, options) {
    if (arguments.length === 0) throw require('internal/errors').missingArgs('name');
    const startTime = options?.startTime ?? now();
    validateNumber(startTime, 'startTime', 0);
    super(`${name}`, 'mark', startTime, 0, copyOf(options?.detail));
  }
}

class PerformanceMeasure extends PerformanceEntry {}

function publish(entry) {
  for (const subscriber of subscribers) subscriber(entry);
}

function record(entry) {
  entries.push(entry);
  publish(entry);
  return entry;
}

/** A time, or that of the latest mark of a name. */
function timeOf(point) {
  if (point === undefined || typeof point === 'number') return point;
  const mark = entries.findLast((entry) => entry.entryType === 'mark' && entry.name === `${point}`);
  if (mark !== undefined) return mark.startTime;
  throw new DOMException(`The "${point}" performance mark has not been set`, 'SyntaxError');
}

function measure(name, startOrOptions, endMark) {
  validateString(name, 'name');
  const options = typeof startOrOptions === 'object' ? startOrOptions ?? {} : { start: startOrOptions };
  const { duration } = options;
  let [start, end] = [timeOf(options.start), timeOf(options.end ?? endMark)];
  end ??= start !== undefined && duration !== undefined ? start + duration : now();
  start ??= duration !== undefined && options.end !== undefined ? end - duration : 0;
  return record(new PerformanceMeasure(name, 'measure', start, end - start, copyOf(options.detail)));
}

function matches(entry, name, type) {
  return (name === undefined || entry.name === `${name}`) && (type === undefined || entry.entryType === `${type}`);
}

/** The ways to search whatever `getAll(receiver)` gives. */
function searchMethods(getAll) {
  const search = (receiver, name, type) =>
    getAll(receiver).filter((entry) => matches(entry, name, type)).sort((left, right) => left.startTime - right.startTime);
  return {
    getEntries() {
      return search(this);
    },
    getEntriesByName(name, type) {
      return search(this, `${name}`, type);
    },
    getEntriesByType(type) {
      return search(this, undefined, `${type}`);
    },
  };
}

function clear(type, name) {
  entries = entries.filter((entry) => !matches(entry, name, type));
}

function eventLoopUtilization(first, second) {
  const [later, earlier] = second ? [first, second] : [{ idle: idleTime(), active: now() - idleTime() }, first];
  const [idle, active] = [later.idle - (earlier?.idle ?? 0), later.active - (earlier?.active ?? 0)];
  return { idle, active, utilization: active / (idle + active) };
}

function timerify(original, { histogram } = {}) {
  validateFunction(original, 'fn');
  function timed(...args) {
    const start = now();
    function finish() {
      const duration = now() - start;
      histogram?.record(Math.ceil(duration * 1e6) || 1);
      publish(new PerformanceEntry(original.name, 'function', start, duration, args));
    }
    const result = new.target ? Reflect.construct(original, args) : Reflect.apply(original, this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timed, { name: { value: `timerified ${original.name}` }, length: { value: original.length } });
}

module.exports = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  ...searchMethods(() => entries),
  clearMarks: (name) => clear('mark', name),
  clearMeasures: (name) => clear('measure', name),
  eventLoopUtilization,
  mark: (...args) => record(new PerformanceMark(...args)),
  measure,
  publish,
  searchMethods,
  subscribers,
  timerify,
  toJSON: () => ({ timeOrigin: performance.timeOrigin, eventLoopUtilization: eventLoopUtilization() }),
};
