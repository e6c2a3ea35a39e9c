// Making a connection: finding a host's addresses, and trying one after another.

const native = binding('net');
const { nextTick } = require('internal/next_tick');
const { coded, socketError, validatePort } = require('internal/net/errors');
const { SocketHandle } = require('internal/net/handle');
const { isIP } = require('internal/net/ip');
const { validateFunction, validateInt32, validateString } = require('internal/validate');

const defaults = { autoSelectFamily: true, attemptTimeout: 500 };

/** Alternates between the families, starting with that of the first address. */
function interleave(found) {
  const isFirst = ({ family }) => family === found[0].family;
  const [first, second] = [found.filter(isFirst), found.filter((entry) => !isFirst(entry))];
  const pairs = Array.from(found, (_, index) => [first[index]?.address, second[index]?.address]);
  return [...new Set(pairs.flat())].filter((address) => address !== undefined);
}

/** Owns the handle until it is connected, and then gives it to `onConnected`. A failure destroys the socket. */
class Connector {
  handle = null;
  timer = null;
  /** Those not yet tried. The first is being tried. */
  addresses = [];
  errors = [];
  isCancelled = false;

  constructor(socket, options, onConnected) {
    this.socket = socket;
    this.options = options;
    this.onConnected = onConnected;
    if (options.path) {
      validateString(options.path, 'options.path');
      this.port = undefined;
      return;
    }
    if (options.port === undefined) throw coded('ERR_MISSING_ARGS', 'The "options" or "port" or "path" argument must be specified', TypeError);
    this.port = validatePort(options.port);
    if (options.host) validateString(options.host, 'options.host');
    if (options.lookup) validateFunction(options.lookup, 'options.lookup');
    if (options.localPort) validateInt32(options.localPort, 'options.localPort', 0, 0xffff);
    if (options.localAddress && !isIP(options.localAddress)) throw invalidAddress(options.localAddress);
  }

  start() {
    const { path, host, family, hints, lookup, localAddress, autoSelectFamily = defaults.autoSelectFamily } = this.options;
    if (path || isIP(host)) {
      this.addresses = [path || host];
      nextTick(() => this.tryNext());
      return;
    }
    const name = host || 'localhost';
    const all = autoSelectFamily && !family && !localAddress;
    (lookup ?? require('dns').lookup)(name, { family, hints, all }, (error, found, family) => {
      if (!error && !Array.isArray(found)) found = [{ address: found, family }];
      if (error) this.socket.emit('lookup', error, undefined, undefined, name);
      else for (const entry of found) this.socket.emit('lookup', null, entry.address, entry.family, name);
      this.addresses = error ? [] : interleave(found).filter(isIP);
      if (this.addresses.length === 0) this.errors.push(error || invalidAddress(found[0]?.address));
      nextTick(() => this.tryNext());
    });
  }

  tryNext() {
    if (this.isCancelled) return;
    const { socket, port, options, errors, addresses: [address] } = this;
    if (address === undefined) {
      socket.destroy(errors.length === 1 ? errors[0] : Object.assign(new AggregateError(errors), { code: errors[0].code }));
      return;
    }
    const family = options.path ? 0 : isIP(address);
    if (family && options.blockList?.check(address, `ipv${family}`)) {
      this.fail(coded('ERR_IP_BLOCKED', `IP(${address}) is blocked by net.BlockList`));
      return;
    }
    if (family) socket.emit('connectionAttempt', address, port, family);
    if (this.isCancelled) return;
    const local = family ? options.localAddress || (options.localPort ? { 4: '0.0.0.0', 6: '::' }[family] : undefined) : undefined;
    const handle = SocketHandle.open(native.connect(address, port, local, options.localPort ?? 0));
    if (typeof handle === 'number') {
      this.onConnect(handle);
      return;
    }
    this.handle = Object.assign(handle, { owner: this, isConnecting: true });
    handle.setReferenced(this.isReferenced);
    if (this.addresses.length > 1) {
      const patience = options.autoSelectFamilyAttemptTimeout ?? defaults.attemptTimeout;
      this.timer = require('timers').setTimeout(() => {
        socket.emit('connectionAttemptTimeout', address, port, family);
        this.fail(Object.assign(new Error(`connect ETIMEDOUT ${address}:${port}`), { code: 'ETIMEDOUT', syscall: 'connect', address, port }));
      }, patience).unref();
    }
  }

  onConnect(errno) {
    if (errno === 0) {
      this.timer?.close();
      this.onConnected(this.socket, this.handle);
      return;
    }
    const [address] = this.addresses;
    const error = socketError(errno, 'connect', address, this.port);
    if (!this.options.path) this.socket.emit('connectionAttemptFailed', address, this.port, isIP(address), error);
    this.fail(error);
  }

  fail(error) {
    this.abandonAttempt();
    this.errors.push(error);
    this.addresses.shift();
    this.tryNext();
  }

  setReferenced(isReferenced) {
    this.isReferenced = isReferenced;
    this.handle?.setReferenced(isReferenced);
  }

  abandonAttempt() {
    this.timer?.close();
    this.handle?.close();
    this.timer = this.handle = null;
  }

  cancel() {
    this.isCancelled = true;
    this.abandonAttempt();
  }
}

function invalidAddress(address) {
  return coded('ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${address}`, TypeError);
}

module.exports = { Connector, defaults };
