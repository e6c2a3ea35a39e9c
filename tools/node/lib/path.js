const { commonFunctions, descend, simplify } = require('internal/path/common');
const { validateString } = require('internal/validate');

/** Whether simplifying could change the path: it has an empty, `.` or `..` segment. */
const UNTIDY = /\/\/|(?:^|\/)\.\.?(?:\/|$)/;

function resolve(...paths) {
  let joined = '';
  for (let index = paths.length - 1; index >= 0 && joined[0] !== '/'; index--) {
    const path = paths[index];
    if (typeof path !== 'string') validateString(path, `paths[${index}]`);
    if (path !== '') joined = joined === '' ? path : `${path}/${joined}`;
  }
  if (joined[0] !== '/') joined = `${require('process').cwd()}${joined && '/'}${joined}`;
  if (!joined.endsWith('/') && !UNTIDY.test(joined)) return joined;
  return `/${simplify(joined.split('/'), true).join('/')}`;
}

function normalize(path) {
  validateString(path, 'path');
  if (!UNTIDY.test(path)) return path || '.';
  const root = path[0] === '/' ? '/' : '';
  const body = simplify(path.split('/'), root !== '').join('/') || (root === '' ? '.' : '');
  return root + body + (body !== '' && path.endsWith('/') ? '/' : '');
}

function join(...paths) {
  let joined = '';
  for (const path of paths) {
    validateString(path, 'path');
    if (path !== '') joined = joined === '' ? path : `${joined}/${path}`;
  }
  return normalize(joined);
}

function isAbsolute(path) {
  validateString(path, 'path');
  return path[0] === '/';
}

function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const [source, target] = [from, to].map((path) => resolve(path).split('/').filter(Boolean));
  return descend(source, target, (left, right) => left === right).join('/');
}

const common = commonFunctions({
  sep: '/',
  isSeparator: (code) => code === 0x2f,
  rootLength: (path) => (path[0] === '/' ? 1 : 0),
  driveLength: () => 0,
});

function dirname(path) {
  const directory = common.dirname(path);
  return directory === '/' && /^\/\/[^/]/.test(path) ? '//' : directory;
}

const posix = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath: (path) => path,
  ...common,
  dirname,
  sep: '/',
  delimiter: ':',
};
posix.posix = posix;
posix._makeLong = posix.toNamespacedPath;
module.exports = posix;
require('internal/lazy').defineLazy(posix, 'internal/path/win32', ['win32']);
