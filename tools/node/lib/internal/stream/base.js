// `Stream`, the parent of all streams. Its `pipe` serves those that only emit `data` and `end`.

const EventEmitter = require('events');

function Stream(options) {
  EventEmitter.call(this, options);
}
Object.setPrototypeOf(Stream.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Stream, EventEmitter);

Stream.prototype.pipe = function pipe(destination, options) {
  const source = this;
  let isEnding = destination._isStdio || options?.end === false;
  const endBy = (method) => () => {
    if (!isEnding) destination[method]?.();
    isEnding = true;
    unpipe();
  };
  function onError(error) {
    unpipe();
    if (this.listenerCount('error') === 0) this.emit('error', error);
  }
  const listeners = [
    [source, 'data', (chunk) => destination.writable && destination.write(chunk) === false && source.pause?.()],
    [source, 'end', endBy('end')],
    [source, 'close', endBy('destroy')],
    [source, 'error', onError],
    [destination, 'drain', () => source.readable && source.resume?.()],
    [destination, 'close', unpipe],
    [destination, 'error', onError],
  ];
  function unpipe() {
    for (const [emitter, event, listener] of listeners) emitter.removeListener(event, listener);
  }
  for (const [emitter, event, listener] of listeners) {
    if (event === 'error' && emitter.prependListener) emitter.prependListener(event, listener);
    else emitter.on(event, listener);
  }
  destination.emit('pipe', source);
  return destination;
};

module.exports = Stream;
