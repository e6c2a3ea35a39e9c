const { check, same, throws } = require('./support/assert.js');

// A tie rounds up, but only a true one: 1.005 is a little less than it looks.
same([0.5, 2.5, -2.5, -0.1, -0, 99.5].map((n) => n.toFixed()), ['1', '3', '-3', '-0', '0', '100']);
same([1.005, 1.125, 1e21].map((n) => n.toFixed(2)), ['1.00', '1.13', '1e+21']);
same((0.1).toFixed(20), '0.10000000000000000555');
same([25, 99.5, 0].map((n) => n.toExponential(0)), ['3e+1', '1e+2', '0e+0']);
same((0.00012).toExponential(), '1.2e-4');
same([123, 99.9, 1e-6, 1e-7, 1.25].map((n) => n.toPrecision(2)), ['1.2e+2', '1.0e+2', '0.0000010', '1.0e-7', '1.3']);
same([(255.5).toString(16), (-5).toString(2), (1 / 3).toString(3)], ['ff.8', '-101', '0.1']);
same((2 ** 70).toString(32), `1${'0'.repeat(14)}`);
same((-1234567.8916).toLocaleString(), '-1,234,567.892');
throws(RangeError, () => (1).toFixed(101), 'between 0 and 100');
throws(RangeError, () => (1).toString(37), 'radix');

same([Number(), Number(' 0x10 '), Number(2n ** 53n + 1n), new Number(3) + 1], [0, 16, 2 ** 53, 4]);
check(Number.isInteger(2 ** 60) && !Number.isSafeInteger(2 ** 53) && !Number.isInteger(Infinity));

same(['  -0x1Fg', '12px', '-0', '', 1e21, -7.9].map((text) => parseInt(text)), [-31, 12, -0, NaN, 1, -7]);
same([parseInt('z', 36), parseInt('1', 37), parseInt('9'.repeat(400))], [35, NaN, Infinity]);
same(['1.5e3x', '1e', '.5.5', '-Infinity!', '.', '0x1'].map(parseFloat), [1500, 1, 0.5, -Infinity, NaN, 0]);

same([Boolean(''), Boolean(new Boolean(false)), String(new Boolean(1))], [false, true, 'true']);
