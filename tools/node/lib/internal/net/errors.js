// The errors of sockets. An errno is negative, as in Node.

const { describeError } = binding('net');

let again = 0;

function codeOf(errno) {
  return describeError(errno)[0];
}

function isAgain(errno) {
  if (again === 0 && codeOf(errno) === 'EAGAIN') again = errno;
  return errno === again;
}

/** `connect ECONNREFUSED 127.0.0.1:80`. The address and the port are optional. */
function socketError(errno, syscall, address, port) {
  const [code, reason] = describeError(errno);
  const what = syscall === 'listen' ? `${code}: ${reason}` : code;
  const where = address ? ` ${address}${port > 0 ? `:${port}` : ''}` : '';
  const error = Object.assign(new Error(`${syscall} ${what}${where}`), { errno, code, syscall });
  if (address) error.address = address;
  if (port) error.port = port;
  return error;
}

/** An error that has a code, but does not show it in its stack. */
function plainError(code, message) {
  return Object.assign(new Error(message), { code });
}

function coded(code, message, Base = Error) {
  return require('internal/errors').codedError(Base, code, message, coded);
}

/** Gives it as a number. */
function validatePort(port, name = 'Port') {
  const isNumeric = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  if (isNumeric && Number.isInteger(+port) && port >= 0 && port <= 0xffff) return +port;
  const received = require('internal/errors').describeType(port);
  throw coded('ERR_SOCKET_BAD_PORT', `${name} should be >= 0 and < 65536. Received ${received}.`, RangeError);
}

module.exports = { codeOf, coded, isAgain, plainError, socketError, validatePort };
