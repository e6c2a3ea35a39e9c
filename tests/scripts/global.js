const { check, same, throws } = require('./support/assert.js');

check(globalThis.globalThis === globalThis);
for (const name of ['undefined', 'NaN', 'Infinity']) {
  check(!Reflect.set(globalThis, name, 1) && !Reflect.deleteProperty(globalThis, name));
}
same([isNaN('x'), isNaN(''), isFinite('1e3'), isFinite('Infinity')], [true, false, true, false]);

(function () {
  const local = 1;
  same([eval('typeof local'), (0, eval)('typeof local')], ['number', 'undefined']);
})();
const notText = new String('1 + 1');
check((0, eval)(notText) === notText);
throws(SyntaxError, () => (0, eval)('return'));
