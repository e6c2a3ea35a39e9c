// `fs.glob`. It reads only the directories that a pattern can reach, and `**` follows no link.

const paths = require('path');
const { toPath } = require('internal/fs/arguments');
const { readdir } = require('internal/fs/entries');
const { lstat } = require('internal/fs/metadata');
const { globToRegExp } = require('internal/path/glob');
const { validateObject, validateString } = require('internal/validate');

function withoutBraces(pattern) {
  const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  return choices?.split(',').flatMap((choice) => withoutBraces(before + choice + after)) ?? [pattern];
}

/** A file that cannot be reached matches nothing. */
function* attempt(steps) {
  try {
    return yield* steps;
  } catch (error) {
    if (error.syscall === undefined) throw error;
    return undefined;
  }
}

/** Adds to `search.found` what the parts of a pattern match below `path`. */
function* descend(search, path, [part, ...rest]) {
  if (search.isExcluded(path)) return;
  const absolute = paths.resolve(search.cwd, path);
  if (part === undefined) {
    if ((yield* attempt(lstat(absolute))) !== undefined) search.found.add(path);
  } else if (!/[*?[]/.test(part)) {
    yield* descend(search, paths.join(path, part), rest);
  } else {
    if (part === '**') yield* descend(search, path, rest);
    const matcher = globToRegExp(part);
    for (const entry of (yield* attempt(readdir(absolute, { withFileTypes: true }))) ?? []) {
      if (!matcher.test(entry.name)) continue;
      const goesOn = part === '**' && entry.isDirectory();
      if (part !== '**' || goesOn || rest.length === 0) yield* descend(search, paths.join(path, entry.name), goesOn ? [part, ...rest] : rest);
    }
  }
}

function* glob(patterns, options = {}) {
  validateObject(options, 'options');
  if (options.withFileTypes) throw require('internal/errors').unsupported('the option withFileTypes of fs.glob');
  const { cwd = '.', exclude = [] } = options;
  const matchers = typeof exclude === 'function' ? [{ test: exclude }] : exclude.map(globToRegExp);
  const search = { cwd: toPath(cwd), found: new Set(), isExcluded: (path) => path !== '.' && matchers.some((it) => it.test(path)) };
  for (const pattern of [patterns].flat()) {
    validateString(pattern, 'patterns');
    for (const plain of withoutBraces(pattern)) yield* descend(search, plain[0] === '/' ? '/' : '.', plain.split('/').filter(Boolean));
  }
  return [...search.found];
}

module.exports = { glob };
