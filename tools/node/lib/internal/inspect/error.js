// An error is shown as its stack, corrected for its class and shortened by that of its cause.

const FRAME = '\n    at ';
/** Fewer frames in common with the cause are all shown. */
const MIN_SHARED_FRAMES = 4;

/** A getter of an error may throw, and that must not hide the error. */
function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function stackOf(error) {
  const stack = attempt(() => error.stack);
  return typeof stack === 'string' && stack !== '' ? stack : attempt(() => Error.prototype.toString.call(error)) ?? 'Error';
}

/** Makes the first line name the class, if it names only the class's parent. */
function withClass(stack, name, className) {
  const isPlain = name.endsWith('Error') && stack.startsWith(name) && /^[:\n]?$/.test(stack.charAt(name.length));
  if (className.name !== null && !isPlain) return stack;
  const written = className.name === null ? /^[A-Z][\w ()[\]-]*(?=:|\n {4}at)|^\w*Error$/.exec(stack)?.[0] ?? '' : name;
  const title = className.title(written || 'Error');
  if (title === name) return stack;
  return `${title}${title.includes(name) ? '' : ` [${written}]`}${stack.slice(written.length)}`;
}

/** The first long run of `frames` that is also in `others`, as its start and length. */
function sharedRun(frames, others) {
  for (let start = 0; start + MIN_SHARED_FRAMES <= frames.length; start++) {
    const at = others.indexOf(frames[start]);
    let length = 0;
    while (at >= 0 && start + length < frames.length && frames[start + length] === others[at + length]) length++;
    if (length >= MIN_SHARED_FRAMES) return [start, length];
  }
  return [0, 0];
}

function showFrames({ stylize, options }, text, cause) {
  let frames = text.split('\n');
  if (Error.isError(cause)) {
    const [start, length] = sharedRun(frames, stackOf(cause).split('\n'));
    const note = stylize(`    ... ${length - 2} lines matching cause stack trace ...`, 'undefined');
    if (length > 0) frames.splice(start + 1, length - 2, note);
  }
  if (options.colors) {
    frames = frames.map((frame) => (/^ {4}at (?:.* \()?node:/.test(frame)
      ? stylize(frame, 'undefined')
      : frame.replace(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/g, (name) => stylize(name, 'module'))));
  }
  return frames.join('\n');
}

/** The parts of an error's outline. */
function errorParts(printer, error, className, ownKeys) {
  const [name, message, cause] = ['name', 'message', 'cause'].map((key) => attempt(() => error[key]));
  let stack = stackOf(error);
  const said = { __proto__: null, name, message, stack: attempt(() => error.stack) };
  const isSaid = (key) => typeof said[key] === 'string' && stack.includes(said[key]);
  const keys = printer.options.showHidden ? ownKeys : ownKeys.filter((key) => !isSaid(key));
  if ('cause' in error && !keys.includes('cause')) keys.push('cause');
  if (Array.isArray(attempt(() => error.errors)) && Object.hasOwn(error, 'errors') && !keys.includes('errors')) keys.push('errors');

  stack = withClass(stack, typeof name === 'string' ? name : 'Error', className);
  const messageAt = typeof message === 'string' && message !== '' ? stack.indexOf(message) : -1;
  const framesAt = stack.indexOf(FRAME, messageAt < 0 ? 0 : messageAt + message.length);
  const text = framesAt < 0 ? `[${stack}]` : `${stack.slice(0, framesAt)}\n${showFrames(printer, stack.slice(framesAt + 1), cause)}`;
  return { base: printer.indent(text), keys };
}

module.exports = { errorParts };
