const { AssertionError, failure } = require('internal/assert/error');
const { forwardLazily } = require('internal/lazy');

function inspect(value) {
  return require('internal/inspect').inspect(value);
}

function isDeepEqual(actual, expected, rules) {
  return require('internal/assert/equal').isDeepEqual(actual, expected, rules);
}

/** Each call makes another function, for a namespace of its own. */
function newOk() {
  return function ok(value, ...message) {
    if (value) return;
    const source = message[0] === undefined ? require('internal/assert/source').sourceOfCallTo(ok) : undefined;
    const fallback = arguments.length === 0
      ? 'No value argument passed to `assert.ok()`'
      : source && `The expression evaluated to a falsy value:\n\n  ${source}\n`;
    throw failure({ actual: value, expected: true, operator: '==', stackStartFn: ok }, message, fallback);
  };
}

const assert = newOk();

function defineComparison(name, holds, operator = name) {
  function compare(actual, expected, ...message) {
    if (arguments.length < 2) throw require('internal/errors').missingArgs('actual', 'expected');
    if (!holds(actual, expected)) throw failure({ actual, expected, operator, stackStartFn: compare }, message);
  }
  assert[name] = Object.defineProperty(compare, 'name', { value: name });
}

for (const [name, opposite, holds, operator, oppositeOperator] of [
  ['equal', 'notEqual', (actual, expected) => actual == expected || Object.is(actual, expected), '==', '!='],
  ['strictEqual', 'notStrictEqual', Object.is],
  ['deepEqual', 'notDeepEqual', (actual, expected) => isDeepEqual(actual, expected, { isStrict: false })],
  ['deepStrictEqual', 'notDeepStrictEqual', (actual, expected) => isDeepEqual(actual, expected, {})],
]) {
  defineComparison(name, holds, operator);
  defineComparison(opposite, (actual, expected) => !holds(actual, expected), oppositeOperator);
}
defineComparison('partialDeepStrictEqual', (actual, expected) => isDeepEqual(actual, expected, { isPartial: true }));

function checkMatch(stackStartFn, actual, expected, message) {
  if (!(expected instanceof RegExp)) throw require('internal/errors').invalidArgType('regexp', 'RegExp', expected);
  const isWanted = stackStartFn === match;
  if (typeof actual === 'string' && expected.test(actual) === isWanted) return;
  const fallback = typeof actual === 'string'
    ? `The input ${isWanted ? 'did not' : 'was expected to not'} match the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`
    : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
  throw failure({ actual, expected, operator: stackStartFn.name, stackStartFn }, message, fallback);
}

function match(string, pattern, ...message) {
  checkMatch(match, string, pattern, message);
}

function doesNotMatch(string, pattern, ...message) {
  checkMatch(doesNotMatch, string, pattern, message);
}

function fail(message) {
  throw failure({ operator: 'fail', stackStartFn: fail }, [message], 'Failed');
}

function ifError(value) {
  if (value === undefined || value === null) return;
  const text = typeof value.message === 'string' ? value.message || value.constructor?.name : inspect(value);
  throw failure({ actual: value, expected: null, operator: 'ifError', stackStartFn: ifError }, [`ifError got unwanted exception: ${text}`]);
}

Object.assign(assert, { AssertionError, ok: assert, doesNotMatch, fail, ifError, match });
forwardLazily(assert, 'internal/assert/throws', ['doesNotReject', 'doesNotThrow', 'rejects', 'throws']);

const strict = Object.assign(newOk(), assert, {
  equal: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
});
assert.strict = strict.strict = strict;

module.exports = assert;
