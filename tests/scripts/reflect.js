const { check, same, throws } = require('./support/assert.js');

const source = { get self() { return this; }, data: 1 };
const receiver = {};
same(Reflect.get(source, 'self', 5).valueOf(), 5);
check(Reflect.set(source, 'data', 2, receiver) && !Reflect.set(source, 'self', 2));
same([source.data, receiver.data], [1, 2]);

check(Reflect.defineProperty(receiver, 0, { value: 'fixed' }));
check(!Reflect.defineProperty(receiver, 0, { value: 'other' }) && !Reflect.deleteProperty(receiver, 0));
same(Reflect.getOwnPropertyDescriptor(receiver, '0').value, 'fixed');
same(Reflect.ownKeys(receiver), ['0', 'data']);

check(Reflect.setPrototypeOf(receiver, source) && Reflect.has(receiver, 'self'));
check(Reflect.preventExtensions(receiver) && !Reflect.isExtensible(receiver));
check(!Reflect.setPrototypeOf(receiver, null) && Reflect.getPrototypeOf(receiver) === source);

class Other {}
same(Reflect.apply(Math.max, undefined, [1, 3, 2]), 3);
check(Reflect.construct(Array, [], Other) instanceof Other);
throws(TypeError, () => Reflect.construct(Array, [], () => {}), 'not a constructor');
throws(TypeError, () => Reflect.has('text', 'length'), 'Reflect.has called on non-object');
