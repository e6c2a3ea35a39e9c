// The controller of a stream of bytes, which can fill the buffers that readers bring.

const { Queue } = require('internal/queue');
const { ReadableByteStreamController, ReadableStreamBYOBRequest } = require('internal/web/streams/byte_interfaces');
const { SourceController } = require('internal/web/streams/source');
const { errors, invalidState, kImpl, publish } = require('internal/web/streams/support');

/** Takes a view's memory from its owner. A Buffer of the pool is copied, since others share that memory. */
function takeOver(view) {
  const { buffer, byteOffset, byteLength } = view;
  if (require('internal/buffer/class').isPool(buffer)) return new Uint8Array(buffer, byteOffset, byteLength).slice();
  return new Uint8Array(buffer.transferToFixedLength(), byteOffset, byteLength);
}

/** A buffer that waits to be filled: the standard's pull-into descriptor. */
class Target {
  filled = 0;
  /** Its reader has let go, so what is put in it goes to the queue. */
  isOrphan = false;

  constructor(bytes, View, minimum) {
    Object.assign(this, { bytes, View, unit: View.BYTES_PER_ELEMENT ?? 1 });
    this.minimum = minimum * this.unit;
  }

  toView() {
    const { buffer, byteOffset } = takeOver(this.bytes);
    return new this.View(buffer, byteOffset, this.filled / this.unit);
  }
}

class ByteController extends SourceController {
  queuedSize = 0;
  #chunks = new Queue();
  #targets = new Queue();
  #request = null;
  #autoSize;

  constructor(source, algorithms, strategy, autoSize) {
    super(source, algorithms, strategy);
    this.#autoSize = autoSize;
    this.outside = publish(ReadableByteStreamController, this);
  }

  get request() {
    const target = this.#targets.first();
    if (target !== undefined && this.#request === null) {
      const view = target.bytes.subarray(target.filled);
      this.#request = publish(ReadableStreamBYOBRequest, { controller: this, view, offset: view.byteOffset, room: view.length });
    }
    return this.#request;
  }

  #withdrawRequest() {
    if (this.#request !== null) Object.assign(this.#request[kImpl], { controller: undefined, view: null });
    this.#request = null;
  }

  clear() {
    this.#withdrawRequest();
    this.#targets.clear();
    this.#chunks.clear();
    this.queuedSize = 0;
  }

  release() {
    const first = this.#targets.first();
    this.#targets.clear();
    if (first !== undefined) this.#targets.push(Object.assign(first, { isOrphan: true }));
  }

  #keep(bytes) {
    if (bytes.length > 0) this.#chunks.push(bytes);
    this.queuedSize += bytes.length;
  }

  #takeChunk(limit = Infinity) {
    const chunk = this.#chunks.shift();
    if (chunk.length > limit) this.#chunks.unshift(chunk.subarray(limit));
    this.queuedSize -= Math.min(chunk.length, limit);
    return chunk.length > limit ? chunk.subarray(0, limit) : chunk;
  }

  #afterTaking() {
    if (this.isClosing && this.queuedSize === 0) this.finish();
    else this.pullIfNeeded();
  }

  /** Moves what it can of the queue, and tells whether the target has enough. */
  #fill(target) {
    const reachable = Math.min(target.filled + this.queuedSize, target.bytes.length);
    const whole = reachable - (reachable % target.unit);
    for (const goal = whole >= target.minimum ? whole : reachable; target.filled < goal;) {
      const chunk = this.#takeChunk(goal - target.filled);
      target.bytes.set(chunk, target.filled);
      target.filled += chunk.length;
    }
    return whole >= target.minimum;
  }

  /** Answers the reads that wait, from the queue. `done` has the targets that are already full. */
  #serve(done) {
    const { requests, reader } = this.source;
    while (reader?.bringsBuffers && this.queuedSize > 0 && this.#targets.length > 0 && this.#fill(this.#targets.first())) done.push(this.#targets.shift());
    for (const target of done) requests.shift().onChunk(target.toView());
    while (!reader?.bringsBuffers && this.queuedSize > 0 && requests.length > 0) {
      this.#targets.shift();
      requests.shift().onChunk(this.#takeChunk());
    }
    this.pullIfNeeded();
  }

  /** The source may not go on writing to the first target through the view that it had. */
  #reclaimFirstTarget() {
    const target = this.#targets.first();
    if (target.bytes.buffer.detached) throw invalidState('Destination ArrayBuffer is detached');
    this.#withdrawRequest();
    target.bytes = takeOver(target.bytes);
    if (target.isOrphan) this.#keep(this.#targets.shift().bytes.slice(0, target.filled));
    return target;
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    const bytes = takeOver(chunk);
    if (this.#targets.length > 0) this.#reclaimFirstTarget();
    this.#keep(bytes);
    this.#serve([]);
  }

  #failForPartialElement() {
    const error = invalidState('Partial read');
    this.fail(error);
    return error;
  }

  close() {
    if (!this.isOpen) return;
    this.isClosing = true;
    if (this.queuedSize > 0) return;
    const target = this.#targets.first();
    if (target !== undefined && target.filled % target.unit !== 0) throw this.#failForPartialElement();
    this.finish();
  }

  read(request) {
    if (this.queuedSize > 0) {
      const chunk = this.#takeChunk();
      this.#afterTaking();
      return void request.onChunk(chunk);
    }
    if (this.#autoSize !== undefined) this.#targets.push(new Target(new Uint8Array(this.#autoSize), Uint8Array, 1));
    this.source.requests.push(request);
    return void this.pullIfNeeded();
  }

  readInto(view, minimum, request) {
    const target = new Target(takeOver(view), globalThis[view[Symbol.toStringTag]], minimum);
    if (this.#targets.length === 0) {
      if (this.source.state === 'closed') return void request.onClose(target.toView());
      if (this.#fill(target)) {
        this.#afterTaking();
        return void request.onChunk(target.toView());
      }
      if (this.isClosing) return void request.onError(this.#failForPartialElement());
    }
    this.#targets.push(target);
    this.source.requests.push(request);
    return void this.pullIfNeeded();
  }

  /** `view` stands in for the memory of the first target, which has been transferred to it. */
  respond(count, view) {
    const { source } = this;
    const target = this.#targets.first();
    if ((count === 0) !== (source.state === 'closed')) throw errors().invalidArgValue('bytesWritten', count);
    const size = this.#request[kImpl].room;
    if (count > size) throw errors().invalidArgValue('bytesWritten', count, 'is invalid', RangeError);
    if (view !== undefined) target.bytes = new Uint8Array(view.buffer, view.byteOffset - target.filled, target.filled + size);
    target.filled += count;
    this.#reclaimFirstTarget();
    if (source.state === 'closed') {
      while (source.requests.length > 0) source.requests.shift().onClose(this.#targets.shift().toView());
    } else if (target.isOrphan || target.filled < target.minimum) {
      this.#serve([]);
    } else {
      const whole = target.filled - (target.filled % target.unit);
      this.#keep(target.bytes.slice(whole, target.filled));
      target.filled = whole;
      this.#serve([this.#targets.shift()]);
    }
  }
}

module.exports = { ByteController };
