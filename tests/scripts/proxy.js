const { check, same, throws } = require('./support/assert.js');

// Which traps each operation runs.
function trapsOf(target, operation) {
  const log = [];
  operation(new Proxy(target, new Proxy({}, { get: (_, name) => (log.push(name), Reflect[name]) })));
  return log.join(' ');
}
same(trapsOf({}, (p) => { p.a = 1; }), 'set getOwnPropertyDescriptor defineProperty');
same(trapsOf({ a: 1 }, (p) => ({ ...p })), 'ownKeys getOwnPropertyDescriptor get');
same(trapsOf({}, (p) => 'a' in Object.create(p) || delete p.a), 'has deleteProperty');
same(trapsOf({}, Object.isFrozen), 'isExtensible');
same(trapsOf({}, Object.freeze), 'preventExtensions ownKeys');
same(trapsOf(function () {}, (p) => new p(p())), 'apply construct get');
same(new Proxy({}, { get: (_, key) => typeof key })[0], 'string');

// No trap can contradict a frozen target.
const lying = (trap, answer) => new Proxy(Object.freeze({ a: 1 }), { [trap]: () => answer });
for (const [trap, answer, ...rest] of [
  ['get', 2, 'a'],
  ['set', true, 'a', 2],
  ['has', false, 'a'],
  ['deleteProperty', true, 'a'],
  ['defineProperty', true, 'b', {}],
  ['getOwnPropertyDescriptor', undefined, 'a'],
  ['getOwnPropertyDescriptor', { value: 1, configurable: true }, 'a'],
  ['getPrototypeOf', null],
  ['setPrototypeOf', true, null],
  ['isExtensible', true],
  ['ownKeys', []],
  ['ownKeys', ['a', 'a']],
  ['ownKeys', ['a', 'b']],
]) {
  throws(TypeError, () => Reflect[trap](lying(trap, answer), ...rest), `'${trap}' on proxy`);
}

const { proxy, revoke } = Proxy.revocable(() => 1, {});
same(proxy(), 1);
revoke();
check(typeof proxy === 'function');
throws(TypeError, proxy, 'revoked');

// A proxy can close a cycle of prototypes.
const link = {};
Object.setPrototypeOf(link, new Proxy(link, {}));
throws(RangeError, () => link.missing);
