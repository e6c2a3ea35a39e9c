// `process`. Its properties are in `src/bindings/process`, and are made when they are first read.

// It is exported first, because `events` may ask for it.
const process = (module.exports = binding('process'));
const EventEmitter = require('events');

const prototype = Object.setPrototypeOf(Object.getPrototypeOf(process), EventEmitter.prototype);
const constructor = { process: function () {} }.process;
constructor.prototype = prototype;
Object.defineProperty(prototype, 'constructor', { value: constructor, writable: true, configurable: true });
EventEmitter.call(process);

function noteListeners(event, hasListeners) {
  if (typeof event !== 'string' || !event.startsWith('SIG')) return;
  require('internal/process/signals').setListening(event, hasListeners);
}

process.on('newListener', (event) => noteListeners(event, true));
process.on('removeListener', (event) => noteListeners(event, process.listenerCount(event) > 0));
