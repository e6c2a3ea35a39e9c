// `node:fs`. Each operation is written once, in `internal/fs`, and gets its forms here.

const { constants } = require('internal/fs/constants');
const { NAMES, finishSync, finishWithCallback, start } = require('internal/fs/operations');
const { defineLazy, forwardLazily } = require('internal/lazy');

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

/** The operations that give an object, whose two properties are a callback's arguments. */
const PAIRS = {
  __proto__: null,
  read: ['bytesRead', 'buffer'],
  readv: ['bytesRead', 'buffers'],
  write: ['bytesWritten', 'buffer'],
  writev: ['bytesWritten', 'buffers'],
};

function syncForm(name) {
  const [key, count] = [`${name}Sync`, PAIRS[name]?.[0]];
  return {
    [key](...args) {
      const value = finishSync(start(name, args));
      return count === undefined ? value : value[count];
    },
  }[key];
}

function callbackForm(name) {
  const pair = PAIRS[name];
  return {
    [name](...args) {
      const callback = args.length > 0 && typeof args.at(-1) === 'function' ? args.pop() : absentCallback(name, args);
      finishWithCallback(start(name, args), (error, value) => {
        if (error !== null) callback(error);
        else if (pair !== undefined) callback(null, value[pair[0]], value[pair[1]]);
        else if (value === undefined) callback(null);
        else callback(null, value);
      });
    },
  }[name];
}

/** Only `close` may do without one. */
function absentCallback(name, args) {
  if (name !== 'close' || args[1] !== undefined) require('internal/validate').validateFunction(args.at(-1), 'cb');
  return (error) => {
    if (error !== null) throw error;
  };
}

const fs = (module.exports = {});
for (const name of NAMES) {
  fs[name] = callbackForm(name);
  fs[`${name}Sync`] = syncForm(name);
}
fs.realpath.native = callbackForm('realpath');
fs.realpathSync.native = syncForm('realpath');

const readAnyFileSync = fs.readFileSync;
fs.readFileSync = function readFileSync(path, options) {
  return require('internal/fs/contents').readTextSync(path, options) ?? readAnyFileSync(path, options);
};

fs.exists = function exists(path, callback) {
  require('internal/validate').validateFunction(callback, 'cb');
  finishWithCallback(start('exists', [path]), (error, isThere) => callback(isThere));
};

for (const name of [...Object.keys(PAIRS), 'exists']) {
  const value = (...args) => require('internal/fs/operations').promiseOf(name, args);
  Object.defineProperty(fs[name], PROMISIFIED, { value, configurable: true });
}

fs.openAsBlob = async function openAsBlob(path, options) {
  return new (require('buffer').Blob)([await require('fs/promises').readFile(path)], options);
};

forwardLazily(fs, 'internal/fs/streams', ['createReadStream', 'createWriteStream']);
forwardLazily(fs, 'internal/fs/watch', ['watch', 'watchFile', 'unwatchFile']);
defineLazy(fs, 'internal/fs/streams', ['ReadStream', 'WriteStream']);
defineLazy(fs, 'internal/fs/stats', ['Dirent', 'Stats']);
defineLazy(fs, 'internal/fs/dir', ['Dir']);
fs.constants = constants;
Object.defineProperty(fs, 'promises', { get: () => require('fs/promises'), enumerable: true, configurable: true });
