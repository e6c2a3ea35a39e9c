// The text of a call, for the message of a failed `assert(value)`.

const { callSitesAbove } = require('internal/util/system');

const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`|[()]/g;
const MAX_LINES = 50;

/** Undefined if the caller's file cannot be read. */
function sourceOfCallTo(callee) {
  const [site] = callSitesAbove(callee, 1);
  let lines;
  try {
    const name = site.getFileName();
    const text = require('fs').readFileSync(name.startsWith('file:') ? require('url').fileURLToPath(name) : name, 'utf8');
    lines = text.replace(/^\ufeff/, '').split(/\r?\n/).splice(site.getLineNumber() - 1, MAX_LINES);
  } catch {
    return undefined;
  }
  // The column is that of the last name in `a.b.c(…)`.
  let start = site.getColumnNumber() - 1;
  while (/[\w$.]/.test(lines[0]?.[start - 1] ?? '')) start--;
  const rest = lines.join('\n').slice(start);
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(TOKEN)) {
    if (token === '(') depth++;
    else if (token === ')' && --depth === 0) return rest.slice(0, index + 1);
  }
  return undefined;
}

module.exports = { sourceOfCallTo };
