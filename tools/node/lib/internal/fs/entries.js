// The operations on the entries of directories.

const native = binding('fs');
const { childOf, decodeName, needsRawNames, toMode, toOptions, toPath, toText } = require('internal/fs/arguments');
const { constants } = require('internal/fs/constants');

/** The `[name, type]` of each entry, where the type is a `UV_DIRENT_` constant. */
function* entriesOf(directory, encoding) {
  const flat = yield [native.readdir, directory, needsRawNames(encoding)];
  const entries = [];
  for (let index = 0; index < flat.length; index += 2) entries.push([decodeName(flat[index], encoding), flat[index + 1]]);
  return entries;
}

function* readdir(path, options) {
  const { encoding, recursive, withFileTypes } = toOptions(options);
  const Dirent = withFileTypes && require('internal/fs/stats').Dirent;
  const [found, pending] = [[], [{ directory: toPath(path), relative: undefined }]];
  for (const { directory, relative } of pending) {
    for (const [name, type] of yield* entriesOf(directory, encoding)) {
      const fromRoot = relative === undefined ? name : childOf(relative, name);
      found.push(withFileTypes ? new Dirent(name, type, directory) : fromRoot);
      if (!recursive || type !== constants.UV_DIRENT_DIR) continue;
      const child = typeof name === 'string' ? require('path').join(toText(directory), name) : childOf(directory, name);
      pending.push({ directory: child, relative: fromRoot });
    }
  }
  return found;
}

function* opendir(path, options) {
  const { Dir } = require('internal/fs/dir');
  return new Dir(toPath(path), yield* readdir(path, { ...toOptions(options), withFileTypes: true }));
}

function* mkdir(path, options) {
  const { mode, recursive } = typeof options === 'object' && options !== null ? options : { mode: options };
  const permissions = toMode(mode, 0o777);
  if (recursive) return yield* makeWithParents(toText(toPath(path)), permissions);
  yield [native.mkdir, toPath(path), permissions];
}

/** Gives the first directory that it made, if any. */
function* makeWithParents(path, mode, hasParent = false) {
  try {
    yield [native.mkdir, path, mode];
    return path;
  } catch (error) {
    const parent = require('path').dirname(path);
    if (error.code === 'ENOENT' && !hasParent && parent !== path && path !== '') {
      const firstParent = yield* makeWithParents(parent, mode);
      const made = yield* makeWithParents(path, mode, true);
      return firstParent ?? made;
    }
    const present = yield* require('internal/fs/metadata').stat(path, { throwIfNoEntry: false });
    if (!present?.isDirectory()) throw error;
  }
}

/** An operation that gives a path. */
function* naming(call, path, options) {
  const { encoding } = toOptions(options);
  return decodeName(yield [call, path, needsRawNames(encoding)], encoding);
}

function* mkdtemp(prefix, options) {
  return yield* naming(native.mkdtemp, `${toText(toPath(prefix, 'prefix'))}XXXXXX`, options);
}

function* readlink(path, options) {
  return yield* naming(native.readlink, toPath(path), options);
}

function* realpath(path, options) {
  return yield* naming(native.realpath, toPath(path) || '.', options);
}

function* rmdir(path, options) {
  if (options?.recursive) return yield* require('internal/fs/trees').rm(path, { recursive: true });
  yield [native.rmdir, toPath(path)];
}

function* unlink(path) {
  yield [native.unlink, toPath(path)];
}

function* rename(oldPath, newPath) {
  yield [native.rename, toPath(oldPath, 'oldPath'), toPath(newPath, 'newPath')];
}

function* link(existingPath, newPath) {
  yield [native.link, toPath(existingPath, 'existingPath'), toPath(newPath, 'newPath')];
}

function* symlink(target, path) {
  yield [native.symlink, toPath(target, 'target'), toPath(path)];
}

module.exports = { entriesOf, link, mkdir, mkdtemp, opendir, readdir, readlink, realpath, rename, rmdir, symlink, unlink };
