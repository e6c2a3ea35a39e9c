// What the underlying source of a stream of bytes sees.

const { defineInterface, requireInternal } = require('internal/web/idl');
const { requireOpen } = require('internal/web/streams/default_controller');
const { errors, invalidState, kImpl } = require('internal/web/streams/support');
const { validateInteger, validateView } = require('internal/validate');

class ReadableByteStreamController {
  constructor(key = undefined) {
    requireInternal(key);
  }

  get byobRequest() { return this[kImpl].request; }
  get desiredSize() { return this[kImpl].desiredSize; }

  close() {
    requireOpen(this).close();
  }

  enqueue(chunk) {
    validateView(chunk, 'chunk');
    if (chunk.byteLength === 0) throw invalidState('chunk ArrayBuffer is zero-length or detached');
    requireOpen(this).enqueue(chunk);
  }

  error(reason = undefined) {
    this[kImpl].fail(reason);
  }
}
defineInterface(ReadableByteStreamController, []);

function controllerOf(request) {
  if (request[kImpl].controller === undefined) throw invalidState('This BYOB request has been invalidated');
  return request[kImpl].controller;
}

class ReadableStreamBYOBRequest {
  constructor(key = undefined) {
    requireInternal(key);
  }

  get view() { return this[kImpl].view; }

  respond(bytesWritten) {
    validateInteger(bytesWritten, 'bytesWritten', 0);
    controllerOf(this).respond(bytesWritten);
  }

  respondWithNewView(view) {
    validateView(view, 'view');
    const controller = controllerOf(this);
    if (view.byteOffset !== this[kImpl].offset) throw errors().invalidArgValue('view', view, 'is invalid', RangeError);
    controller.respond(view.byteLength, view);
  }
}
defineInterface(ReadableStreamBYOBRequest, ['view']);

module.exports = { ReadableByteStreamController, ReadableStreamBYOBRequest };
