// Workers are not built. Packages such as pino ask this module whether they run in one.

const { defineLazy, forwardLazily } = require('internal/lazy');

module.exports = {
  isMainThread: true,
  parentPort: null,
  threadId: 0,
  workerData: null,
  ...require('internal/unbuilt').unbuilt('workers', 'node:worker_threads', ['BroadcastChannel', 'Worker']),
};
defineLazy(module.exports, 'internal/web/messaging', ['MessageChannel', 'MessagePort', 'receiveMessageOnPort']);
forwardLazily(module.exports, 'internal/web/structured_clone', ['markAsUncloneable']);
