// `pipeline` connects streams, iterables and functions. The first failure destroys them all.

const { nextTick } = require('internal/next_tick');
const { errors, streamError } = require('internal/stream/errors');
const { finished } = require('internal/stream/finished');
const status = require('internal/stream/status');
const { validateAbortSignal, validateFunction } = require('internal/validate');

function isPrematureClose(error) {
  return error?.code === 'ERR_STREAM_PREMATURE_CLOSE';
}

/** Writes what an iterable gives, as fast as the stream takes it. */
async function pump(iterable, stream, shouldEnd) {
  let wake;
  let outcome;
  const onDrain = () => wake?.();
  const stopWatching = finished(stream, { readable: false }, (error) => {
    outcome = error ?? null;
    wake?.();
  });
  const pause = async () => {
    if (outcome === undefined) await new Promise((resolve) => (wake = resolve));
    if (outcome) throw outcome;
  };
  stream.on('drain', onDrain);
  try {
    if (stream.writableNeedDrain) await pause();
    for await (const chunk of iterable) if (!stream.write(chunk)) await pause();
    if (!shouldEnd) return;
    stream.end();
    do await pause();
    while (outcome === undefined);
  } finally {
    stopWatching();
    stream.removeListener('drain', onDrain);
  }
}

class Pipeline {
  #callback;
  #error;
  #value;
  /** The parts that have yet to finish. */
  #pending = 0;
  #destroyers = [];
  /** What takes listeners off a last stream that can still be read. */
  #cleanups = [];
  #controller;
  #aborting;

  constructor(callback, signal) {
    this.#callback = callback;
    if (signal) this.#aborting = require('events').addAbortListener(signal, () => this.#fail(errors().abortedBy(signal)));
  }

  #fail(error) {
    // An early close, or an abort, is often only the echo of the error that arrives next.
    if (!this.#error || isPrematureClose(this.#error) || (this.#error.name === 'AbortError' && !isPrematureClose(error))) this.#error = error;
    this.#stop();
  }

  #stop() {
    for (const destroy of this.#destroyers.splice(0)) destroy(this.#error);
    this.#aborting?.[Symbol.dispose]();
    this.#controller?.abort();
  }

  /** Gives the function to call when one more part has finished. */
  #part() {
    this.#pending++;
    return (error) => {
      if (error) this.#fail(error);
      if (--this.#pending > 0) return;
      this.#stop();
      if (!this.#error) for (const cleanup of this.#cleanups) cleanup();
      nextTick(this.#callback, this.#error, this.#value);
    };
  }

  #adopt(stream, { isRead, isWritten, isOwned }) {
    const cleanups = !isRead && status.isReadable(stream) ? this.#cleanups : [];
    if (isOwned) {
      let isOver = false;
      cleanups.push(finished(stream, { readable: isRead, writable: isWritten }, (error) => (isOver = !error)));
      this.#destroyers.push((error) => isOver || status.destroy(stream, error || streamError('ERR_STREAM_DESTROYED', 'pipe')));
    }
    const onError = (error) => error && error.name !== 'AbortError' && !isPrematureClose(error) && this.#fail(error);
    stream.on('error', onError);
    cleanups.push(() => stream.removeListener('error', onError));
    return cleanups;
  }

  #pipe(source, stream, shouldEnd, cleanups) {
    let hasEnded = false;
    const end = () => {
      hasEnded = true;
      if (shouldEnd) stream.end();
    };
    stream.on('close', () => hasEnded || this.#fail(streamError('ERR_STREAM_PREMATURE_CLOSE')));
    source.pipe(stream, { end: false });
    if (status.hasReadAll(source, true)) nextTick(end);
    else source.once('end', end);
    finished(source, { readable: true, writable: false }, this.#part());
    if (shouldEnd) cleanups.push(finished(stream, { readable: false, writable: true }, this.#part()));
  }

  #feed(source, stream, shouldEnd, cleanups) {
    if (status.hasReadableSide(source)) return void this.#pipe(source, stream, shouldEnd, cleanups);
    if (!status.isIterable(source)) throw errors().invalidArgType('val', ['Readable', 'Iterable', 'AsyncIterable'], source);
    const done = this.#part();
    pump(source, stream, shouldEnd).then(() => done(), done);
  }

  /** A last stage that is a function gives a promise or an iterable, which becomes the returned stream. */
  #conclude(result) {
    const output = new (require('internal/stream/transform').PassThrough)({ objectMode: true });
    const cleanups = this.#adopt(output, { isRead: false, isWritten: true, isOwned: true });
    if (typeof result?.then === 'function') {
      const done = this.#part();
      result.then((value) => {
        this.#value = value;
        finished(output.end(value), { readable: false }, done);
      }, done);
    } else if (status.isIterable(result)) {
      this.#feed(result, output, true, cleanups);
    } else {
      throw errors().invalidReturnValue('AsyncIterable or Promise', 'destination', result);
    }
    return output;
  }

  #call(stage, input, isFirst, isLast) {
    const { signal } = (this.#controller ??= new (require('internal/web/abort').AbortController)());
    const iterable = isFirst || status.isIterable(input) ? input : require('internal/stream/iterate').iterate(input, true);
    const result = isFirst ? stage({ signal }) : stage(iterable, { signal });
    if (isLast) return this.#conclude(result);
    if (status.isIterable(result)) return result;
    throw errors().invalidReturnValue(isFirst ? 'Iterable, AsyncIterable or Stream' : 'AsyncIterable', isFirst ? 'source' : 'transform', result);
  }

  run(stages, endsLast) {
    let flow;
    stages.forEach((given, index) => {
      const [isFirst, isLast] = [index === 0, index === stages.length - 1];
      const isReady = typeof given === 'function' || status.isNodeStream(given) || (isFirst && status.isIterable(given));
      const stage = isReady ? given : require('internal/stream/compose').toDuplex(given, `streams[${index}]`);
      if (typeof stage === 'function') return void (flow = this.#call(stage, flow, isFirst, isLast));
      if (status.isNodeStream(stage)) {
        if (!isFirst && (stage.closed || stage.destroyed)) throw streamError('ERR_STREAM_UNABLE_TO_PIPE');
        const isOwned = !isLast || (endsLast && !stage._isStdio);
        const cleanups = this.#adopt(stage, { isRead: !isLast, isWritten: !isFirst, isOwned });
        if (!isFirst) this.#feed(flow, stage, isOwned, cleanups);
      }
      flow = stage;
    });
    return flow;
  }
}

/** Gives the last stream. */
function runPipeline(stages, callback, { signal, end = true } = {}) {
  const all = stages.length === 1 && Array.isArray(stages[0]) ? stages[0] : stages;
  if (all.length < 2) throw errors().missingArgs('streams');
  validateAbortSignal(signal, 'options.signal');
  return new Pipeline(callback, signal).run(all, end);
}

function pipeline(...stages) {
  const callback = stages.pop();
  validateFunction(callback, 'streams[stream.length - 1]');
  return runPipeline(stages, callback);
}

module.exports = { pipeline, runPipeline };
