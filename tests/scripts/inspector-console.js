// The `Runtime` domain, through `node:inspector`.
const assert = require('node:assert');
const { Session } = require('node:inspector');

const session = new Session();
assert.throws(() => session.post('Runtime.enable'), { code: 'ERR_INSPECTOR_NOT_CONNECTED' });
session.connect();

function post(method, params) {
  let outcome;
  session.post(method, params, (error, result) => (outcome = { error, result }));
  if (outcome.error) throw outcome.error;
  return outcome.result;
}

const evaluate = (expression, more) => post('Runtime.evaluate', { expression, ...more });
const shown = (expression, more) => evaluate(expression, more).result;
const same = (actual, expected) => assert.strictEqual(JSON.stringify(actual), JSON.stringify(expected));

same(shown('-0'), { type: 'number', description: '-0', unserializableValue: '-0' });
same(shown('2n ** 70n').unserializableValue, '1180591620717411303424n');
same(shown('null'), { type: 'object', subtype: 'null', value: null });
same(shown('({ b: [1.5, "é"], a: undefined, c: {} })', { returnByValue: true }).value, { b: [1.5, 'é'], c: {} });
assert.throws(() => shown('globalThis.cycle = []; cycle[0] = cycle', { returnByValue: true }), /chain is too long/);
for (const [source, subtype, description] of [
  ['new (class Stack extends Array {})(3)', 'array', 'Stack(3)'],
  ['new Set([1])', 'set', 'Set(1)'],
  ['/a\\/b/gi', 'regexp', '/a\\/b/gi'],
  ['new Uint8Array(2)', 'typedarray', 'Uint8Array(2)'],
  ['(a) => a', undefined, '(a) => a'],
]) {
  const remote = shown(source);
  same([remote.subtype, remote.description], [subtype, description]);
}

// Looking at a value runs none of its code.
globalThis.trapped = new Proxy({}, new Proxy({}, { get: () => assert.fail('a trap ran') }));
globalThis.tricky = { __proto__: trapped, list: [1], trapped, get danger() { assert.fail('a getter ran'); } };
const { objectId, preview } = shown('tricky', { generatePreview: true, objectGroup: 'mine' });
same(preview.properties.map(({ name, type, value }) => [name, value ?? type]), [
  ['list', 'Array(1)'], ['trapped', 'Proxy(Object)'], ['danger', 'accessor'],
]);
const { result, internalProperties } = post('Runtime.getProperties', { objectId, generatePreview: true });
same(result.map(({ name, get }) => [name, get?.type]), [['list', null], ['trapped', null], ['danger', 'function']]);
same(internalProperties.map(({ name }) => name), ['[[Prototype]]']);
same(shown('tricky . list.length', { throwOnSideEffect: true }).value, 1);
for (const source of ['tricky.danger', 'tricky.absent', 'trapped.x', 'tricky = 0', 'tricky.list.pop()']) {
  assert.match(shown(source, { throwOnSideEffect: true }).description, /^EvalError: Possible side-effect/);
}

const call = { objectId, functionDeclaration: 'function (a, b, c) { return `${this.list} ${a.k} ${b} ${c === this}`; }' };
const parameters = [{ value: { k: 2 } }, { unserializableValue: '-Infinity' }, { objectId }];
same(post('Runtime.callFunctionOn', { ...call, arguments: parameters }).result.value, '1 2 -Infinity true');
post('Runtime.releaseObjectGroup', { objectGroup: 'mine' });
assert.throws(() => post('Runtime.getProperties', { objectId: result[0].value.objectId }), /Could not find object/);

const { exceptionDetails } = evaluate('\n  throw new TypeError("no")');
same([exceptionDetails.lineNumber, exceptionDetails.exception.className], [1, 'TypeError']);
const compile = (expression) => post('Runtime.compileScript', { expression, sourceURL: '', persistScript: false });
assert.match(compile('if (a) {').exceptionDetails.exception.description, /^SyntaxError: Unexpected end of input/);
same(compile('assert.fail()'), {});
assert.throws(() => post('Debugger.enable'), { code: 'ERR_INSPECTOR_COMMAND', message: /^Inspector error -32601/ });

const asConsole = { objectGroup: 'console', includeCommandLineAPI: true, replMode: true };
shown('let declared = 6; declared', asConsole);
same(shown('$_ * 7 + require("path").sep', asConsole).value, '42/');
assert(!('require' in globalThis) && post('Runtime.globalLexicalScopeNames').names.includes('declared'));

const logged = [];
session.on('Runtime.consoleAPICalled', ({ params }) => logged.push(params));
post('Runtime.enable');
console.assert(true, 'quiet');
console.debug('%s', '');
require('node:inspector').console.warn({ n: 1 });
same(logged.map(({ type, args }) => [type, args[0].value ?? args[0].preview.properties[0].value]), [['debug', '%s'], ['warning', '1']]);
same(logged[0].stackTrace.callFrames[0].url, __filename);

const later = [];
session.post('Runtime.evaluate', { expression: 'const { n } = await { n: 5 };', ...asConsole }, () => later.push(globalThis.n));
session.post('Runtime.evaluate', { expression: 'Promise.reject(8)', awaitPromise: true }, (_, reply) => later.push(reply.exceptionDetails.exception.value));
session.post('Runtime.evaluate', { expression: 'new Promise(() => {})', awaitPromise: true }, (error) => later.push(error.code));
setImmediate(() => session.disconnect());
process.on('exit', () => same(later.sort(), [5, 8, 'ERR_INSPECTOR_CLOSED']));
