// Watching files, by comparing their status at intervals. That works on every file system, and
// misses a change that is undone within an interval.

const EventEmitter = require('events');
const paths = require('path');
const { setTimeout } = require('timers');
const { toOptions, toPath, toText } = require('internal/fs/arguments');
const { readdir } = require('internal/fs/entries');
const { lstat, stat } = require('internal/fs/metadata');
const { finishSync, finishWithCallback } = require('internal/fs/operations');
const { BigIntStats, Stats } = require('internal/fs/stats');
const { validateFunction } = require('internal/validate');

const WATCH_INTERVAL = 100;
const WATCH_FILE_INTERVAL = 5007;
const COMPARED = ['ino', 'mode', 'size', 'mtimeMs', 'ctimeMs'];

function differ(before, after) {
  return COMPARED.some((field) => before[field] !== after[field]);
}

/** Calls `compare(before, after)` with what the operation `observe` gives, again and again. */
class Watcher extends EventEmitter {
  #timer;

  constructor(observe, compare, interval, persistent = true) {
    super();
    let before = finishSync(observe());
    this.#timer = setTimeout(() => finishWithCallback(observe(), (error, after) => {
      if (this.#timer === undefined) return;
      this.#timer.refresh();
      if (error !== null) return this.emit('error', error);
      const earlier = before;
      before = after;
      compare(earlier, after);
    }), interval);
    if (!persistent) this.unref();
  }

  close() {
    if (this.#timer === undefined) return;
    this.#timer.close();
    this.#timer = undefined;
    require('internal/next_tick').nextTick(() => this.emit('close'));
  }

  ref() {
    this.#timer?.ref();
    return this;
  }

  unref() {
    this.#timer?.unref();
    return this;
  }
}

/** The status of a file, or of each entry of a directory, by name. */
function* survey(path, recursive) {
  const found = new Map();
  try {
    const status = yield* stat(path);
    if (!status.isDirectory()) return found.set(paths.basename(path), status);
    for (const name of yield* readdir(path, { recursive })) {
      const entry = yield* lstat(paths.join(path, name), { throwIfNoEntry: false });
      if (entry !== undefined) found.set(name, entry);
    }
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
  }
  return found;
}

function watch(path, options, listener = typeof options === 'function' ? options : undefined) {
  const { persistent, recursive, signal } = toOptions(options);
  path = paths.resolve(toText(toPath(path)));
  finishSync(stat(path));
  function compare(before, after) {
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const [old, present] = [before.get(name), after.get(name)];
      if (old?.ino !== present?.ino) watcher.emit('change', 'rename', name);
      else if (!present.isDirectory() && differ(old, present)) watcher.emit('change', 'change', name);
    }
  }
  const watcher = new Watcher(() => survey(path, recursive), compare, WATCH_INTERVAL, persistent);
  if (listener !== undefined) watcher.on('change', listener);
  if (signal?.aborted) watcher.close();
  else signal?.addEventListener('abort', () => watcher.close(), { once: true });
  return watcher;
}

/** The watcher of `watchFile` for each absolute path. */
const watchersByPath = new Map();

function watchFile(path, options, listener = options) {
  validateFunction(listener, 'listener');
  const { bigint, interval = WATCH_FILE_INTERVAL, persistent } = toOptions(options);
  path = paths.resolve(toText(toPath(path)));
  if (!watchersByPath.has(path)) {
    function* observe() {
      try {
        return yield* stat(path, { bigint });
      } catch {
        return bigint ? new BigIntStats(Array(18).fill(0n)) : new Stats(Array(18).fill(0));
      }
    }
    const compare = (before, after) => differ(before, after) && watcher.emit('change', after, before);
    const watcher = new Watcher(observe, compare, interval, persistent);
    watchersByPath.set(path, watcher);
  }
  return watchersByPath.get(path).on('change', listener);
}

function unwatchFile(path, listener) {
  path = paths.resolve(toText(toPath(path)));
  const watcher = watchersByPath.get(path);
  if (typeof listener === 'function') watcher?.off('change', listener);
  else watcher?.removeAllListeners('change');
  if (watcher?.listenerCount('change') !== 0) return;
  watcher.close();
  watchersByPath.delete(path);
}

module.exports = { unwatchFile, watch, watchFile };
