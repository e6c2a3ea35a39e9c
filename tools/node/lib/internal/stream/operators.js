// The methods of `Readable` that are like those of iterators.

const { Queue } = require('internal/queue');
const { errors } = require('internal/stream/errors');
const { from, iterate } = require('internal/stream/iterate');
const { isIterable } = require('internal/stream/status');
const { validateAbortSignal, validateFunction, validateInteger, validateObject } = require('internal/validate');

/** What a callback gives for a chunk that is to be left out. */
const NOTHING = Symbol('nothing');

function signalOf(options) {
  if (options !== undefined && options !== null) validateObject(options, 'options');
  validateAbortSignal(options?.signal ?? undefined, 'options.signal');
  return options?.signal ?? undefined;
}

function checkSignal(signal) {
  if (signal?.aborted) throw errors().abortedBy(signal);
}

async function* chunksOf(stream, signal) {
  checkSignal(signal);
  if (signal) require('internal/stream/finished').addAbortSignal(signal, stream);
  for await (const chunk of stream) {
    checkSignal(signal);
    yield chunk;
  }
}

/** The results of `callback` in order. Up to `concurrency` calls are under way, or wait to be taken. */
async function* mapConcurrently(chunks, callback, concurrency, outer) {
  const { AbortController, AbortSignal } = require('internal/web/abort');
  const controller = new AbortController();
  const signal = outer ? AbortSignal.any([outer, controller.signal]) : controller.signal;
  const results = new Queue();
  // Both a chunk and a result are promises that never reject, so either can wait while the other is awaited.
  const arrival = () => chunks.next().then((step) => ({ step }), (error) => ({ error }));
  let arriving;
  try {
    for (let isDone = false; !isDone || results.length > 0;) {
      if (!isDone && results.length < concurrency) arriving ??= arrival();
      const event = await (arriving && results.length > 0 ? Promise.race([results.first(), arriving]) : arriving ?? results.first());
      checkSignal(outer);
      if ('error' in event) throw event.error;
      if ('step' in event) {
        [arriving, isDone] = [undefined, event.step.done];
        if (!isDone) results.push(Promise.try(callback, event.step.value, { signal }).then((value) => ({ value }), (error) => ({ error })));
      } else {
        results.shift();
        if (event.value !== NOTHING) yield event.value;
      }
    }
  } finally {
    controller.abort();
    chunks.return().catch(() => {});
  }
}

function mapped(stream, callback, options, wrap = (same) => same) {
  validateFunction(callback, 'fn');
  const [signal, concurrency] = [signalOf(options), Math.floor(options?.concurrency ?? 1)];
  validateInteger(concurrency, 'options.concurrency', 1);
  return mapConcurrently(chunksOf(stream, signal), wrap(callback), concurrency, signal);
}

/** Wraps a test so that it gives the chunks for which it is `wanted`. */
function selecting(wanted) {
  return (test) => async (chunk, options) => (Boolean(await test(chunk, options)) === wanted ? chunk : NOTHING);
}

function countOf(value) {
  const count = Number(value) || 0;
  if (count < 0) throw errors().outOfRange('number', '>= 0', count);
  return count;
}

module.exports = {
  iterator(options) {
    if (options !== undefined) validateObject(options, 'options');
    return iterate(this, options?.destroyOnReturn !== false);
  },

  compose(stream, options) {
    const [signal, composed] = [signalOf(options), require('internal/stream/compose').compose(this, stream)];
    return signal ? require('internal/stream/finished').addAbortSignal(signal, composed) : composed;
  },

  map(callback, options) {
    return from(mapped(this, callback, options));
  },

  filter(test, options) {
    return from(mapped(this, test, options, selecting(true)));
  },

  flatMap(callback, options) {
    return from((async function* flatten(results) {
      for await (const result of results) yield* isIterable(result) ? result : [result];
    })(mapped(this, callback, options)));
  },

  drop(count, options) {
    return from((async function* drop(chunks, left) {
      for await (const chunk of chunks) if (left-- <= 0) yield chunk;
    })(chunksOf(this, signalOf(options)), countOf(count)));
  },

  take(count, options) {
    return from((async function* take(chunks, left) {
      for await (const chunk of chunks) {
        if (left-- > 0) yield chunk;
        if (left <= 0) return;
      }
    })(chunksOf(this, signalOf(options)), countOf(count)));
  },

  async forEach(callback, options) {
    for await (const _ of mapped(this, callback, options));
  },

  async some(test, options) {
    for await (const _ of mapped(this, test, options, selecting(true))) return true;
    return false;
  },

  async every(test, options) {
    for await (const _ of mapped(this, test, options, selecting(false))) return false;
    return true;
  },

  async find(test, options) {
    for await (const chunk of mapped(this, test, options, selecting(true))) return chunk;
    return undefined;
  },

  async reduce(reducer, ...rest) {
    validateFunction(reducer, 'reducer');
    const signal = signalOf(rest[1]);
    let total = rest.length > 0 ? rest[0] : NOTHING;
    for await (const chunk of chunksOf(this, signal)) total = total === NOTHING ? chunk : await reducer(total, chunk, { signal });
    if (total !== NOTHING) return total;
    throw errors().codedError(TypeError, 'ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
  },

  async toArray(options) {
    const signal = signalOf(options);
    return Array.fromAsync(signal ? chunksOf(this, signal) : this);
  },
};
