const { check, same, throws } = require('./support/assert.js');

same([BigInt(2 ** 64), BigInt(' 0b11 '), BigInt(true)], [1n << 64n, 3n, 1n]);
throws(RangeError, () => BigInt(1.5), 'not an integer');
throws(SyntaxError, () => BigInt('1n'));

same([127n, 128n, -129n, 256n].map((n) => BigInt.asIntN(8, n)), [127n, -128n, 127n, 0n]);
same([BigInt.asUintN(65, -1n), BigInt.asUintN(0, 5n)], [2n ** 65n - 1n, 0n]);
check(BigInt.asIntN(2 ** 50, -1n) === -1n);
throws(RangeError, () => BigInt.asUintN(2 ** 50, -1n), 'Maximum BigInt size');

same([(-255n).toString(16), Object(-123456n).toLocaleString()], ['-ff', '-123,456']);
