// The class `Console`.

const { formatAll } = require('internal/format');

/** The key of an option that replaces the streams: `{ write(isError, text), hasColors(isError), stream() }`. */
const kDevice = Symbol('device');

function inspect(value, options) {
  return require('internal/inspect').inspect(value, options);
}

function warn(message) {
  require('process').emitWarning(message);
}

function showDuration(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(3)}s`;
  const clock = new Date(Math.round(milliseconds % 3_600_000)).toISOString().slice(14, -1);
  const hours = Math.floor(milliseconds / 3_600_000);
  return hours > 0 ? `${hours}:${clock} (h:mm:ss.mmm)` : `${clock.replace(/^0/, '')} (m:ss.mmm)`;
}

class Console {
  #device;
  #inspectOptions;
  #step;
  #indentation = '';
  #counts = new Map();
  #timers = new Map();

  /** `new Console(options)` or `new Console(stdout[, stderr[, ignoreErrors]])` */
  constructor(first, stderr, ignoreErrors) {
    const options = !first || typeof first.write === 'function' ? { stdout: first, stderr, ignoreErrors } : first;
    this.#device = options[kDevice] ?? require('internal/console/streams').deviceOf(options);
    this.#inspectOptions = options.inspectOptions;
    this.#step = ' '.repeat(options.groupIndentation ?? 2);
    // The methods work without a receiver.
    for (const name of Object.getOwnPropertyNames(Console.prototype)) {
      if (name !== 'constructor') this[name] = Object.defineProperty(this[name].bind(this), 'name', { value: name });
    }
  }

  #options(isError) {
    const options = this.#inspectOptions;
    return options?.colors === undefined && this.#device.hasColors(isError) ? { ...options, colors: true } : options;
  }

  #write(isError, text) {
    const margin = this.#indentation;
    this.#device.write(isError, `${margin}${margin === '' ? text : text.replaceAll('\n', `\n${margin}`)}\n`);
  }

  #print(isError, values) {
    const isBare = values.length === 1 && typeof values[0] === 'string';
    this.#write(isError, isBare ? values[0] : formatAll(values, this.#options(isError)));
  }

  #report(method, label, values) {
    if (!this.#timers.has(label)) return warn(`No such label '${label}' for console.${method}()`);
    return this.log('%s: %s', label, showDuration(binding('event_loop').now() - this.#timers.get(label)), ...values);
  }

  log(...values) {
    this.#print(false, values);
  }

  info(...values) {
    this.#print(false, values);
  }

  debug(...values) {
    this.#print(false, values);
  }

  dirxml(...values) {
    this.#print(false, values);
  }

  warn(...values) {
    this.#print(true, values);
  }

  error(...values) {
    this.#print(true, values);
  }

  dir(value, options) {
    this.#write(false, inspect(value, { customInspect: false, ...this.#options(false), ...options }));
  }

  trace(...values) {
    const holder = { name: 'Trace', message: formatAll(values, this.#options(true)) };
    Error.captureStackTrace(holder, Console.prototype.trace);
    this.error(holder.stack);
  }

  assert(condition, ...values) {
    if (condition) return;
    if (typeof values[0] === 'string') this.warn(`Assertion failed: ${values[0]}`, ...values.slice(1));
    else this.warn('Assertion failed', ...values);
  }

  clear() {
    const isTerminal = this.#device.stream().isTTY && require('process').env.TERM !== 'dumb';
    if (isTerminal) this.#device.write(false, '\x1b[1;1H\x1b[0J');
  }

  count(label = 'default') {
    const [name, counts] = [`${label}`, this.#counts];
    this.log(`${name}: ${counts.set(name, (counts.get(name) ?? 0) + 1).get(name)}`);
  }

  countReset(label = 'default') {
    if (!this.#counts.delete(`${label}`)) warn(`Count for '${label}' does not exist`);
  }

  group(...values) {
    if (values.length > 0) this.log(...values);
    this.#indentation += this.#step;
  }

  groupCollapsed(...values) {
    Console.prototype.group.apply(this, values);
  }

  groupEnd() {
    this.#indentation = this.#indentation.slice(this.#step.length);
  }

  time(label = 'default') {
    if (this.#timers.has(`${label}`)) warn(`Label '${label}' already exists for console.time()`);
    else this.#timers.set(`${label}`, binding('event_loop').now());
  }

  timeLog(label = 'default', ...values) {
    this.#report('timeLog', `${label}`, values);
  }

  timeEnd(label = 'default') {
    this.#report('timeEnd', `${label}`, []);
    this.#timers.delete(`${label}`);
  }

  table(data, columns) {
    if (columns !== undefined) require('internal/validate').validateArray(columns, 'properties');
    if (typeof data !== 'object' || data === null) this.log(data);
    else this.log(require('internal/console/table').showTable(data, columns, this.#options(false)));
  }
}

module.exports = { Console, kDevice };
