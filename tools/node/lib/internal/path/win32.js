const { commonFunctions, descend, simplify } = require('internal/path/common');
const { validateString } = require('internal/validate');

const SEPARATOR = /[\\/]/;
const DRIVE = /^[a-z]:/i;
/** `\\server\share`, `C:` or nothing, and then perhaps a separator. */
const ROOT = /^(?:[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)|([a-z]:))?([\\/])?/i;
/** `\\?\` and `\\.\`, below which the first segment is not a share. */
const NAMESPACE = /^[\\/]{2}([?.])[\\/]+(?=[^\\/])/;

function split(path) {
  const namespace = NAMESPACE.exec(path);
  if (namespace !== null) {
    return { device: `\\\\${namespace[1]}`, isAbsolute: true, rest: path.slice(namespace[0].length) };
  }
  const [root, server, share, drive = '', separator] = ROOT.exec(path);
  const device = server === undefined ? drive : `\\\\${server}\\${share}`;
  return { device, isAbsolute: server !== undefined || separator !== undefined, rest: path.slice(root.length) };
}

function isSameName(left, right) {
  return left.toLowerCase() === right.toLowerCase();
}

function tidy(rest, isAbsolute) {
  return simplify(rest.split(SEPARATOR), isAbsolute).join('\\');
}

function resolve(...paths) {
  let [device, isAbsolute, rest] = ['', false, ''];
  for (let index = paths.length - 1; index >= -1 && !(isAbsolute && device); index--) {
    const path = index >= 0 ? paths[index] : require('process').cwd();
    validateString(path, `paths[${index}]`);
    const part = split(path);
    if (part.device && device && !isSameName(part.device, device)) continue;
    device ||= part.device;
    if (!isAbsolute) [isAbsolute, rest] = [part.isAbsolute, `${part.rest}\\${rest}`];
  }
  return `${device}${isAbsolute ? '\\' : ''}${tidy(rest, isAbsolute)}` || '.';
}

function normalize(path) {
  validateString(path, 'path');
  const { device, isAbsolute, rest } = split(path);
  let body = tidy(rest, isAbsolute) || (isAbsolute ? '' : '.');
  if (body !== '' && SEPARATOR.test(path.slice(-1))) body += '\\';
  // A relative path must not come to look as if it began with a drive.
  if (!isAbsolute && !device && (DRIVE.test(body) || /:(?:[\\/]|$)/.test(path))) return `.\\${body}`;
  return `${device}${isAbsolute ? '\\' : ''}${body}`;
}

function join(...paths) {
  for (const path of paths) validateString(path, 'path');
  const parts = paths.filter(Boolean);
  const joined = parts.join('\\');
  const namesServer = /^[\\/]{2}[^\\/]/.test(parts[0] ?? '');
  return normalize(namesServer ? joined : joined.replace(/^[\\/]{2,}/, '\\'));
}

function isAbsolute(path) {
  validateString(path, 'path');
  return /^(?:[a-z]:)?[\\/]/i.test(path);
}

function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const [source, target] = [from, to].map((path) => resolve(path).split('\\').filter(Boolean));
  if (source.length > 0 && target.length > 0 && !isSameName(source[0], target[0])) return resolve(to);
  return descend(source, target, isSameName).join('\\');
}

function toNamespacedPath(path) {
  if (typeof path !== 'string' || path === '') return path;
  const resolved = resolve(path);
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  if (/^[a-z]:\\/i.test(resolved)) return `\\\\?\\${resolved}`;
  return resolved.length <= 2 ? path : resolved;
}

const win32 = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  ...commonFunctions({
    sep: '\\',
    isSeparator: (code) => code === 0x2f || code === 0x5c,
    rootLength: (path) => ROOT.exec(path)[0].length,
    driveLength: (path) => (DRIVE.test(path) ? 2 : 0),
  }),
  sep: '\\',
  delimiter: ';',
  posix: require('path'),
  _makeLong: toNamespacedPath,
};
win32.win32 = win32;

module.exports = { win32 };
