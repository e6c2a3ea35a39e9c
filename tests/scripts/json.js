const { check, same, throws } = require('./support/assert.js');

same(JSON.parse(' [-0, 1e2, 9007199254740993, "\\u1234\\n", null, {}, [[true]]] '), [-0, 100, 2 ** 53, 'ሴ\n', null, {}, [[true]]]);
same(JSON.parse('[{"a":1,"b":2},{"a":3,"b":4},{"a":5,"\\u0061":6}]'), [{ a: 1, b: 2 }, { a: 3, b: 4 }, { a: 6 }]);
same(Object.keys(JSON.parse('{"__proto__":null,"1":0,"0":0}')), ['0', '1', '__proto__']);
const wide = `{${Array.from({ length: 140 }, (_, index) => `"k${index}":${index}`)}}`;
same(JSON.stringify(JSON.parse(wide)), wide);

throws(SyntaxError, () => JSON.parse('[1,'), 'Unexpected end of JSON input');
throws(SyntaxError, () => JSON.parse('[1,]'), `Unexpected token ']', "[1,]" is not valid JSON`);
throws(SyntaxError, () => JSON.parse('[1,\n 2 3]'), "Expected ',' or ']' after array element in JSON at position 7 (line 2 column 4)");
throws(SyntaxError, () => JSON.parse(undefined), '"undefined" is not valid JSON');
// Nesting takes no native stack.
throws(SyntaxError, () => JSON.parse('['.repeat(200000)), 'Unexpected end of JSON input');

// A reviver sees the source of each primitive that is still as it was parsed.
const sources = [];
const revived = JSON.parse('{"a":[1.0,"\\u0041",3],"b":0}', function (key, value, { source }) {
  if (key === '0') this[2] = 4;
  sources.push(source);
  return key === 'b' ? undefined : value;
});
same(revived, { a: [1, 'A', 4] });
same(sources, ['1.0', '"\\u0041"', undefined, undefined, '0', undefined]);

same(JSON.stringify([undefined, NaN, -0, 1e21, Object(1), Object('s'), Object(false)]), '[null,null,0,1e+21,1,"s",false]');
same(JSON.stringify('"\\\n\x01😀\ud800é'), '"\\"\\\\\\n\\u0001😀\\ud800é"');
same(JSON.stringify({ a: [1, {}], b() {}, c: { toJSON: (key) => key } }, null, 1), '{\n "a": [\n  1,\n  {}\n ],\n "c": "c"\n}');
same(JSON.stringify({ a: 1, b: 2, 3: 4 }, ['b', 3, 'b']), '{"b":2,"3":4}');
same(JSON.stringify({ n: 1n }, (key, value) => (key ? JSON.rawJSON(`${value}.00`) : value)), '{"n":1.00}');
same(JSON.stringify(Symbol()), undefined);
check(JSON.isRawJSON(JSON.rawJSON('1')) && Object.isFrozen(JSON.rawJSON('1')) && !JSON.isRawJSON({ rawJSON: '1' }));
throws(SyntaxError, () => JSON.rawJSON('[]'));
throws(TypeError, () => JSON.stringify(1n), 'Do not know how to serialize a BigInt');

const circle = {};
circle.list = [circle];
throws(TypeError, () => JSON.stringify(circle), "property 'list' -> object with constructor 'Array'\n    --- index 0 closes the circle");
