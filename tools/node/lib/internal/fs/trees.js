// The operations on a directory with all that is in it.

const native = binding('fs');
const paths = require('path');
const { childOf, toPath, toText } = require('internal/fs/arguments');
const { constants } = require('internal/fs/constants');
const { entriesOf, mkdir } = require('internal/fs/entries');
const { lstat, stat, utimes } = require('internal/fs/metadata');
const { validateObject } = require('internal/validate');

const IF_PRESENT = { throwIfNoEntry: false };

function refusal(code, message, syscall, path) {
  return Object.assign(require('internal/errors').codedError(Error, code, `${message}: ${toText(path)}`), { syscall, path });
}

function* rm(path, options = {}) {
  validateObject(options, 'options');
  path = toPath(path);
  const status = yield* lstat(path, { throwIfNoEntry: !options.force });
  if (status?.isDirectory() && !options.recursive) throw refusal('ERR_FS_EISDIR', 'Path is a directory', 'rm', path);
  if (status !== undefined) yield* remove(path, status.isDirectory());
}

/** It follows no link. Names are taken as bytes, since they need not be UTF-8. */
function* remove(path, isDirectory) {
  try {
    for (const [name, type] of isDirectory ? yield* entriesOf(path, 'buffer') : []) {
      yield* remove(childOf(path, name), type === constants.UV_DIRENT_DIR);
    }
    yield [isDirectory ? native.rmdir : native.unlink, path];
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
  }
}

function* cp(source, destination, options = {}) {
  validateObject(options, 'options');
  const [from, to] = [toText(toPath(source, 'src')), toText(toPath(destination, 'dest'))];
  const status = yield* (options.dereference ? stat : lstat)(from);
  if (status.isDirectory() && (yield* realPathOf(to)).concat('/').startsWith(childOf(yield* realPathOf(from), ''))) {
    throw refusal('ERR_FS_CP_EINVAL', `Cannot copy ${from} to a subdirectory of self`, 'cp', to);
  }
  yield* copy(from, to, options);
}

/** The real path that a file has, or would have if it were made. */
function* realPathOf(path) {
  if ((yield* stat(path, IF_PRESENT)) !== undefined) return yield [native.realpath, path];
  return paths.join(yield* realPathOf(paths.dirname(path)), paths.basename(path));
}

function* copy(from, to, options) {
  const verdict = options.filter === undefined || options.filter(from, to);
  if (!(verdict instanceof Promise ? yield verdict : verdict)) return;
  const examine = options.dereference ? stat : lstat;
  const [source, present] = [yield* examine(from), yield* examine(to, IF_PRESENT)];
  if (present === undefined) yield* mkdir(paths.dirname(to), { recursive: true });
  else checkTarget(source, present, from, to);

  if (source.isDirectory()) {
    if (!options.recursive) throw refusal('ERR_FS_EISDIR', 'Recursive option not enabled, cannot copy a directory', 'cp', from);
    if (present === undefined) yield* mkdir(to);
    for (const [name] of yield* entriesOf(from)) yield* copy(paths.join(from, name), paths.join(to, name), options);
    if (present === undefined) yield [native.chmod, to, source.mode];
  } else if (present === undefined || (options.force ?? true)) {
    yield* copyLeaf(from, to, source, present, options);
  } else if (options.errorOnExist) {
    throw refusal('ERR_FS_CP_EEXIST', 'Target already exists', 'cp', to);
  }
}

function checkTarget(source, present, from, to) {
  if (source.dev === present.dev && source.ino === present.ino) throw refusal('ERR_FS_CP_EINVAL', 'src and dest cannot be the same', 'cp', to);
  if (source.isDirectory() === present.isDirectory()) return;
  if (source.isDirectory()) throw refusal('ERR_FS_CP_DIR_TO_NON_DIR', `Cannot overwrite a non-directory with the directory ${from}`, 'cp', to);
  throw refusal('ERR_FS_CP_NON_DIR_TO_DIR', `Cannot overwrite a directory with the non-directory ${from}`, 'cp', to);
}

function* copyLeaf(from, to, source, present, options) {
  if (source.isFIFO()) throw refusal('ERR_FS_CP_FIFO_PIPE', 'Cannot copy a FIFO pipe', 'cp', from);
  if (source.isSocket()) throw refusal('ERR_FS_CP_SOCKET', 'Cannot copy a socket file', 'cp', from);
  if (present !== undefined) yield [native.unlink, to];
  if (source.isSymbolicLink()) {
    const target = yield [native.readlink, from];
    return yield [native.symlink, options.verbatimSymlinks ? target : paths.resolve(paths.dirname(from), target), to];
  }
  yield [native.copyFile, from, to];
  if (options.preserveTimestamps) yield* utimes(to, source.atime, source.mtime);
}

module.exports = { cp, rm };
