const Stream = require('internal/stream/base');
const { initialize } = require('internal/stream/lifecycle');
const { Readable, addReadableSide, startReading } = require('internal/stream/readable');
const { addWritableSide, mixInWritable, startWriting } = require('internal/stream/writable');

function start(stream) {
  startReading(stream);
  startWriting(stream);
}

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  Stream.call(this, options);
  addReadableSide(this, options, true);
  addWritableSide(this, options, true);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
  if (options?.writable === false) Object.assign(this._writableState, { writable: false, ending: true, ended: true, finished: true });
  initialize(this, options, start);
}
Object.setPrototypeOf(Duplex.prototype, Readable.prototype);
Object.setPrototypeOf(Duplex, Readable);
mixInWritable(Duplex.prototype);

Object.assign(Duplex, {
  from: (body) => require('internal/stream/compose').toDuplex(body, 'body'),
  fromWeb: (pair, options) => require('internal/stream/web').duplexFromWeb(pair, options),
  toWeb: (duplex) => require('internal/stream/web').duplexToWeb(duplex),
});

module.exports = { Duplex };
