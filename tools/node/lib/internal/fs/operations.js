// Running the operations on files.
//
// An operation is a generator. It checks its arguments, and yields each system call that it needs as
// `[function, ...arguments]`; it gets the call's result back, or its error thrown. It may also yield
// a promise, unless it is being run synchronously.

const BY_FILE = {
  descriptors: 'open close read readv write writev fsync fdatasync ftruncate truncate',
  contents: 'readFile writeFile appendFile copyFile',
  entries: 'readdir opendir mkdir mkdtemp rmdir unlink rename link symlink readlink realpath',
  metadata: 'stat lstat fstat statfs access exists chmod fchmod chown lchown fchown utimes lutimes futimes',
  trees: 'cp rm',
  glob: 'glob',
};

/** For each operation its generator, or until the first use the name of its file. */
const operations = new Map();
for (const file of Object.keys(BY_FILE)) {
  for (const name of BY_FILE[file].split(' ')) operations.set(name, file);
}

function start(name, args) {
  let operation = operations.get(name);
  if (typeof operation === 'string') operations.set(name, (operation = require(`internal/fs/${operation}`)[name]));
  return Reflect.apply(operation, undefined, args);
}

function finishSync(steps) {
  let step = steps.next();
  while (!step.done) {
    let result;
    try {
      if (!Array.isArray(step.value)) throw require('internal/errors').invalidReturnValue('boolean', 'filter', step.value);
      result = Reflect.apply(step.value.shift(), undefined, step.value);
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(result);
  }
  return step.value;
}

/** What goes wrong before the first system call is thrown. `callback` is never called at once. */
function finishWithCallback(steps, callback) {
  function perform(call) {
    if (Array.isArray(call)) Reflect.apply(call.shift(), resume, call);
    else call.then((value) => later(resume, null, value), (error) => later(resume, error ?? new Error('Rejected')));
  }
  function resume(error, result) {
    let step;
    try {
      step = error === null ? steps.next(result) : steps.throw(error);
      if (!step.done) return perform(step.value);
    } catch (failure) {
      return callback(failure);
    }
    callback(null, step.value);
  }
  const first = steps.next();
  if (first.done) later(callback, null, first.value);
  else perform(first.value);
}

function later(...call) {
  require('internal/next_tick').nextTick(...call);
}

function promiseOf(name, args) {
  return new Promise((resolve, reject) => {
    finishWithCallback(start(name, args), (error, value) => (error === null ? resolve(value) : reject(error)));
  });
}

module.exports = { NAMES: [...operations.keys()], finishSync, finishWithCallback, promiseOf, start };
