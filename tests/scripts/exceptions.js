const { check, same, throws } = require('./support/assert.js');

// `finally` runs on every way out, and can override it.
const log = [];
function leave(how) {
  for (let turn = 0; turn < 2; turn++) {
    try {
      if (how === 'break') break;
      if (how === 'continue') continue;
      if (how === 'return') return 'returned';
      throw how;
    } catch (thrown) {
      return `caught ${thrown}`;
    } finally {
      log.push(how);
    }
  }
  return 'ended';
}
same(['break', 'continue', 'return', 'x'].map(leave), ['ended', 'ended', 'returned', 'caught x']);
same(log, ['break', 'continue', 'continue', 'return', 'x']);
same((() => { try { throw 1; } finally { return 2; } })(), 2);

// Exceptions pass through built-ins.
throws(RangeError, () => [2, 1].sort(() => [0].map(() => { throw new RangeError('deep'); })), 'deep');
throws(TypeError, () => null.x, "Cannot read properties of null (reading 'x')");
throws(ReferenceError, () => absent, 'absent is not defined');

// A stack trace names each frame and its place.
class Parser {
  constructor() { this.parse(); }
  parse() { throw new SyntaxError('bad'); }
}
function load() {
  try { new Parser(); } catch (error) { return error.stack; }
}
same(load().replaceAll(__filename, 'FILE').split('\n').slice(0, 4), [
  'SyntaxError: bad',
  '    at Parser.parse (FILE:32:19)',
  '    at new Parser (FILE:31:24)',
  '    at load (FILE:35:9)',
]);

// The stack is usable after it has overflowed.
let depth = 0;
function descend() { depth++; descend(); }
throws(RangeError, descend, 'Maximum call stack size exceeded');
check(depth > 5000);
same(leave('return'), 'returned');

{
  const holder = {};
  throws(TypeError, () => { const { key } = holder.absent; }, "Cannot destructure property 'key' of 'holder.absent' as it is undefined.");
  throws(TypeError, () => (({ key }) => key)(null), "Cannot destructure property 'key' of 'null' as it is null.");
  throws(TypeError, () => [...holder], 'holder is not iterable');
  throws(TypeError, () => [1].map(3), 'number 3 is not a function');
}
