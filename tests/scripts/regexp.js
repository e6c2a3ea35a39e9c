const { check, same, throws } = require('./support/assert.js');

const literal = () => /a/g;
check(literal() !== literal());
same([new RegExp('a/[/]\n', 'yg').toString(), RegExp().source, RegExp.prototype.global], ['/a\\/[/]\\n/gy', '(?:)', undefined]);
throws(SyntaxError, () => new RegExp('('), 'Invalid regular expression: /(/: Unterminated group');
throws(SyntaxError, () => new RegExp('', 'gg'), "Invalid flags supplied to RegExp constructor 'gg'");
same(RegExp.escape('a.b c\n\ud800'), '\\x61\\.b\\x20c\\n\\ud800');

const date = /(?<year>\d{4})-(?:(?<rest>\d\d)|(?<rest>W))/d.exec('on 2026-W');
same([[...date], date.index, { ...date.groups }], [['2026-W', '2026', undefined, 'W'], 3, { year: '2026', rest: 'W' }]);
same([[...date.indices], date.indices.groups.rest], [[[3, 9], [3, 7], undefined, [8, 9]], [8, 9]]);
same([RegExp.$1, RegExp.$2, RegExp.$9, RegExp.lastParen, RegExp.leftContext, RegExp.input], ['2026', '', '', 'W', 'on ', 'on 2026-W']);

const sticky = /a/y;
same([sticky.test('ab'), sticky.lastIndex, sticky.test('ab'), sticky.lastIndex], [true, 1, false, 0]);
same(sticky.compile('b', 'i').test('aB'), true);

// The fast paths agree with the specification's steps, which a subclass takes.
class Plain extends RegExp {}
const operations = [
  (text, pattern) => text.match(pattern),
  (text, pattern) => text.search(pattern),
  (text, pattern) => text.split(pattern),
  (text, pattern) => text.split(pattern, 2),
  (text, pattern) => text.replace(pattern, "[$&|$1|$02|$10|$<n>|$`|$'|$<]"),
  (text, pattern) => text.replace(pattern, (...all) => JSON.stringify(all)),
  (text, pattern) => [...pattern[Symbol.matchAll](text)],
];
for (const pattern of [/(?<n>a)|(b)/g, /(?:)/gu, /b*/, /a/gy, /$/g]) {
  for (const operation of operations) {
    const run = (copy) => {
      copy.lastIndex = 1;
      return JSON.stringify([operation('aa😀b', copy), operation('', copy), copy.lastIndex]);
    };
    same(run(new RegExp(pattern)), run(new Plain(pattern)));
  }
}
same('a1b22'.replace(/\d+/g, (digits) => digits.replace(/\d/g, '<$&>')), 'a<1>b<2><2>');
same('a, b'.split(/(,)( )?(x)?/), ['a', ',', ' ', undefined, 'b']);

// They notice a change to the prototype.
const { exec } = RegExp.prototype;
RegExp.prototype.exec = () => null;
same(['a'.replace(/a/g, 'b'), /a/.test('a')], ['a', false]);
RegExp.prototype.exec = exec;
const global = Object.getOwnPropertyDescriptor(RegExp.prototype, 'global');
Object.defineProperty(RegExp.prototype, 'global', { get: () => false });
same('aa'.replace(/a/g, 'b'), 'ba');
Object.defineProperty(RegExp.prototype, 'global', global);
same('aa'.replace(/a/g, 'b'), 'bb');

// The backtrack stack grows, and the subject may move, in the middle of a match.
same(/^(?:(a)|ab)*c$/.test('a'.repeat(50000) + 'bc'), true);
