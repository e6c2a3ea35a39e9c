// The operations on the whole contents of a file.

const native = binding('fs');
const { checkAborted, isUtf8, toBuffer, toDescriptor, toOptions, toPath } = require('internal/fs/arguments');
const { constants } = require('internal/fs/constants');

/** How much is read at a time of a file that does not tell its size. */
const UNSIZED_READ = 64 << 10;
const MAX_FILE_SIZE = 2 ** 31 - 1;

function descriptors() {
  return require('internal/fs/descriptors');
}

/** Runs `use(fd)` on a file that is given by its descriptor or by its path. */
function withEither(file, flags, mode, use) {
  return typeof file === 'number' ? use(toDescriptor(file)) : descriptors().withFile(file, flags, mode, use);
}

function* readAll(fd, signal) {
  const { Buffer } = require('buffer');
  const { CHUNK, CURRENT, readInto } = descriptors();
  const stats = yield* require('internal/fs/metadata').fstat(fd);
  const size = stats.isFile() ? stats.size : 0;
  if (size > MAX_FILE_SIZE) {
    throw require('internal/errors').codedError(RangeError, 'ERR_FS_FILE_TOO_LARGE', `File size (${size}) is greater than 2 GiB`);
  }
  const chunks = [];
  let [room, filled] = [Buffer.allocUnsafeSlow(size || UNSIZED_READ), 0];
  for (;;) {
    checkAborted(signal);
    const count = yield* readInto(fd, room, filled, Math.min(room.length - filled, CHUNK), CURRENT);
    filled += count;
    if (size > 0 && filled === size) return room;
    if (count === 0) return Buffer.concat([...chunks, room.subarray(0, filled)]);
    if (filled === room.length) {
      chunks.push(room);
      [room, filled] = [Buffer.allocUnsafeSlow(UNSIZED_READ), 0];
    }
  }
}

function* readFile(file, options) {
  const { encoding, flag, signal } = toOptions(options);
  const contents = yield* withEither(file, flag, undefined, (fd) => readAll(fd, signal));
  return encoding ? contents.toString(encoding) : contents;
}

/** The text of a file, if the arguments are the usual ones that need no buffer. */
function readTextSync(file, options) {
  if (typeof file !== 'string' || !isUtf8(options?.encoding ?? options) || (options.flag ?? 'r') !== 'r') return undefined;
  return native.readText(toPath(file));
}

function* writeAll(fd, data, encoding, signal) {
  const { CHUNK, write } = descriptors();
  if (typeof data === 'string') {
    if (data.length <= CHUNK && isUtf8(encoding || 'utf8')) return yield [native.write, fd, data];
    data = toBuffer(data, encoding);
  }
  for (let done = 0; done < data.byteLength; ) {
    checkAborted(signal);
    done += (yield* write(fd, data, done, Math.min(data.byteLength - done, CHUNK))).bytesWritten;
  }
}

function* store(file, data, options, defaultFlag) {
  const { encoding, flag, flush, mode, signal } = toOptions(options);
  descriptors().checkData(data, 'data');
  if (signal?.aborted) {
    // The failure must not be thrown at once, and must leave the file as it is.
    yield [native.access, '/', 0, true];
    checkAborted(signal);
  }
  yield* withEither(file, flag ?? defaultFlag, mode, function* (fd) {
    yield* writeAll(fd, data, encoding, signal);
    if (flush) yield [native.sync, fd];
  });
}

function* copyFile(source, destination, mode) {
  require('internal/validate').validateInt32((mode ??= 0), 'mode', 0, 7);
  yield [native.copyFile, toPath(source, 'src'), toPath(destination, 'dest'), mode & constants.COPYFILE_EXCL];
}

module.exports = {
  appendFile: (file, data, options) => store(file, data, options, 'a'),
  copyFile,
  readFile,
  readTextSync,
  writeFile: (file, data, options) => store(file, data, options, 'w'),
};
