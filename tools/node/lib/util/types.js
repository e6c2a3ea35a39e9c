const { kindOf } = binding('types');

const TypedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

/** The kinds that each test accepts. */
const KINDS = {
  isAnyArrayBuffer: ['ArrayBuffer', 'SharedArrayBuffer'],
  isArgumentsObject: ['Arguments'],
  isAsyncFunction: ['AsyncFunction', 'AsyncGeneratorFunction'],
  isBoxedPrimitive: ['Number', 'String', 'Boolean', 'BigInt', 'Symbol'],
  isGeneratorFunction: ['GeneratorFunction', 'AsyncGeneratorFunction'],
  isModuleNamespaceObject: ['Module'],
  isNativeError: ['Error'],
  // Caroni has no objects of these kinds.
  isCryptoKey: [],
  isExternal: [],
};
for (const kind of ['BigInt', 'Boolean', 'Generator', 'Number', 'String', 'Symbol']) KINDS[`is${kind}Object`] = [kind];
for (const kind of [
  'ArrayBuffer', 'DataView', 'Date', 'Map', 'MapIterator', 'Promise', 'Proxy', 'RegExp', 'Set', 'SetIterator',
  'SharedArrayBuffer', 'TypedArray', 'WeakMap', 'WeakSet',
]) KINDS[`is${kind}`] = [kind];

for (const [name, kinds] of Object.entries(KINDS)) exports[name] = (value) => kinds.includes(kindOf(value));

for (const element of [
  'Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float16', 'Float32', 'Float64', 'BigInt64',
  'BigUint64',
]) {
  const name = `${element}Array`;
  exports[`is${name}`] = (value) => Reflect.get(TypedArrayPrototype, Symbol.toStringTag, value) === name;
}

exports.isArrayBufferView = ArrayBuffer.isView;
exports.isKeyObject = (value) => kindOf(value) === 'Object' && value instanceof require('internal/crypto/key').KeyObject;
