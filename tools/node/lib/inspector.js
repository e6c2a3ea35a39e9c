const EventEmitter = require('events');
const process = require('process');
const { codedError } = require('internal/errors');
const { validateFunction, validateInteger, validateObject, validateString } = require('internal/validate');

const inspector = binding('inspector');
const { parse, stringify } = JSON;

const CONSOLE_METHODS = [
  'assert', 'clear', 'debug', 'dir', 'dirxml', 'error', 'group', 'groupCollapsed', 'groupEnd', 'info', 'log',
  'table', 'trace', 'warn',
];

function failure(code, message) {
  return codedError(Error, `ERR_INSPECTOR_${code}`, message, failure);
}

class Session extends EventEmitter {
  #connection = null;
  #lastRequest = 0;
  #callbacks = new Map();

  connect() {
    if (this.#connection !== null) throw failure('ALREADY_CONNECTED', 'The inspector session is already connected');
    this.#connection = inspector.connect((text) => this.#receive(parse(text)));
  }

  connectToMainThread() {
    throw failure('NOT_WORKER', 'Current thread is not a worker');
  }

  post(method, params, callback) {
    validateString(method, 'method');
    if (typeof params === 'function' && !callback) [params, callback] = [undefined, params];
    if (params) validateObject(params, 'params');
    if (callback) validateFunction(callback, 'callback');
    if (this.#connection === null) throw failure('NOT_CONNECTED', 'Session is not connected');
    const id = ++this.#lastRequest;
    const request = stringify({ id, method, params: params || undefined });
    if (callback) this.#callbacks.set(id, callback);
    inspector.dispatch(this.#connection, request);
  }

  disconnect() {
    if (this.#connection === null) return;
    inspector.disconnect(this.#connection);
    this.#connection = null;
    for (const callback of this.#callbacks.values()) process.nextTick(callback, failure('CLOSED', 'Session was closed'));
    this.#callbacks.clear();
  }

  /** The inspector may be in the middle of any script, so a listener's exception is only a warning. */
  #receive(message) {
    const { id, error, result } = message;
    try {
      if (id === undefined) {
        if (message.method === undefined) throw failure('COMMAND', `Inspector error ${error.code}: ${error.message}`);
        this.emit(message.method, message);
        this.emit('inspectorNotification', message);
        return;
      }
      const callback = this.#callbacks.get(id);
      this.#callbacks.delete(id);
      if (error) callback?.(failure('COMMAND', `Inspector error ${error.code}: ${error.message}`));
      else callback?.(null, result);
    } catch (thrown) {
      process.emitWarning(thrown instanceof Error ? thrown : String(thrown));
    }
  }
}

function open(port, host, wait) {
  if (inspector.url() !== undefined) {
    throw failure(
      'ALREADY_ACTIVATED',
      'Inspector is already activated. Close it with inspector.close() before activating it again.',
    );
  }
  if (port != null) validateInteger(port, 'port', 0, 65535);
  if (host != null) validateString(host, 'host');
  inspector.open(port, host);
  if (wait) inspector.waitForDebugger();
  return { __proto__: null, [Symbol.dispose]: inspector.close };
}

function waitForDebugger() {
  if (inspector.url() === undefined) throw failure('NOT_ACTIVE', 'Inspector is not active');
  inspector.waitForDebugger();
}

module.exports = {
  open,
  close: inspector.close,
  url: inspector.url,
  waitForDebugger,
  console: Object.fromEntries(CONSOLE_METHODS.map((method) => [method, inspector.report.bind(undefined, method)])),
  Session,
};
