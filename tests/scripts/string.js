const { check, same, throws } = require('./support/assert.js');

// The prototype is itself a String object.
same(String.prototype.valueOf(), '');
same(Object.keys(new String('ab')), ['0', '1']);
same([String(Symbol('s')), String(), String.raw`a\n${1}b`], ['Symbol(s)', '', 'a\\n1b']);
same(String.fromCharCode(0x10041, 0x1234) + String.fromCodePoint(0x1f600), 'Aሴ😀');
throws(RangeError, () => String.fromCodePoint(1.5), 'Invalid code point 1.5');
throws(TypeError, () => ''.trim.call(null), 'String.prototype.trim called on null or undefined');

// Parts.
same(['abc'.at(-1), 'abc'.at(-4), 'abc'.charAt(-1), 'abc'.charCodeAt(2 ** 32)], ['c', undefined, '', NaN]);
same(['a😀'.codePointAt(1), 'a😀'.codePointAt(2)], [0x1f600, 0xde00]);
same(['abcdef'.slice(-4, -1), 'abcdef'.substring(4, -1), 'abcdef'.substr(-3, 2)], ['cde', 'abcd', 'de']);
same([' \ufeffa\n'.trim(), ' a '.trimStart(), ' a '.trimRight(), ' \t'.trim()], ['a', 'a ', ' a', '']);
same([...'a😀\ud800'], ['a', '😀', '\ud800']);

// Searching, in every pair of widths, and in linear time.
for (const fill of ['-', 'ሴ']) {
  const needle = fill.repeat(20000) + 'b';
  const text = fill.repeat(60000) + 'b' + fill + 'ab';
  same([text.indexOf(needle), text.lastIndexOf(needle), text.indexOf('ab')], [40000, 40000, 60002]);
  same([text.indexOf('b', 60001), text.lastIndexOf('b', 60002), text.indexOf('Ā')], [60003, 60000, -1]);
  check(text.includes('b' + fill) && text.startsWith('b', 60000) && text.endsWith(needle, 60001));
}
throws(TypeError, () => 'a'.startsWith(/a/), 'must not be a regular expression');

// Joining.
same(['ab'.repeat(3), 'x'.padStart(6, 'ab'), 'x'.padEnd(3), 'a'.concat(1, null)], ['ababab', 'ababax', 'x  ', 'a1null']);
same(''.repeat(2 ** 53), '');
throws(RangeError, () => 'ab'.repeat(2 ** 40), 'Invalid string length');
throws(RangeError, () => 'a'.padEnd(2 ** 40), 'Invalid string length');
same('x'.link('"'), '<a href="&quot;">x</a>');

// Replacing and splitting.
same('a-b-c'.replace('-', "[$$$&$`$'$1$<n>]"), 'a[$-ab-c$1$<n>]b-c');
same('ab'.replaceAll('', (match, index) => index), '0a1b2');
same(['a,b,'.split(','), 'abc'.split('', 2), ''.split(''), 'ab'.split()], [['a', 'b', ''], ['a', 'b'], [], ['ab']]);

// Unicode.
same(['ÀB×'.toLowerCase(), 'straße ÿµ'.toUpperCase(), 'ΟΔΟΣ Σ\ud800İ'.toLowerCase()], ['àb×', 'STRASSE ŸΜ', 'οδος σ\ud800i̇']);
same('ΑΣ '.repeat(700).toLowerCase(), 'ας '.repeat(700));
same(['NFC', 'NFD', 'NFKC', 'NFKD'].map((form) => '\u1e9b\u0323'.normalize(form)), ['\u1e9b\u0323', '\u017f\u0323\u0307', '\u1e69', 's\u0323\u0307']);
same(['😀'.isWellFormed(), '\ude00😀\ud83d'.toWellFormed()], [true, '\ufffd😀\ufffd']);
same('\u212b'.localeCompare('A\u030a'), 0);
const ordered = ['_', '-', '1', 'a', 'A', 'á', 'ä', 'ab', 'Äb', 'b', 'Łódź', 'm', 'ss', 'ß', 'st', 'Z', 'я'];
same([...ordered].reverse().sort((left, right) => left.localeCompare(right)), ordered);
