// The methods of Buffer that read and write numbers: `readUInt16LE`, `writeDoubleBE` and so on.

const { validateInteger, validateNumber } = require('internal/validate');

function outOfRange(name, range, value) {
  return require('internal/errors').outOfRange(name, range, value);
}

function valueOutOfRange(value, size, isSigned) {
  const [bits, n] = [size * 8 - Number(isSigned), typeof value === 'bigint' ? 'n' : ''];
  const power = `2${n} ** ${bits}${n}`;
  const range = size > 4
    ? `>= ${isSigned ? `-(${power})` : `0${n}`} and < ${power}`
    : `>= ${isSigned ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`;
  return outOfRange('value', range, value);
}

function defineNumberMethods(prototype, outOfBounds) {
  function checkRoom(buffer, offset, size) {
    if (typeof offset === 'number' && buffer[offset] !== undefined && offset + size <= buffer.length) return;
    validateNumber(offset, 'offset');
    if (Math.floor(offset) !== offset) throw outOfRange('offset', 'an integer', offset);
    throw buffer.length < size ? outOfBounds() : outOfRange('offset', `>= 0 and <= ${buffer.length - size}`, offset);
  }

  function readInteger(buffer, offset, size, isSigned, isLittle) {
    checkRoom(buffer, offset, size);
    const step = isLittle ? -1 : 1;
    let at = isLittle ? offset + size - 1 : offset;
    let value = isSigned ? (buffer[at] << 24) >> 24 : buffer[at];
    for (let left = size - 1; left > 0; left--) value = value * 256 + buffer[(at += step)];
    return value;
  }

  function writeInteger(buffer, number, offset, size, isSigned, isLittle) {
    const limit = size < 4 ? 1 << (size * 8 - isSigned) : 2 ** (size * 8 - isSigned);
    if (number > limit - 1 || number < (isSigned ? -limit : 0)) throw valueOutOfRange(number, size, isSigned);
    checkRoom(buffer, offset, size);
    const step = isLittle ? 1 : -1;
    let at = isLittle ? offset : offset + size - 1;
    for (let index = 0; index < size; index++, at += step) {
      buffer[at] = index < 4 ? number >> (index * 8) : Math.floor(number / 2 ** (index * 8));
    }
    return offset + size;
  }

  // Floats and BigInts pass through these eight bytes, in big-endian order.
  const scratch = new Uint8Array(8);
  const scratchView = new DataView(scratch.buffer);

  function load(buffer, offset, size, isLittle) {
    checkRoom(buffer, offset, size);
    for (let index = 0; index < size; index++) scratch[isLittle ? size - 1 - index : index] = buffer[offset + index];
    return scratchView;
  }

  function store(buffer, offset, size, isLittle) {
    checkRoom(buffer, offset, size);
    for (let index = 0; index < size; index++) buffer[offset + index] = scratch[isLittle ? size - 1 - index : index];
    return offset + size;
  }

  function define(type, read, write) {
    for (const spelling of [type, type.replace('UInt', 'Uint')]) {
      prototype[`read${spelling}`] = read;
      prototype[`write${spelling}`] = write;
    }
  }

  function defineInteger(type, size, isSigned, isLittle) {
    define(
      type,
      function read(offset = 0) {
        return readInteger(this, offset, size, isSigned, isLittle);
      },
      function write(value, offset = 0) {
        return writeInteger(this, +value, offset, size, isSigned, isLittle);
      },
    );
  }

  function defineSized(type, isSigned, isLittle) {
    const checked = (size) => {
      validateInteger(size, 'byteLength');
      if (size < 1 || size > 6) throw outOfRange('byteLength', '>= 1 and <= 6', size);
      return size;
    };
    define(
      type,
      function read(offset, size) {
        return readInteger(this, offset, checked(size), isSigned, isLittle);
      },
      function write(value, offset, size) {
        return writeInteger(this, +value, offset, checked(size), isSigned, isLittle);
      },
    );
  }

  function defineBigInt(type, isSigned, isLittle) {
    define(
      type,
      function read(offset = 0) {
        const view = load(this, offset, 8, isLittle);
        return isSigned ? view.getBigInt64(0) : view.getBigUint64(0);
      },
      function write(value, offset = 0) {
        if (typeof value !== 'bigint') throw new TypeError('Cannot mix BigInt and other types, use explicit conversions');
        if (BigInt[isSigned ? 'asIntN' : 'asUintN'](64, value) !== value) throw valueOutOfRange(value, 8, isSigned);
        scratchView.setBigInt64(0, value);
        return store(this, offset, 8, isLittle);
      },
    );
  }

  function defineFloat(type, size, isLittle) {
    define(
      type,
      function read(offset = 0) {
        const view = load(this, offset, size, isLittle);
        return size === 4 ? view.getFloat32(0) : view.getFloat64(0);
      },
      function write(value, offset = 0) {
        if (size === 4) scratchView.setFloat32(0, value);
        else scratchView.setFloat64(0, value);
        return store(this, offset, size, isLittle);
      },
    );
  }

  defineInteger('UInt8', 1, false, true);
  defineInteger('Int8', 1, true, true);
  for (const [order, isLittle] of [['LE', true], ['BE', false]]) {
    for (const [sign, isSigned] of [['UInt', false], ['Int', true]]) {
      defineInteger(`${sign}16${order}`, 2, isSigned, isLittle);
      defineInteger(`${sign}32${order}`, 4, isSigned, isLittle);
      defineSized(`${sign}${order}`, isSigned, isLittle);
      defineBigInt(`Big${sign}64${order}`, isSigned, isLittle);
    }
    defineFloat(`Float${order}`, 4, isLittle);
    defineFloat(`Double${order}`, 8, isLittle);
  }
}

module.exports = { defineNumberMethods };
