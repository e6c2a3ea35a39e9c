const { defineLazy } = require('internal/lazy');
const { normalizeArguments } = require('internal/net/arguments');
const { isIP, isIPv4, isIPv6 } = require('internal/net/ip');
const { Server } = require('internal/net/server');
const { Socket, connect } = require('internal/net/socket');
const { validateBoolean, validateInt32 } = require('internal/validate');

function defaults() {
  return require('internal/net/connect').defaults;
}

module.exports = {
  Server,
  Socket,
  Stream: Socket,
  _normalizeArgs: normalizeArguments,
  connect,
  createConnection: connect,
  createServer: (options, onConnection) => new Server(options, onConnection),
  isIP,
  isIPv4,
  isIPv6,
  getDefaultAutoSelectFamily: () => defaults().autoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: () => defaults().attemptTimeout,
  setDefaultAutoSelectFamily(value) {
    validateBoolean(value, 'value');
    defaults().autoSelectFamily = value;
  },
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    validateInt32(value, 'value', 1);
    defaults().attemptTimeout = Math.max(value, 10);
  },
};
defineLazy(module.exports, 'internal/net/block_list', ['BlockList', 'SocketAddress']);
