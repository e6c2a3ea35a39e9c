// What a REPL's input means.

const native = binding('vm');

const DECLARATION = /^\s*(?:const|let|var)\s+/;

/** Gives the function that runs the text, or the syntax error. */
function attempt(source, filename) {
  try {
    return native.compile(source, { filename });
  } catch (error) {
    return error;
  }
}

/**
 * The bodies of an async function that might stand for input that awaits. A leading declaration
 * becomes an assignment to globals, so that it outlives the function.
 */
function asyncBodies(input) {
  const expression = input.replace(/;\s*$/, '');
  if (!DECLARATION.test(input)) return [`return [(${expression}\n)]`, input];
  return [`(${expression.replace(DECLARATION, '')}\n)`, input.replace(DECLARATION, ''), input];
}

/** Whether the parser failed at the end of the text, or in a token that may span lines. */
function isIncomplete(error, source) {
  const rest = source.slice(native.errorOffset(error) ?? 0);
  if (error instanceof SyntaxError && rest.trim() === '') return true;
  if (error.message === 'Unexpected end of input') return true;
  return error.message === 'Invalid or unexpected token' && /^(?:[`}]|\/\*|["'].*\\\n?$)/s.test(rest);
}

/**
 * Gives undefined if more lines must follow, and otherwise `{ run, awaits }`. If the input awaits,
 * `run` gives a promise of its value in an array. A syntax error is thrown.
 */
function prepare(input, filename) {
  const literal = /^\s*\{/.test(input) && !/;\s*$/.test(input) && attempt(`(${input}\n)`, filename);
  if (typeof literal === 'function') return { run: literal, awaits: false };
  const plain = attempt(input, filename);
  const wrap = (body) => attempt(`(async () => {${body}\n})()`, filename);
  // `await (x)` is also a call, but nobody means that.
  const prefersAwait = typeof plain !== 'function' || /^\s*await\b/.test(input);
  const awaiting = prefersAwait && /\bawait\b/.test(input) && asyncBodies(input).map(wrap).find((run) => typeof run === 'function');
  if (awaiting) return { run: awaiting, awaits: true };
  if (typeof plain === 'function') return { run: plain, awaits: false };

  // `void` parses wherever `await` would, and so does an open literal after a parenthesis.
  const variants = [input, input.replace(/\bawait\b(?!\s*\()/g, 'void '), ...(/^\s*\{/.test(input) ? [`(${input}`] : [])];
  const mayGoOn = (variant) => {
    const error = attempt(variant, filename);
    return typeof error !== 'function' && isIncomplete(error, variant);
  };
  if (variants.some(mayGoOn)) return undefined;
  throw plain;
}

module.exports = { prepare };
