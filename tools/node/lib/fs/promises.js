// `node:fs/promises`

const { constants } = require('internal/fs/constants');
const { promiseOf } = require('internal/fs/operations');

const ON_PATHS = `access chmod chown copyFile cp lchown link lstat lutimes mkdir mkdtemp opendir readdir readlink realpath
  rename rm rmdir stat statfs symlink truncate unlink utimes`.split(/\s+/);

async function open(path, flags, mode) {
  const { FileHandle } = require('internal/fs/handle');
  return new FileHandle(await promiseOf('open', [path, flags, mode]));
}

/** A handle's descriptor, or any other value as it is. */
function unwrap(file) {
  return typeof file?.fd === 'number' ? file.fd : file;
}

/** The data may also be an iterable or a stream. */
async function store(name, file, data, options) {
  const isWhole = typeof data === 'string' || ArrayBuffer.isView(data);
  if (isWhole || !(data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator])) return promiseOf(name, [unwrap(file), data, options]);
  const { flag = name === 'appendFile' ? 'a' : 'w', mode } = require('internal/fs/arguments').toOptions(options);
  await using opened = unwrap(file) === file ? await open(file, flag, mode) : undefined;
  for await (const chunk of data) await promiseOf(name, [unwrap(opened ?? file), chunk, options]);
}

async function* watch(path, options) {
  const watcher = require('internal/fs/watch').watch(path, options);
  try {
    for await (const [eventType, filename] of require('events').on(watcher, 'change', { signal: options?.signal })) {
      yield { eventType, filename };
    }
  } finally {
    watcher.close();
  }
}

module.exports = {
  appendFile: (file, data, options) => store('appendFile', file, data, options),
  constants,
  async* glob(...args) {
    yield* await promiseOf('glob', args);
  },
  open,
  readFile: (file, options) => promiseOf('readFile', [unwrap(file), options]),
  watch,
  writeFile: (file, data, options) => store('writeFile', file, data, options),
};
for (const name of ON_PATHS) module.exports[name] = { [name]: (...args) => promiseOf(name, args) }[name];
