const { posix, win32 } = require('path');
const { show } = require('./support/show');

const describe = (path, text) => JSON.stringify([
  text, path.normalize(text), path.dirname(text), path.basename(text), path.extname(text), path.isAbsolute(text),
  Object.values(path.parse(text)), path.format(path.parse(text)), path.resolve('/base/here', text),
]);
for (const text of ['', '.', '..', '/', '//a', 'a/', '/a/b.c.d', '.rc', 'a/../../b/.', '/../a//b/', 'a.']) console.log(describe(posix, text));
for (const text of ['C:\\a\\..\\b.txt', 'C:/a/', '\\\\host\\share\\a', '\\a', 'a/b\\c']) console.log(describe(win32, text));
show(
  () => [posix.join(), posix.join('a', '', '../..', 'b/'), win32.join('C:', 'a', '..', 'b'), posix.basename('/a/b.js', '.js')],
  () => [posix.relative('/a/b/c', '/a/d'), posix.relative('/a', '/a'), posix.relative('/', '/a'), win32.relative('C:\\a', 'c:\\A\\b')],
  () => posix.resolve('a') === `${process.cwd()}/a`,
  () => ['**/*.js', '*/b.{js,ts}', 'a/?.[a-k]s', '*.js'].map((glob) => posix.matchesGlob('a/b.js', glob)),
  () => posix.join('a', 1),
);
