// The operations on open files.

const native = binding('fs');
const { isUtf8, toBuffer, toDescriptor, toFlags, toMode, toPath } = require('internal/fs/arguments');
const { validateInteger, validateObject, validateView } = require('internal/validate');

/** The most that one system call moves, because the binding works on a copy. */
const CHUNK = 1 << 20;
const CURRENT = -1;

function* open(path, flags, mode) {
  return yield [native.open, toPath(path), toFlags(flags), toMode(mode, 0o666)];
}

function* close(fd) {
  yield [native.close, toDescriptor(fd)];
}

/** Runs `use(fd)` on a file that is open only meanwhile. */
function* withFile(path, flags, mode, use) {
  const fd = yield* open(path, flags, mode);
  try {
    return yield* use(fd);
  } finally {
    yield [native.close, fd];
  }
}

function toPosition(position) {
  if (typeof position === 'bigint') position = Number(position);
  if (position === undefined || position === null) return CURRENT;
  validateInteger(position, 'position', CURRENT);
  return position;
}

function advance(position, count) {
  return position === CURRENT ? CURRENT : position + count;
}

/** The `[offset, length, position]` of a read or a write, which may be given in an object. */
function toRange(buffer, offset, length, position) {
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
  validateInteger((offset ??= 0), 'offset', 0, buffer.byteLength);
  validateInteger((length ??= buffer.byteLength - offset), 'length', 0, buffer.byteLength - offset);
  return [offset, length, toPosition(position)];
}

/** Stops at the first short read. */
function* readInto(fd, buffer, offset, length, position) {
  let done = 0;
  while (done < length) {
    const wanted = Math.min(length - done, CHUNK);
    const count = yield [native.read, fd, buffer, offset + done, wanted, advance(position, done)];
    done += count;
    if (count < wanted) break;
  }
  return done;
}

function* read(fd, buffer, ...range) {
  toDescriptor(fd);
  if (!ArrayBuffer.isView(buffer) && range.length === 0) {
    if (buffer !== undefined && buffer !== null) validateObject(buffer, 'buffer');
    [buffer, range] = [buffer?.buffer ?? require('buffer').Buffer.alloc(16384), [buffer]];
  }
  validateView(buffer, 'buffer');
  return { bytesRead: yield* readInto(fd, buffer, ...toRange(buffer, ...range)), buffer };
}

function* writeFrom(fd, buffer, offset, length, position) {
  let done = 0;
  do {
    const chunk = new Uint8Array(buffer.buffer, buffer.byteOffset + offset + done, Math.min(length - done, CHUNK));
    const count = yield [native.write, fd, chunk, advance(position, done)];
    done += count;
    if (count < chunk.length) break;
  } while (done < length);
  return done;
}

function* writeText(fd, text, encoding, position) {
  if (text.length <= CHUNK && isUtf8(encoding || 'utf8')) return yield [native.write, fd, text, position];
  const bytes = toBuffer(text, encoding);
  return yield* writeFrom(fd, bytes, 0, bytes.length, position);
}

function checkData(data, name) {
  if (typeof data === 'string' || ArrayBuffer.isView(data)) return;
  throw require('internal/errors').invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

/** `write(fd, buffer, offset, length, position)` or `write(fd, string, position, encoding)` */
function* write(fd, buffer, ...rest) {
  toDescriptor(fd);
  checkData(buffer, 'buffer');
  const steps = typeof buffer === 'string'
    ? writeText(fd, buffer, rest[1], typeof rest[0] === 'number' ? toPosition(rest[0]) : CURRENT)
    : writeFrom(fd, buffer, ...toRange(buffer, ...rest));
  return { bytesWritten: yield* steps, buffer };
}

function* transferEach(transfer, fd, buffers, position) {
  toDescriptor(fd);
  if (!Array.isArray(buffers) || !buffers.every(ArrayBuffer.isView)) {
    throw require('internal/errors').invalidArgType('buffers', 'ArrayBufferView[]', buffers);
  }
  let done = 0;
  for (const buffer of buffers) {
    const count = yield* transfer(fd, buffer, 0, buffer.byteLength, advance(toPosition(position), done));
    done += count;
    if (count < buffer.byteLength) break;
  }
  return done;
}

function* readv(fd, buffers, position) {
  return { bytesRead: yield* transferEach(readInto, fd, buffers, position), buffers };
}

function* writev(fd, buffers, position) {
  return { bytesWritten: yield* transferEach(writeFrom, fd, buffers, position), buffers };
}

function* fsync(fd) {
  yield [native.sync, toDescriptor(fd), false];
}

function* fdatasync(fd) {
  yield [native.sync, toDescriptor(fd), true];
}

function* ftruncate(fd, length = 0) {
  validateInteger(length, 'len');
  yield [native.truncate, toDescriptor(fd), length];
}

function* truncate(path, length = 0) {
  validateInteger(length, 'len');
  yield* withFile(path, 'r+', undefined, (fd) => ftruncate(fd, length));
}

module.exports = {
  CHUNK, CURRENT, checkData, close, fdatasync, fsync, ftruncate, open, read, readInto, readv, truncate, withFile, write, writev,
};
