// What stands around an object's entries, for each kind of object.

const { kindOf, namedKeys, slotsOf } = binding('types');
const items = require('internal/inspect/items');
const { showPrimitive } = require('internal/inspect/primitive');
const { withoutColor } = require('internal/inspect/styles');

const TypedArray = Object.getPrototypeOf(Uint8Array);

/** Reads an internal slot through the getter of a built-in class, which the object may have lost. */
function slot(Class, key, object) {
  return Reflect.get(Class.prototype, key, object);
}

/** An object is shown as `base open items, hidden keys, keys close`. */
class Outline {
  base = '';
  open = '{';
  close = '}';
  isList = false;
  /** Gives the entries that precede the properties. */
  items = undefined;
  /** Keys that are shown although they are not the object's own, or not enumerable. */
  hiddenKeys = [];
  /** The style of `base` when it stands alone. */
  role = undefined;

  constructor(keys, parts) {
    this.keys = keys;
    Object.assign(this, parts);
  }
}

function describeFunction(value, kind, className) {
  const { name, tag } = className;
  const suffix = tag !== '' && tag !== name ? ` [${tag}]` : '';
  if (kind === 'Class') {
    const origin = name !== 'Function' && name !== null ? ` [${name}]` : '';
    const parent = name === null ? '[null prototype]' : Object.getPrototypeOf(value).name;
    const own = (Object.hasOwn(value, 'name') && value.name) || '(anonymous)';
    return `[class ${String(own)}${origin}${suffix}${parent ? ` extends ${String(parent)}` : ''}]`;
  }
  const own = value.name === '' ? ' (anonymous)' : `: ${String(value.name)}`;
  return `[${kind}${name === null ? ' (null prototype)' : ''}${own}]${name !== kind && name !== null ? ` ${name}` : ''}${suffix}`;
}

function describeWrapper(printer, wrapper, kind, { name, tag }) {
  const origin = name === kind ? '' : ` (${name ?? 'null prototype'})`;
  const primitive = showPrimitive(printer, slotsOf(wrapper)[0], withoutColor);
  return `[${kind}${origin}: ${primitive}]${tag !== '' && tag !== name ? ` [${tag}]` : ''}`;
}

function describeDate(date) {
  return Number.isNaN(Date.prototype.getTime.call(date)) ? 'Invalid Date' : Date.prototype.toISOString.call(date);
}

/** The parts of an `Outline` that differ from a plain object's. */
function partsOf(printer, object, kind, className, keys) {
  const opening = (fallback, size, brace = '{') => `${className.title(fallback, size)} ${brace}`;
  const named = (text) => (className.is(kind) ? text : `${className.title(kind)} ${text}`);
  switch (kind) {
    case 'Array': {
      const open = className.is('Array') ? '[' : opening(kind, `(${object.length})`, '[');
      return { open, close: ']', isList: true, items: object.length > 0 ? items.ofArray : undefined };
    }
    case 'TypedArray': {
      const length = slot(TypedArray, 'length', object);
      const open = opening(slot(TypedArray, Symbol.toStringTag, object), `(${length})`, '[');
      const hiddenKeys = printer.options.showHidden ? ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset', 'buffer'] : [];
      return { open, close: ']', isList: true, hiddenKeys, items: length > 0 ? items.ofTypedArray(length) : undefined };
    }
    case 'Map': case 'Set': {
      const size = slot(kind === 'Map' ? Map : Set, 'size', object);
      return { open: opening(kind, `(${size})`), items: size > 0 ? items.ofCollection(kind, size) : undefined };
    }
    case 'MapIterator': case 'SetIterator': {
      const usual = `${kind.slice(0, 3)} Iterator`;
      const tag = className.tag === usual || className.tag === '' ? '' : `[${className.tag}] `;
      return { open: `${tag}[${slotsOf(object, 0)[0] ? `${kind.slice(0, 3)} Entries` : usual}] {`, items: items.ofIterator };
    }
    case 'Arguments':
      return { open: '[Arguments] {' };
    case 'Class': case 'Function': case 'AsyncFunction': case 'GeneratorFunction': case 'AsyncGeneratorFunction':
      return { base: describeFunction(object, kind, className), role: 'special' };
    case 'RegExp':
      return { base: named(RegExp.prototype.toString.call(className.name === null ? new RegExp(object) : object)), role: 'regexp' };
    case 'Date':
      return { base: named(describeDate(object)), role: 'date' };
    case 'String': case 'Number': case 'Boolean': case 'BigInt': case 'Symbol':
      return { base: describeWrapper(printer, object, kind, className), role: kind.toLowerCase() };
    case 'ArrayBuffer': case 'SharedArrayBuffer':
      return { open: opening(kind), hiddenKeys: ['byteLength'], items: printer.isInView ? undefined : items.ofArrayBuffer };
    case 'DataView':
      return { open: opening(kind), hiddenKeys: ['byteLength', 'byteOffset', 'buffer'] };
    case 'Promise':
      return { open: opening(kind), items: items.ofPromise };
    case 'WeakMap': case 'WeakSet':
      return { open: opening(kind), items: items.ofWeakCollection };
    default:
      if (kind === 'Error' || object instanceof Error) {
        return require('internal/inspect/error').errorParts(printer, object, className, keys);
      }
      return className.is('Object') ? undefined : { open: opening(className.fallbackFor(object)) };
  }
}

function shownKeys(object, kind, showHidden) {
  const hasItems = kind === 'Array' || kind === 'TypedArray' || kind === 'String';
  let keys = hasItems ? namedKeys(object) : Reflect.ownKeys(object);
  if (kind === 'Module') return showHidden ? keys : keys.filter((key) => typeof key === 'string');
  if (showHidden && hasItems && kind !== 'TypedArray' && !keys.includes('length')) keys = ['length', ...keys];
  return showHidden ? keys : keys.filter((key) => Object.prototype.propertyIsEnumerable.call(object, key));
}

function outlineOf(printer, object, className) {
  const kind = kindOf(object);
  const keys = shownKeys(object, kind, printer.options.showHidden);
  return new Outline(keys, partsOf(printer, object, kind, className, keys));
}

module.exports = { outlineOf };
