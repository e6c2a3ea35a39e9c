// The methods of the global `console`, whose object is in `src/console.rs`. They make no stream
// for the standard output unless it may be a terminal.

const { mayHaveColors, write } = binding('console');
const { Console, kDevice } = require('internal/console/console');

function stream(isError) {
  return require('process')[isError ? 'stderr' : 'stdout'];
}

function hasColors(isError) {
  return mayHaveColors(isError) && require('internal/inspect/styles').wantsColor(stream(isError));
}

const methods = new Console({ [kDevice]: { hasColors, stream, write } });

// A method such as `count` prints through `log`, which a script may have replaced.
const { log, warn, error } = methods;
for (const name of ['log', 'warn', 'error']) methods[name] = (...values) => binding('console').object[name](...values);

// As in Node, `profile`, `profileEnd` and `timeStamp` print nothing.
module.exports = { ...methods, log, warn, error, Console, profile() {}, profileEnd() {}, timeStamp() {} };
