// The functions of `util` about system errors and the stack.

const { outOfRange } = require('internal/errors');
const { validateInteger, validateNumber } = require('internal/validate');

const MAX_CALL_SITES = 200;

/** The name and the message of each error, by its negative number. */
function getSystemErrorMap() {
  return new Map(binding('os').errors().map(([number, name, message]) => [-number, [name, message]]));
}

let errors;

function describeError(number, field) {
  validateNumber(number, 'err');
  if (number >= 0 || !Number.isSafeInteger(number)) throw outOfRange('err', 'a negative integer', number);
  return (errors ??= getSystemErrorMap()).get(number)?.[field] ?? `Unknown system error ${number}`;
}

function getSystemErrorName(number) {
  return describeError(number, 0);
}

function getSystemErrorMessage(number) {
  return describeError(number, 1);
}

/** The frames that have led to the running call of `callee`. */
function callSitesAbove(callee, count) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: count });
  try {
    Error.captureStackTrace(holder, callee);
    return holder.stack;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function getCallSites(frameCount = 10) {
  const count = typeof frameCount === 'object' ? 10 : frameCount;
  validateInteger(count, 'frameCount', 1, MAX_CALL_SITES);
  return callSitesAbove(require('util').getCallSites, count).map((site) => ({
    __proto__: null,
    functionName: site.getFunctionName() ?? '',
    scriptName: site.getFileName() ?? '',
    lineNumber: site.getLineNumber(),
    columnNumber: site.getColumnNumber(),
    column: site.getColumnNumber(),
  }));
}

module.exports = { callSitesAbove, getCallSites, getSystemErrorMap, getSystemErrorMessage, getSystemErrorName };
