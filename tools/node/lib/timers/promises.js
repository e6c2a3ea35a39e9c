// `node:timers/promises`

const { validateAbortSignal, validateBoolean, validateNumber, validateObject } = require('internal/validate');
// Taken now, so that a test's fake timers do not reach these.
const { setImmediate: startImmediate, setInterval: startInterval, setTimeout: startTimeout } = require('timers');

function abortedBy(signal) {
  return require('internal/errors').abortedBy(signal);
}

/** Calls `start` for a timer, which `options` may unreference or abort. Gives what stops it. */
function supervise(options, start, onAbort) {
  validateObject(options, 'options');
  const { signal, ref = true } = options;
  validateAbortSignal(signal, 'options.signal');
  validateBoolean(ref, 'options.ref');
  if (signal?.aborted) throw abortedBy(signal);

  const timer = start();
  if (!ref) timer.unref();
  function stop() {
    timer[Symbol.dispose]();
    signal?.removeEventListener('abort', abort);
  }
  function abort() {
    stop();
    onAbort(abortedBy(signal));
  }
  signal?.addEventListener('abort', abort);
  return stop;
}

function once(start, value, options) {
  return new Promise((resolve, reject) => {
    const stop = supervise(options, () => start(fire), reject);
    function fire() {
      stop();
      resolve(value);
    }
  });
}

function checkDelay(delay) {
  if (delay !== undefined) validateNumber(delay, 'delay');
  return delay;
}

function setTimeout(delay, value, options = {}) {
  return once((fire) => startTimeout(fire, checkDelay(delay)), value, options);
}

function setImmediate(value, options = {}) {
  return once(startImmediate, value, options);
}

/** Yields once for each time that the interval has passed, however slowly it is consumed. */
async function* setInterval(delay, value, options = {}) {
  let [owed, failure, wake] = [0, undefined, undefined];
  function tick() {
    owed++;
    wake?.();
  }
  const stop = supervise(options, () => startInterval(tick, checkDelay(delay)), (error) => {
    failure = error;
    wake?.();
  });
  try {
    for (;;) {
      for (; owed > 0; owed--) yield value;
      if (failure !== undefined) throw failure;
      await new Promise((resolve) => (wake = resolve));
    }
  } finally {
    stop();
  }
}

const scheduler = {
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
