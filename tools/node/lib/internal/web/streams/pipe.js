// The standard's ReadableStreamPipeTo.

const { Reader } = require('internal/web/streams/readers');
const { Writer } = require('internal/web/streams/sink');
const { ignore, invalidState } = require('internal/web/streams/support');

function pipeTo(source, sink, { preventAbort, preventCancel, preventClose, signal }) {
  const [reader, writer, outcome] = [new Reader(source), new Writer(sink), Promise.withResolvers()];
  let isStopping = false;
  let lastWrite;
  let aborting;
  source.isDisturbed = true;

  /** Lets what has been read be written, runs `action`, and settles with `failure`: `[error]`, or nothing. */
  async function stop(action, ...failure) {
    if (isStopping) return;
    isStopping = true;
    let result = failure;
    try {
      // The last chunk may be on its way to the sink.
      await undefined;
      for (let awaited; awaited !== lastWrite && sink.state === 'writable';) await (awaited = lastWrite);
      await action();
    } catch (error) {
      result = [error];
    }
    writer.release();
    reader.release();
    aborting?.[Symbol.dispose]();
    outcome[result.length > 0 ? 'reject' : 'resolve'](result[0]);
  }

  const abortSink = (error) => preventAbort || sink.abort(error);
  const cancelSource = (error) => preventCancel || source.cancel(error);
  const onSourceError = (error) => stop(() => abortSink(error), error);
  const onSinkError = (error) => stop(() => cancelSource(error), error);
  const onSourceClose = () => stop(() => {
    if (preventClose || sink.closing !== undefined || sink.state === 'closed') return undefined;
    return sink.state === 'errored' ? Promise.reject(sink.storedError) : sink.close();
  });
  const onAbort = () => stop(
    () => Promise.all([sink.state === 'writable' && abortSink(signal.reason), source.state === 'readable' && cancelSource(signal.reason)]),
    signal.reason,
  );

  /** A chunk is not written from inside the `enqueue` that gave it. */
  function onChunk(chunk) {
    lastWrite = Promise.resolve().then(() => {
      const written = writer.sink?.write(chunk).catch(ignore);
      next();
      return written;
    });
  }

  function next() {
    if (isStopping) return;
    writer.ready.promise.then(() => isStopping || reader.request({ onChunk, onClose: ignore, onError: ignore }), ignore);
  }

  if (signal?.aborted) onAbort();
  else if (signal) aborting = require('events').addAbortListener(signal, onAbort);
  if (source.state === 'errored') onSourceError(source.storedError);
  if (sink.state === 'errored') onSinkError(sink.storedError);
  if (source.state === 'closed') onSourceClose();
  if (sink.state === 'closed' || sink.closing !== undefined) onSinkError(invalidState('Destination WritableStream is closed'));
  reader.closed.promise.then(onSourceClose, onSourceError);
  writer.closed.promise.catch(onSinkError);
  next();
  return outcome.promise;
}

module.exports = { pipeTo };
