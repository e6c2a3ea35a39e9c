const { ReadableStream } = require('internal/web/streams/readable');
const { Reader } = require('internal/web/streams/readers');
const { ignore, kImpl } = require('internal/web/streams/support');

/** Two streams with the chunks of one. It is canceled once both are. */
function tee(source) {
  const reader = new Reader(source);
  const isBytes = 'readInto' in source.controller;
  const [controllers, reasons, canceled] = [[], [], Promise.withResolvers()];
  let isReading = false;
  let readsAgain = false;

  function share(chunk) {
    // A branch of bytes takes over the memory of its chunk.
    const chunks = [chunk, isBytes && controllers.every(({ isOpen }) => isOpen) ? chunk.slice() : chunk];
    readsAgain = false;
    controllers.forEach((controller, index) => controller.enqueue(chunks[index]));
    isReading = false;
    if (readsAgain) pull();
  }

  function close() {
    for (const controller of controllers.filter(({ isOpen }) => isOpen)) {
      try {
        controller.close();
        controller.request?.respond(0);
      } catch (error) {
        controller.fail(error);
      }
    }
    if (Object.keys(reasons).length < 2) canceled.resolve();
  }

  function pull() {
    readsAgain = isReading;
    if (isReading) return;
    isReading = true;
    // A chunk waits for a microtask, as an error does, so that it cannot overtake one.
    reader.request({ onChunk: (chunk) => Promise.resolve().then(() => share(chunk)), onClose: close, onError: ignore });
  }

  reader.closed.promise.catch((error) => {
    for (const controller of controllers) controller.fail(error);
    canceled.resolve();
  });
  return [0, 1].map((index) => new ReadableStream({
    type: isBytes ? 'bytes' : undefined,
    start: (controller) => void (controllers[index] = controller[kImpl]),
    pull,
    cancel(reason) {
      reasons[index] = reason;
      if (1 - index in reasons) canceled.resolve(source.cancel(reasons));
      return canceled.promise;
    },
  }));
}

module.exports = { tee };
