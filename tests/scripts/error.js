const { check, same, throws } = require('./support/assert.js');

const frames = (error) => error.stack.split('\n').slice(1).map((line) => line.trim());
const callees = (error, count) => frames(error).slice(0, count).map((line) => line.split(' (')[0]);

same(Object.getOwnPropertyNames(new RangeError('m', { cause: 0 })), ['stack', 'message', 'cause']);
same(new AggregateError('ab').errors, ['a', 'b']);
same([new SuppressedError(1, 2).error, new SuppressedError(1, 2).suppressed], [1, 2]);
same(Error.prototype.toString.call({ name: '', message: 'only' }), 'only');
check(Error.isError(new URIError()) && !Error.isError(Object.create(Error.prototype)));

// Each sort of frame. The error's own constructors, and `call`, are left out.
class Failure extends Error {}
class Widget {
  constructor() { this.error = new Failure('broken'); }
  static create() { return new Widget().error; }
}
const factory = { alias: function original() { return [0].map(function each() { return Widget.create(); })[0]; } };
const error = factory.alias.call(factory);
check(error.stack.startsWith('Error: broken\n    at '));
same(callees(error, 5), [
  'at new Widget', 'at Widget.create', 'at each', 'at Array.map', 'at Object.original [as alias]',
]);
check(frames(error)[0].endsWith('error.js:15:32)'));
check(frames((function host() { return eval('new Error'); })())[0].startsWith('at eval (eval at host ('));
error.stack = 'replaced';
same(Object.create(error).stack, 'replaced');

function inner(target) { Error.captureStackTrace(target, inner); return target; }
function outer() { return inner({ name: 'Plain' }); }
check(outer().stack.startsWith('Plain\n    at outer ('));
throws(TypeError, () => Error.captureStackTrace(Object.freeze({})), 'not extensible');

Error.stackTraceLimit = 1;
same(frames(outer()).length, 1);
Error.stackTraceLimit = undefined;
same(new Error().stack, undefined);
Error.stackTraceLimit = 10;

const usual = Error.prepareStackTrace;
Error.prepareStackTrace = (_, sites) => sites;
const [site] = outer().stack;
same([site.getFunctionName(), site.getFunction(), site.getLineNumber()], ['outer', outer, 30]);
check(site.isToplevel() && site.getFileName().endsWith('error.js'));
Error.prepareStackTrace = (error) => `<${error.stack.split('\n')[0]}>`;
same(new TypeError('nested').stack, '<TypeError: nested>');
Error.prepareStackTrace = usual;

throws(RangeError, function endless() { endless(); }, 'Maximum call stack size exceeded');
