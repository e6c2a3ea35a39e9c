// `process.emitWarning`

const process = require('process');
const { validateString } = require('internal/validate');

function toWarning(message, { type, code, ctor, detail }) {
  if (message instanceof Error) return message;
  if (typeof message !== 'string') throw require('internal/errors').invalidArgType('warning', ['Error', 'string'], message);
  if (type !== undefined) validateString(type, 'type');
  if (code !== undefined) validateString(code, 'code');
  const warning = new Error(message);
  warning.name = type || 'Warning';
  if (code !== undefined) warning.code = code;
  if (typeof detail === 'string') warning.detail = detail;
  Error.captureStackTrace(warning, ctor ?? emitWarning);
  return warning;
}

function print(warning) {
  const isTraced = process.traceProcessWarnings || (process.traceDeprecation && warning.name === 'DeprecationWarning');
  const code = warning.code ? `[${warning.code}] ` : '';
  const detail = typeof warning.detail === 'string' ? `\n${warning.detail}` : '';
  require('console').error('%s', `(caroni:${process.pid}) ${code}${isTraced ? warning.stack : warning}${detail}`);
}

function deliver(warning) {
  if (warning.name === 'DeprecationWarning' && process.throwDeprecation) throw warning;
  if (!process.noProcessWarnings && process.env.NODE_NO_WARNINGS !== '1') print(warning);
  process.emit('warning', warning);
}

/** `emitWarning(warning[, options])` or `emitWarning(warning[, type[, code]][, ctor])` */
function emitWarning(message, ...rest) {
  const ctor = typeof rest.at(-1) === 'function' ? rest.pop() : undefined;
  const [type, code] = rest;
  const warning = toWarning(message, typeof type === 'object' && type !== null ? type : { type, code, ctor });
  if (warning.name !== 'DeprecationWarning' || !process.noDeprecation) process.nextTick(deliver, warning);
}

module.exports = { emitWarning };
