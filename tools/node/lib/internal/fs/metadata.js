// The operations on what the system records about a file.

const native = binding('fs');
const { toDescriptor, toMode, toPath, toTime } = require('internal/fs/arguments');
const { validateInt32, validateInteger } = require('internal/validate');

function* statusOf(target, followsLink, options) {
  const isBig = Boolean(options?.bigint);
  const fields = yield [native.stat, target, followsLink, isBig, options?.throwIfNoEntry === false];
  if (fields === undefined) return undefined;
  const { BigIntStats, Stats } = require('internal/fs/stats');
  return isBig ? new BigIntStats(fields) : new Stats(fields);
}

function* statfs(path, options) {
  const [type, bsize, blocks, bfree, bavail, files, ffree] = yield [native.statfs, toPath(path), options?.bigint];
  return { type, bsize, blocks, bfree, bavail, files, ffree };
}

function* access(path, mode) {
  validateInt32((mode ??= 0), 'mode', 0, 7);
  yield [native.access, toPath(path), mode];
}

function* exists(path) {
  try {
    return Boolean(yield [native.access, toPath(path), 0, true]);
  } catch {
    return false;
  }
}

function* changeMode(target, followsLink, mode) {
  yield [native.chmod, target, toMode(mode)];
}

function* changeOwner(target, followsLink, uid, gid) {
  validateInteger(uid, 'uid', -1, 2 ** 32 - 1);
  validateInteger(gid, 'gid', -1, 2 ** 32 - 1);
  yield [native.chown, target, followsLink, uid, gid];
}

function* changeTimes(target, followsLink, atime, mtime) {
  yield [native.utimes, target, followsLink, toTime(atime, 'atime'), toTime(mtime, 'mtime')];
}

module.exports = { access, exists, statfs };
for (const [name, operation] of Object.entries({ stat: statusOf, chmod: changeMode, chown: changeOwner, utimes: changeTimes })) {
  module.exports[name] = (path, first, second) => operation(toPath(path), true, first, second);
  module.exports[`l${name}`] = (path, first, second) => operation(toPath(path), false, first, second);
  module.exports[`f${name}`] = (fd, first, second) => operation(toDescriptor(fd), true, first, second);
}
