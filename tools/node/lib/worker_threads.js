// Workers are not built. Packages such as pino ask this module whether they run in one.

module.exports = {
  isMainThread: true,
  parentPort: null,
  threadId: 0,
  workerData: null,
  ...require('internal/unbuilt').unbuilt('workers', 'node:worker_threads', [
    'BroadcastChannel', 'MessageChannel', 'MessagePort', 'Worker', 'receiveMessageOnPort',
  ]),
};
