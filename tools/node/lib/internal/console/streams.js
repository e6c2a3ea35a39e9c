// Where a `Console` that a script has made writes.

const { codedError } = require('internal/errors');
const { wantsColor } = require('internal/inspect/styles');
const { validateInteger, validateObject, validateOneOf } = require('internal/validate');

function ignore() {}

function writeQuietly(stream, text) {
  // A stream reports a failure to the callback first, and then as an event.
  const absorb = (error) => error && stream.listenerCount?.('error') === 0 && stream.once('error', ignore);
  try {
    stream.write(text, absorb);
  } catch (error) {
    if (error instanceof RangeError && error.message.includes('call stack')) throw error;
  }
}

/** Checks the options of the constructor. */
function deviceOf({ stdout, stderr = stdout, ignoreErrors = true, colorMode = 'auto', inspectOptions, groupIndentation }) {
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write !== 'function') {
      throw codedError(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', `Console expects a writable stream instance for ${name}`);
    }
  }
  validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
  if (inspectOptions !== undefined) validateObject(inspectOptions, 'options.inspectOptions');
  if (groupIndentation !== undefined) validateInteger(groupIndentation, 'groupIndentation', 0, 1000);
  const stream = (isError) => (isError ? stderr : stdout);
  return {
    stream,
    hasColors: (isError) => (colorMode === 'auto' ? wantsColor(stream(isError)) : colorMode),
    write: (isError, text) => (ignoreErrors ? writeQuietly(stream(isError), text) : stream(isError).write(text)),
  };
}

module.exports = { deviceOf };
