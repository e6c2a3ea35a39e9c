const { validateObject } = require('internal/validate');

class AssertionError extends Error {
  constructor(options) {
    validateObject(options, 'options');
    const { actual, expected, operator, message, stackStartFn } = options;
    const custom = message === undefined || message === null ? undefined : String(message);
    super(require('internal/assert/message').messageFor(actual, expected, operator, custom));
    Object.defineProperty(this, 'name', { value: 'AssertionError [ERR_ASSERTION]', writable: true, configurable: true });
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    void this.stack; // The first read fixes the text.
    Object.assign(this, { name: 'AssertionError', generatedMessage: !message, code: 'ERR_ASSERTION', actual, expected, operator, diff: 'simple' });
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message shows the values already. */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    return inspect(this, { ...options, customInspect: false, depth: 0 });
  }
}

/**
 * The error for a failure. `custom` is what the script has passed: an error, a function that makes
 * a message, or a format and its values. Without it the message is `fallback`, or made from the values.
 */
function failure(details, custom, fallback) {
  let [message] = custom;
  if (message instanceof Error) return message;
  if (typeof message === 'function') message = message(details.actual, details.expected);
  else if (typeof message === 'string') message = require('internal/format').formatAll(custom);
  const error = new AssertionError({ ...details, message: message ?? fallback });
  return Object.assign(error, { generatedMessage: message === undefined || message === null });
}

module.exports = { AssertionError, failure };
