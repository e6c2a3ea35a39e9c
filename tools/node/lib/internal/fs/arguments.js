// The arguments that operations on files have in common.

const { constants } = require('internal/fs/constants');
const { validateAbortSignal, validateInt32, validateUint32 } = require('internal/validate');

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;

function errors() {
  return require('internal/errors');
}

/** A string or bytes. */
function toPath(path, name = 'path') {
  if (typeof path !== 'string' && !(path instanceof Uint8Array)) {
    if (!path?.href || !path.protocol) throw errors().invalidArgType(name, ['string', 'Buffer', 'URL'], path);
    path = require('url').fileURLToPath(path);
  }
  if (!path.includes(typeof path === 'string' ? '\0' : 0)) return path;
  throw errors().invalidArgValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
}

function toBuffer(...source) {
  return require('buffer').Buffer.from(...source);
}

function toText(path) {
  return typeof path === 'string' ? path : toBuffer(path).toString();
}

/** The path of a directory's entry. It is bytes if either part is. */
function childOf(directory, name) {
  if (typeof directory === 'string' && typeof name === 'string') return directory.endsWith('/') ? directory + name : `${directory}/${name}`;
  return require('buffer').Buffer.concat([directory, '/', name].map((part) => toBuffer(part)));
}

function toDescriptor(fd) {
  validateInt32(fd, 'fd', 0);
  return fd;
}

const ACCESS = { r: 0, w: O_TRUNC | O_CREAT, a: O_APPEND | O_CREAT };
const KNOWN_FLAGS = new Set('r rs sr r+ rs+ sr+ w wx xw w+ wx+ xw+ a ax xa as sa a+ ax+ xa+ as+ sa+'.split(' '));

function toFlags(flags) {
  if (flags === undefined || flags === null || flags === 'r') return O_RDONLY;
  if (typeof flags === 'number') return validateInt32(flags, 'flags') ?? flags;
  if (!KNOWN_FLAGS.has(flags)) throw errors().invalidArgValue('flags', flags);
  const has = (letter) => flags.includes(letter);
  const direction = has('+') ? O_RDWR : has('r') ? O_RDONLY : O_WRONLY;
  return direction | ACCESS[Object.keys(ACCESS).find(has)] | (has('x') ? O_EXCL : 0) | (has('s') ? O_SYNC : 0);
}

function toMode(mode, fallback) {
  mode ??= fallback;
  if (typeof mode !== 'string') return validateUint32(mode, 'mode') ?? mode;
  if (/^[0-7]+$/.test(mode)) return parseInt(mode, 8);
  throw errors().invalidArgValue('mode', mode, 'must be a 32-bit unsigned integer or an octal string');
}

function isUtf8(encoding) {
  return encoding === 'utf8' || encoding === 'utf-8';
}

/** An object, for which an encoding alone may stand. */
function toOptions(options) {
  if (options === undefined || options === null || typeof options === 'function') return {};
  if (typeof options === 'string') options = { encoding: options };
  else if (typeof options !== 'object') throw errors().invalidArgType('options', ['string', 'Object'], options);
  const { encoding, signal } = options;
  if (encoding && !isUtf8(encoding) && encoding !== 'buffer' && !require('buffer').Buffer.isEncoding(encoding)) {
    throw errors().invalidArgValue('encoding', encoding, 'is invalid encoding');
  }
  validateAbortSignal(signal, 'options.signal');
  return options;
}

/** Whether the binding must give names byte by byte, for `decodeName`. */
function needsRawNames(encoding) {
  return Boolean(encoding) && !isUtf8(encoding);
}

function decodeName(name, encoding) {
  if (!needsRawNames(encoding)) return name;
  return encoding === 'buffer' ? toBuffer(name, 'latin1') : toBuffer(name, 'latin1').toString(encoding);
}

function checkAborted(signal) {
  if (signal?.aborted) throw errors().abortedBy(signal);
}

/** Seconds since 1970. */
function toTime(time, name) {
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time === 'string' && !Number.isNaN(+time)) return +time;
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  throw errors().invalidArgType(name, ['Date', 'Time in seconds'], time);
}

module.exports = {
  checkAborted, childOf, decodeName, isUtf8, needsRawNames, toBuffer, toDescriptor, toFlags, toMode, toOptions, toPath, toText, toTime,
};
