// The program's ways to handle an exception that nothing caught.

const process = require('process');

let capture = null;

function setUncaughtExceptionCaptureCallback(callback) {
  if (callback !== null) {
    const { codedError, invalidArgType } = require('internal/errors');
    if (typeof callback !== 'function') throw invalidArgType('fn', ['Function', 'null'], callback);
    if (capture !== null) {
      throw codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', 'A capture callback is already set');
    }
  }
  capture = callback;
}

function hasUncaughtExceptionCaptureCallback() {
  return capture !== null;
}

/** Listeners expect an error, which the reason of a rejection need not be. */
function asError(reason) {
  if (typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack')) return reason;
  const shown = typeof reason === 'string' ? reason : require('util').inspect(reason);
  const error = new Error(`A promise was rejected with the reason "${shown}", and nothing handled that.`);
  return Object.assign(error, { code: 'ERR_UNHANDLED_REJECTION', name: 'UnhandledPromiseRejection' });
}

/** Tells whether the program has handled the exception. */
function offer(exception, isRejection) {
  const listeners = process.listenerCount('uncaughtException') + process.listenerCount('uncaughtExceptionMonitor');
  if (listeners === 0 && capture === null) return false;
  const [error, origin] = isRejection ? [asError(exception), 'unhandledRejection'] : [exception, 'uncaughtException'];
  process.emit('uncaughtExceptionMonitor', error, origin);
  if (capture === null) return process.emit('uncaughtException', error, origin);
  capture(error);
  return true;
}

module.exports = { hasUncaughtExceptionCaptureCallback, offer, setUncaughtExceptionCaptureCallback };
