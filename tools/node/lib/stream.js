const { defineComputed, forwardLazily } = require('internal/lazy');
const Stream = require('internal/stream/base');
const { Duplex } = require('internal/stream/duplex');
const { Readable } = require('internal/stream/readable');
const { getDefaultHighWaterMark, setDefaultHighWaterMark } = require('internal/stream/state');
const { PassThrough, Transform } = require('internal/stream/transform');
const { Writable } = require('internal/stream/writable');

module.exports = Object.assign(Stream, {
  Stream, Readable, Writable, Duplex, Transform, PassThrough, getDefaultHighWaterMark, setDefaultHighWaterMark,
});
forwardLazily(Stream, 'internal/stream/status', ['destroy', 'isDestroyed', 'isDisturbed', 'isErrored', 'isReadable', 'isWritable']);
forwardLazily(Stream, 'internal/stream/finished', ['addAbortSignal', 'finished']);
forwardLazily(Stream, 'internal/stream/pipeline', ['pipeline']);
forwardLazily(Stream, 'internal/stream/compose', ['compose', 'duplexPair']);
defineComputed(Stream, 'promises', () => require('stream/promises'));

for (const name of ['finished', 'pipeline']) {
  Object.defineProperty(Stream[name], Symbol.for('nodejs.util.promisify.custom'), { get: () => Stream.promises[name] });
}
