const { validateString } = require('internal/validate');

/** `NAME=value`, where a value in quotes may span lines and a bare one ends at a comment. */
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([^=#\s][^=\n]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

/** The variables of a `.env` file. */
function parseEnv(content) {
  validateString(content, 'content');
  const assignments = content.replace(/^\ufeff|\r/g, '').matchAll(ASSIGNMENT);
  const entries = Array.from(assignments, ([, name, double, single, backtick, bare]) => (
    [name.trim(), double?.replaceAll('\\n', '\n') ?? single ?? backtick ?? bare.trim()]
  ));
  return Object.fromEntries(entries.sort(([left], [right]) => (left < right ? -1 : Number(left > right))));
}

module.exports = { parseEnv };
