const { show } = require('./support/show');

const buffer = new ArrayBuffer(4);
const original = {
  list: Object.assign([1, , 3], { a: 1 }), map: new Map([[{}, new Set([1n])]]), date: new Date(0), pattern: /a/g, boxed: Object('s'),
  instance: new (class Point { x = 1; get y() { return 2; } })(), views: [new Uint16Array(buffer, 2), new DataView(buffer)], [Symbol()]: 1,
};
original.self = original;
const copy = structuredClone(original);
console.log(copy, copy.views[0].buffer === copy.views[1].buffer, copy.views[0].buffer === buffer);
show(
  () => ((error) => [error.constructor, error.message, error.cause, error.code])(structuredClone(Object.assign(new RangeError('m', { cause: [1] }), { code: 1 }))),
  () => [structuredClone(buffer, { transfer: [buffer] }).byteLength, buffer.detached],
  () => ((shared) => [new Uint8Array(structuredClone(shared)).fill(7), new Uint8Array(shared)])(new SharedArrayBuffer(1)),
  () => Object.keys(structuredClone(JSON.parse('{"__proto__":1}'))),
  () => structuredClone({ method() {} }),
  () => structuredClone(Symbol('s')),
  () => structuredClone(new WeakMap()),
  () => ((bytes) => structuredClone(bytes, { transfer: [bytes.buffer] }))(Buffer.from('pooled')),
  () => ((error) => [error instanceof Error, error.code, error.stack.split('\n')[0], DOMException.NOT_FOUND_ERR])(new DOMException('m', 'NotFoundError')),
);
