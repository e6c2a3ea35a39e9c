// `node:tty`. Many packages want only `isatty`, so the streams load when they are asked for.

const { isTerminal } = binding('tty');

module.exports = { isatty: (fd) => isTerminal(fd) };
require('internal/lazy').defineLazy(module.exports, 'internal/process/terminal', ['ReadStream', 'WriteStream']);
