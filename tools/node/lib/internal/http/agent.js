// `http.Agent`: a pool of connections for each destination. Packages extend it, and rely on Node's
// fields, methods and events: `free` when a socket can serve another request, `agentRemove` when it leaves.

const EventEmitter = require('events');
const { KEEP_ALIVE_MARGIN_MS } = require('internal/http/constants');
const { validateNumber, validateOneOf } = require('internal/validate');

const kOptions = Symbol('options');

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  EventEmitter.call(this);
  options = this.options = { noDelay: true, ...options, path: null };
  this.defaultPort = options.defaultPort ?? 80;
  this.protocol = options.protocol ?? 'http:';
  // Each has an array for every destination that has any.
  this.requests = { __proto__: null };
  this.sockets = { __proto__: null };
  this.freeSockets = { __proto__: null };
  this.keepAliveMsecs = options.keepAliveMsecs || 1000;
  this.keepAlive = options.keepAlive || false;
  this.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
  this.maxFreeSockets = options.maxFreeSockets || 256;
  this.scheduling = options.scheduling || 'lifo';
  this.maxTotalSockets = options.maxTotalSockets ?? Infinity;
  this.totalSocketCount = 0;
  this.agentKeepAliveTimeoutBuffer = options.agentKeepAliveTimeoutBuffer ?? KEEP_ALIVE_MARGIN_MS;
  validateOneOf(this.scheduling, 'scheduling', ['fifo', 'lifo']);
  validateNumber(this.maxTotalSockets, 'maxTotalSockets', 1);
  this.on('free', onFree);
}
Object.setPrototypeOf(Agent.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Agent, EventEmitter);
Agent.defaultMaxSockets = Infinity;

function add(lists, name, item) {
  (lists[name] ??= []).push(item);
}

/** Removes the item at `index`, if there is one, and gives it. */
function take(lists, name, index) {
  const list = lists[name];
  if (list === undefined || index < 0) return undefined;
  const item = index === list.length - 1 ? list.pop() : list.splice(index, 1)[0];
  if (list.length === 0) delete lists[name];
  return item;
}

function remove(lists, name, item) {
  take(lists, name, lists[name]?.indexOf(item));
}

function onlyOnce(callback) {
  return (...args) => {
    const pending = callback;
    callback = null;
    pending?.(...args);
  };
}

function onFree(socket, options) {
  const name = this.getName(options);
  const previous = socket._httpMessage;
  if (!socket.writable || previous?.shouldKeepAlive === false) return void socket.destroy();
  const waiting = take(this.requests, name, 0);
  if (waiting !== undefined) {
    waiting.reusedSocket = Boolean(previous);
    return void waiting.onSocket(socket);
  }
  const isWanted = this.keepAlive && Boolean(previous) && (this.freeSockets[name]?.length ?? 0) < this.maxFreeSockets;
  // An idle socket must not use up the total while a request for another destination waits.
  const isInTheWay = this.totalSocketCount >= this.maxTotalSockets && Object.keys(this.requests).length > 0;
  if (!isWanted || isInTheWay || !this.keepSocketAlive(socket)) return void socket.destroy();
  socket._httpMessage = null;
  remove(this.sockets, name, socket);
  return add(this.freeSockets, name, socket);
}

function connect(agent, request, options) {
  agent.createSocket(request, options, (error, socket) => request.onSocket(socket, error));
}

function adopt(agent, socket, name, options) {
  add(agent.sockets, name, socket);
  agent.totalSocketCount++;
  const listeners = Object.entries({
    free: () => agent.emit('free', socket, options),
    timeout: () => agent.freeSockets[name]?.includes(socket) && socket.destroy(),
    close: leave,
    agentRemove: leave,
  });
  function leave() {
    for (const [event, listener] of listeners) socket.removeListener(event, listener);
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  }
  for (const [event, listener] of listeners) socket.on(event, listener);
}

function hasRoom(agent, name) {
  return (agent.sockets[name]?.length ?? 0) < agent.maxSockets && agent.totalSocketCount < agent.maxTotalSockets;
}

Object.assign(Agent.prototype, {
  createConnection(options, callback) {
    return require('internal/net/socket').connect(options, callback);
  },

  getName({ host, port, localAddress, family, socketPath } = {}) {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return name + (family === 4 || family === 6 ? `:${family}` : '') + (socketPath ? `:${socketPath}` : '');
  },

  addRequest(request, given) {
    const options = { ...given, ...this.options };
    const name = this.getName(options);
    let socket;
    do socket = take(this.freeSockets, name, this.scheduling === 'fifo' ? 0 : this.freeSockets[name]?.length - 1);
    while (socket?.destroyed);
    if (socket !== undefined) {
      this.reuseSocket(socket, request);
      add(this.sockets, name, socket);
      request.onSocket(socket);
    } else if (hasRoom(this, name)) {
      connect(this, request, options);
    } else {
      request[kOptions] = options;
      add(this.requests, name, request);
      if (this.totalSocketCount >= this.maxTotalSockets) Object.values(this.freeSockets)[0]?.[0].destroy();
    }
  },

  createSocket(request, given, callback) {
    const options = { ...given, ...this.options, path: given.socketPath, timeout: request.timeout ?? this.options.timeout };
    const name = this.getName(options);
    const onCreated = onlyOnce((error, socket) => {
      if (!error) adopt(this, socket, name, options);
      callback(error, socket);
    });
    const socket = this.createConnection(options, onCreated);
    if (socket) onCreated(null, socket);
  },

  removeSocket(socket, options) {
    const name = this.getName(options);
    remove(this.sockets, name, socket);
    remove(this.freeSockets, name, socket);
    const next = [name, ...Object.keys(this.requests)].find((it) => it in this.requests && hasRoom(this, it));
    const request = next === undefined ? undefined : take(this.requests, next, 0);
    if (request !== undefined) connect(this, request, request[kOptions] ?? options);
  },

  /** A socket is given up before the server's `Keep-Alive` says that it will be closed. */
  keepSocketAlive(socket) {
    const [, seconds = Infinity] = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers['keep-alive']) ?? [];
    const timeout = Math.min(this.options.timeout || Infinity, seconds * 1000 - this.agentKeepAliveTimeoutBuffer);
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    if (timeout > 0 && timeout < Infinity) socket.setTimeout?.(timeout);
    return timeout > 0;
  },

  reuseSocket(socket, request) {
    request.reusedSocket = true;
    if (socket.timeout) socket.setTimeout(0);
    socket.ref?.();
  },

  destroy() {
    for (const socket of [this.freeSockets, this.sockets].flatMap(Object.values).flat()) socket.destroy();
  },
});

const globalAgent = new Agent({ keepAlive: true, timeout: 5000 });

module.exports = { Agent, globalAgent, onlyOnce };
