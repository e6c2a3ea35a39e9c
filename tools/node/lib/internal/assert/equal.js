// Deep equality: loose, strict, or strict but for what the expected value does not mention.

const { kindOf, namedKeys, slotsOf } = binding('types');

function isObject(value) {
  return typeof value === 'object' && value !== null;
}

function tagOf(value) {
  return Object.prototype.toString.call(value);
}

function bytesOf(binary) {
  return ArrayBuffer.isView(binary) ? new Uint8Array(binary.buffer, binary.byteOffset, binary.byteLength) : new Uint8Array(binary);
}

class Comparison {
  /** The pairs of objects being compared, outermost first. */
  #open = [];

  constructor({ isStrict = true, isPartial = false, skipsPrototype = isPartial || !isStrict }) {
    Object.assign(this, { isStrict, isPartial, skipsPrototype });
  }

  equal(actual, expected) {
    if (Object.is(actual, expected)) return true;
    if (!isObject(actual) || !isObject(expected)) return !this.isStrict && !isObject(actual) && !isObject(expected) && actual == expected;
    if (!this.skipsPrototype && Object.getPrototypeOf(actual) !== Object.getPrototypeOf(expected)) return false;
    if (tagOf(actual) !== tagOf(expected)) return false;
    // A pair that is inside itself differs only if something else does.
    if (this.#open.some((pair) => pair[0] === actual && pair[1] === expected)) return true;
    this.#open.push([actual, expected]);
    const kind = Array.isArray(actual) ? 'Array' : kindOf(actual);
    const result = this.#contents(kind, actual, expected) && this.#properties(kind, actual, expected);
    this.#open.pop();
    return result;
  }

  #hasRoom(actualCount, expectedCount) {
    return this.isPartial ? actualCount >= expectedCount : actualCount === expectedCount;
  }

  #contents(kind, actual, expected) {
    if (kind === 'Error' || actual instanceof Error) return this.#errors(actual, expected);
    const isPlain = (other) => other === 'Object' || other === 'Proxy';
    if (kind !== 'Array' && kind !== kindOf(expected)) return isPlain(kind) && isPlain(kindOf(expected));
    switch (kind) {
      case 'Array': return this.#lists(actual, expected);
      case 'TypedArray':
        if (this.isPartial || !this.isStrict) return this.#lists(actual, expected);
        // Falls through.
      case 'ArrayBuffer': case 'SharedArrayBuffer': case 'DataView':
        return this.isPartial ? this.#lists(bytesOf(actual), bytesOf(expected)) : binding('buffer').compare(actual, expected) === 0;
      case 'Map': case 'Set': return this.#collections(actual, expected, kind === 'Map');
      case 'Date': return Object.is(Date.prototype.getTime.call(actual), Date.prototype.getTime.call(expected));
      case 'RegExp': return ['source', 'flags', 'lastIndex'].every((key) => actual[key] === expected[key]);
      case 'String': case 'Number': case 'Boolean': case 'BigInt': case 'Symbol': return Object.is(slotsOf(actual)[0], slotsOf(expected)[0]);
      case 'Promise': case 'WeakMap': case 'WeakSet': return false;
      default: return actual[Symbol.toStringTag] !== 'URL' || actual.href === expected.href;
    }
  }

  #errors(actual, expected) {
    const isOmitted = (key) => this.isPartial && (key === 'cause' ? !Object.hasOwn(expected, key) : !expected[key]);
    const agrees = (key) => isOmitted(key) || this.equal(actual[key], expected[key]);
    return ['name', 'message', 'cause', 'errors'].every(agrees) &&
      (isOmitted('cause') || Object.hasOwn(actual, 'cause') === Object.hasOwn(expected, 'cause'));
  }

  /** A partial list is a subsequence. */
  #lists(actual, expected) {
    if (!this.#hasRoom(actual.length, expected.length)) return false;
    for (let index = 0, at = 0; index < expected.length; index++) {
      const isHole = !(index in expected);
      if (!this.isPartial) {
        if (isHole === index in actual || !this.equal(actual[index], expected[index])) return false;
      } else if (!isHole) {
        while (at < actual.length && !(at in actual && this.equal(actual[at], expected[index]))) at++;
        if (at++ >= actual.length) return false;
      }
    }
    return true;
  }

  /** Each expected entry takes an actual one: that with the very same key, or else any that is equal. */
  #collections(actual, expected, hasValues) {
    if (!this.#hasRoom(actual.size, expected.size)) return false;
    const unused = new Map(actual.entries());
    const isSame = ([key, value]) => unused.has(key) && (!hasValues || this.equal(unused.get(key), value)) && unused.delete(key);
    return [...expected.entries()].filter((entry) => !isSame(entry)).every(([key, value]) => {
      if (this.isStrict && !isObject(key)) return false;
      const match = unused.entries().find((other) => this.equal(other[0], key) && (!hasValues || this.equal(other[1], value)));
      return match !== undefined && unused.delete(match[0]);
    });
  }

  #keysOf(kind, object) {
    const isList = (kind === 'Array' || kind === 'TypedArray') && kindOf(object) !== 'Proxy';
    const all = isList ? namedKeys(object) : Reflect.ownKeys(object).filter((key) => kind !== 'Array' || !/^\d+$/.test(String(key)));
    return all.filter((key) => (this.isStrict || typeof key === 'string') && Object.prototype.propertyIsEnumerable.call(object, key));
  }

  #properties(kind, actual, expected) {
    const keys = this.#keysOf(kind, expected);
    if (!this.isPartial && this.#keysOf(kind, actual).length !== keys.length) return false;
    return keys.every((key) => Object.prototype.propertyIsEnumerable.call(actual, key) && this.equal(actual[key], expected[key]));
  }
}

function isDeepEqual(actual, expected, rules) {
  return new Comparison(rules).equal(actual, expected);
}

function isDeepStrictEqual(actual, expected, skipsPrototype = false) {
  return isDeepEqual(actual, expected, { skipsPrototype });
}

module.exports = { isDeepEqual, isDeepStrictEqual };
