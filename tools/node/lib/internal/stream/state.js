// What the two sides of a stream have in common. Packages read these fields, so their names are Node's.

const defaults = { bytes: 64 * 1024, objects: 16 };

function getDefaultHighWaterMark(objectMode) {
  return objectMode ? defaults.objects : defaults.bytes;
}

function setDefaultHighWaterMark(objectMode, value) {
  require('internal/validate').validateInteger(value, 'value', 0);
  defaults[objectMode ? 'objects' : 'bytes'] = value;
}

function highWaterMarkOf(value, objectMode) {
  if (value === undefined || value === null) return getDefaultHighWaterMark(objectMode);
  if (Number.isInteger(value) && value >= 0) return value;
  throw require('internal/errors').invalidArgValue('options.highWaterMark', value);
}

function checkedEncoding(encoding) {
  if (require('internal/buffer/encodings').findEncoding(encoding) === undefined) throw require('internal/errors').unknownEncoding(encoding);
  return encoding;
}

class StreamState {
  /** A duplex stream's options for this side alone count where the common ones are missing. */
  constructor(options, ownObjectMode, ownHighWaterMark) {
    this.objectMode = Boolean(options?.objectMode || ownObjectMode);
    this.highWaterMark = highWaterMarkOf(options?.highWaterMark ?? ownHighWaterMark, this.objectMode);
    this.defaultEncoding = options?.defaultEncoding ? checkedEncoding(options.defaultEncoding) : 'utf8';
    this.emitClose = options?.emitClose !== false;
    this.autoDestroy = options?.autoDestroy !== false;
    /** The bytes, or objects, that wait. */
    this.length = 0;
    /** No more will be added. */
    this.ended = false;
    /** `_read` or `_write` has not yet returned, so events must wait for a tick. */
    this.sync = true;
    this.constructed = true;
    this.destroyed = false;
    this.errored = null;
    this.errorEmitted = false;
    this.closed = false;
    this.closeEmitted = false;
  }
}

/** Copies the accessors of an object literal, and hides them. */
function defineGetters(prototype, getters) {
  for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(getters))) {
    Object.defineProperty(prototype, name, { ...descriptor, enumerable: false });
  }
}

module.exports = { StreamState, checkedEncoding, defineGetters, getDefaultHighWaterMark, setDefaultHighWaterMark };
