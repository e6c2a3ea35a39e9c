// What a failed assertion says.

const { BOTH, ONLY_ACTUAL, editScript } = require('internal/assert/diff');
const { inspect } = require('internal/inspect');

const HEADINGS = {
  deepEqual: 'Expected values to be loosely deep-equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
};
const OPTIONS = { compact: false, customInspect: false, depth: 1000, maxArrayLength: Infinity, sorted: true, getters: true };
/** Values that are together no longer than this are shown on one line. */
const SHORT = 12;
const CONTEXT_LINES = 5;
const MAX_LINES = 50;
const LINE_WIDTH = 80;

function isObject(value) {
  return Object(value) === value;
}

function shorten(text, limit) {
  return text.length > limit ? `${text.slice(0, limit - 3)}...` : text;
}

function shortenLines(text, kept) {
  const lines = text.split('\n');
  return lines.length > MAX_LINES ? [...lines.slice(0, kept), '...'].join('\n') : text;
}

/** Of a long run of equal lines, it keeps the start and the last. */
function showScript(script) {
  const lines = [];
  let hasSkipped = false;
  for (let start = 0, end; start < script.length; start = end) {
    const [side] = script[start];
    for (end = start + 1; script[end]?.[0] === side;) end++;
    const mark = side === BOTH ? ' ' : side === ONLY_ACTUAL ? '+' : '-';
    const run = script.slice(start, end).map(([, line]) => `${mark} ${line}`);
    if (side === BOTH && end === script.length) {
      run.splice(CONTEXT_LINES);
    } else if (side === BOTH && run.length > CONTEXT_LINES + 2) {
      run.splice(CONTEXT_LINES, run.length - CONTEXT_LINES - 1, '...');
      hasSkipped = true;
    }
    lines.push(run.join('\n'));
  }
  return `${hasSkipped ? '\n... Skipped lines' : ''}\n\n${lines.join('\n')}`;
}

function showPrimitives(actual, expected, left, right) {
  const quotes = 2 * [actual, expected].filter((value) => typeof value === 'string').length;
  if (left.length + right.length - quotes <= SHORT && !(actual === 0 && expected === 0)) return `\n${left} !== ${right}`;
  const at = left.split('').findIndex((character, index) => character !== right[index]);
  const pointer = at >= 3 && left.length + right.length <= LINE_WIDTH ? `\n${' '.repeat(at + 2)}^` : '';
  return `+ actual - expected\n\n+ ${left}\n- ${right}${pointer}`;
}

function showDifference(actual, expected, operator, custom) {
  const [left, right] = [actual, expected].map((value) => inspect(value, OPTIONS));
  const areReferences = operator === 'strictEqual' && isObject(actual) && typeof actual === typeof expected && expected !== null;
  const heading = custom || (areReferences ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator]);
  const areLines = !left.includes('\n') && !right.includes('\n');
  if (areLines && [actual, expected].some((value) => typeof value !== 'object' || value === null)) {
    return `${heading}\n${showPrimitives(actual, expected, left, right)}\n`;
  }
  if (left === right) return `${custom || 'Values have same structure but are not reference-equal:'}\n\n${shortenLines(left, MAX_LINES)}\n`;
  // The last entry of an object has no comma, which is no difference.
  const isSame = (one, other) => one === other || (isObject(actual) && (`${one},` === other || one === `${other},`));
  const script = editScript(left.split('\n'), right.split('\n'), isSame);
  return `${heading}\n+ actual - expected${showScript(script)}\n`;
}

function showSameness(actual, operator) {
  const text = inspect(actual, OPTIONS);
  const heading = operator === 'notStrictEqual' && isObject(actual) ? 'Expected "actual" not to be reference-equal to "expected":' : HEADINGS[operator];
  if (text.includes('\n')) return `${heading}\n\n${shortenLines(text, MAX_LINES - 4)}\n`;
  return `${heading}${text.length > 5 ? '\n\n' : ' '}${text}`;
}

/** A script's own message is followed by the difference, if the operator has one. */
function messageFor(actual, expected, operator, custom) {
  if (['strictEqual', 'deepStrictEqual', 'partialDeepStrictEqual'].includes(operator)) return showDifference(actual, expected, operator, custom);
  if (custom !== undefined) return custom;
  if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual') return showSameness(actual, operator);
  const [left, right] = [actual, expected].map((value) => shorten(inspect(value, OPTIONS), 512));
  if (operator === 'deepEqual') return `${HEADINGS.deepEqual}\n\n${left}\n\nshould loosely deep-equal\n\n${right}`;
  if (operator !== 'notDeepEqual') return `${left} ${operator} ${right}`;
  if (left === right) return `${HEADINGS.notDeepEqual}\n\n${left}`;
  return `Expected values not to be loosely deep-equal:\n\n${left}\n\nshould not loosely deep-equal\n\n${right}`;
}

module.exports = { messageFor };
