const { defineInterface, requireInternal } = require('internal/web/idl');
const { SourceController } = require('internal/web/streams/source');
const { SizedQueue, invalidState, kImpl, publish } = require('internal/web/streams/support');

class ValueController extends SourceController {
  #queue = new SizedQueue();

  constructor(source, algorithms, strategy) {
    super(source, algorithms, strategy);
    this.outside = publish(ReadableStreamDefaultController, this);
  }

  get queuedSize() { return this.#queue.size; }

  clear() {
    this.#queue.clear();
  }

  close() {
    if (!this.isOpen) return;
    this.isClosing = true;
    if (this.#queue.isEmpty) this.finish();
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    const { size } = this.strategy;
    if (this.source.requests.length > 0) {
      this.source.requests.shift().onChunk(chunk);
    } else {
      try {
        this.#queue.push(chunk, size(chunk));
      } catch (error) {
        this.fail(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }

  read(request) {
    if (this.#queue.isEmpty) {
      this.source.requests.push(request);
      return void this.pullIfNeeded();
    }
    const chunk = this.#queue.shift();
    if (this.isClosing && this.#queue.isEmpty) this.finish();
    else this.pullIfNeeded();
    return void request.onChunk(chunk);
  }
}

function requireOpen(controller) {
  if (!controller[kImpl].isOpen) throw invalidState('Controller is already closed');
  return controller[kImpl];
}

class ReadableStreamDefaultController {
  constructor(key = undefined) {
    requireInternal(key);
  }

  get desiredSize() { return this[kImpl].desiredSize; }

  close() {
    requireOpen(this).close();
  }

  enqueue(chunk = undefined) {
    requireOpen(this).enqueue(chunk);
  }

  error(reason = undefined) {
    this[kImpl].fail(reason);
  }
}
defineInterface(ReadableStreamDefaultController, []);

module.exports = { ReadableStreamDefaultController, ValueController, requireOpen };
