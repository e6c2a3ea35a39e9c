// The forms that the arguments of `connect` and `listen` take.

/** Turns `(options)`, `(path)` or `(port, host)`, with or without a callback, into `[options, callback]`. */
function normalizeArguments(args) {
  const [first, second] = args;
  const last = args.at(-1);
  const callback = typeof last === 'function' ? last : null;
  if (typeof first === 'object' && first !== null) return [first, callback];
  if (typeof first === 'string' && !(Number(first) >= 0)) return [{ path: first }, callback];
  const options = { port: typeof first === 'function' ? undefined : first };
  if (typeof second === 'string') options.host = second;
  return [options, callback];
}

module.exports = { normalizeArguments };
