const { check, same, throws } = require('./support/assert.js');

same([2.5, -2.5, -0.5, 0.49999999999999994, 2 ** 52 + 1].map(Math.round), [3, -2, -0, 0, 2 ** 52 + 1]);
same([Math.max(-0, 0), Math.min(0, -0), Math.max(NaN, 1), Math.min(1, NaN), Math.min()], [0, -0, NaN, NaN, Infinity]);
same([Math.hypot(3, -4, 12), Math.hypot(NaN, Infinity), Math.hypot(-0)], [13, Infinity, 0]);
same([Math.clz32(1), Math.imul(0xffffffff, 5), Math.sign(-0), Math.pow(1, NaN)], [31, -5, -0, NaN]);

// By way of a binary32, the second would round to 1.
same([1 + 2 ** -11, 1 + 2 ** -11 + 2 ** -40, 65519, 65520, -(2 ** -25)].map(Math.f16round), [1, 1 + 2 ** -10, 65504, Infinity, -0]);

same(Math.sumPrecise([1e308, 1e308, 0.1, -1e308, -1e308]), 0.1);
same(Math.sumPrecise([1, 2 ** -53, 5e-324]), 1 + 2 ** -52);
same([[], [-0, 0], [1, -1], [5e-324, 5e-324], [Infinity, -Infinity]].map(Math.sumPrecise), [-0, 0, 0, 1e-323, NaN]);
throws(TypeError, () => Math.sumPrecise(['1']), 'not a number');

const draws = Array.from({ length: 100 }, Math.random);
check(draws.every((draw) => draw >= 0 && draw < 1));
check(draws.some((draw) => draw < 0.5) && draws.some((draw) => draw > 0.5));
