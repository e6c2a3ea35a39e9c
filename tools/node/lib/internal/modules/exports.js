// The names that a CommonJS module exports, as far as its text shows them. These are the patterns
// that Node recognises. They are matched without parsing, so one in a string or a comment may add a
// name whose value is undefined, but none is missed.

const native = binding('modules');
const { directoryOf, findFrom } = require('internal/modules/commonjs');

const NAME = String.raw`[\w$\x80-\uffff]+`;
const QUOTED = String.raw`["']([^"'\n]*)["']`;
const REQUIRE = String.raw`require\s*\(\s*${QUOTED}\s*\)`;
const GAP = String.raw`(?:\s|//.*|/\*[^]*?\*/)*`;

// Each of these is tried just after the word `exports`.
const ASSIGNMENT = new RegExp(String.raw`\s*(?:\.\s*(${NAME})|\[\s*${QUOTED}\s*\])\s*=(?!=)`, 'y');
const DEFINITION = new RegExp(String.raw`(?<=defineProperty\s*\(\s*(?:module\.)?exports)\s*,\s*${QUOTED}`, 'y');
const REPLACEMENT = new RegExp(String.raw`(?<=\bmodule\s*\.\s*exports)\s*=\s*(?:${REQUIRE}|\{)`, 'y');
/** One member of a literal. The literal is followed only past members whose values are names. */
const MEMBER = new RegExp(
  String.raw`${GAP}(?:\.\.\.(?:${REQUIRE}|${NAME})|(?:(${NAME})|${QUOTED})(?:\s*:\s*${NAME})?)${GAP}(,)?`,
  'y',
);

/** What TypeScript and Babel make of `export * from`. */
const STAR_HELPER = new RegExp(String.raw`__export(?:Star)?\s*\(\s*${REQUIRE}`, 'g');
const STAR_LOOP = new RegExp(
  String.raw`Object\.keys\((${NAME})\)\.forEach\(function\s*\(\w+\)\s*\{\s*if\s*\(\w+\s*[!=]==\s*["']default`,
  'g',
);

function matchAt(pattern, text, index) {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Adds to `names`, and gives the requests of the modules whose exports the text passes on. */
function scan(text, names) {
  const requests = [];
  for (let index = 0; (index = text.indexOf('exports', index)) >= 0; ) {
    const isLongerWord = /[\w$]/.test(text[index - 1] ?? '');
    index += 'exports'.length;
    if (isLongerWord) continue;
    const named = matchAt(ASSIGNMENT, text, index) ?? matchAt(DEFINITION, text, index);
    if (named !== null) names.add(named[1] ?? named[2]);
    else if (matchAt(REPLACEMENT, text, index) !== null) scanReplacement(text, index, names, requests);
  }
  for (const [, request] of text.matchAll(STAR_HELPER)) requests.push(request);
  for (const [, variable] of text.matchAll(STAR_LOOP)) {
    const declaration = new RegExp(String.raw`\s${RegExp.escape(variable)}\s*=\s*(?:\w+\()?${REQUIRE}`).exec(text);
    if (declaration !== null) requests.push(declaration[1]);
  }
  return requests;
}

function scanReplacement(text, index, names, requests) {
  const [whole, request] = matchAt(REPLACEMENT, text, index);
  if (request !== undefined) return requests.push(request);
  for (let member, at = index + whole.length; (member = matchAt(MEMBER, text, at)) !== null; at = MEMBER.lastIndex) {
    const [, spread, word, quoted, comma] = member;
    if (spread !== undefined) requests.push(spread);
    else if ((word ?? quoted) !== undefined) names.add(word ?? quoted);
    if (comma === undefined) break;
  }
}

/** A request that cannot be resolved is left for the module to fail on. */
function scriptOf(request, parent) {
  try {
    const file = findFrom(directoryOf(parent), request);
    return file?.[0] === '/' && !/\.(?:json|node)$/.test(file) ? file : undefined;
  } catch {
    return undefined;
  }
}

function findExports(filename, content) {
  const [names, files] = [new Set(), new Set([filename])];
  for (const file of files) {
    for (const request of scan(file === filename ? content : native.readSource(file), names)) {
      files.add(scriptOf(request, file) ?? filename);
    }
  }
  names.delete('default');
  names.delete('module.exports');
  return [...names];
}

module.exports = { findExports };
