// Glob patterns: `*`, `**`, `?`, `[a-z]` and `{a,b}`. A wildcard does not match a leading dot.

const NAME = '(?!\\.)[^/]+';
const TOKEN = /(?<=^|\/)\*\*(?:\/|$)|\*+|\[[!^]?[^/][^\]/]*\]|[^]/g;

function globToRegExp(glob) {
  let openBraces = 0;
  const source = glob.replace(TOKEN, (token, offset) => {
    const visible = offset === 0 || glob[offset - 1] === '/' ? '(?![./]|$)' : '';
    if (token === '**/') return `(?:${NAME}/)*`;
    if (token === '**' && visible && offset + 2 === glob.length) return `(?:${NAME}(?:/${NAME})*)?`;
    if (token[0] === '*') return `${visible}[^/]*`;
    if (token === '?') return `${visible}[^/]`;
    if (token.length > 1) return `${visible}(?!/)[${token.slice(1, -1).replace(/[\\\]]/g, '\\$&').replace(/^!/, '^')}]`;
    if (token === '{' && glob.includes('}', offset)) return openBraces++, '(?:';
    if (token === '}' && openBraces > 0) return openBraces--, ')';
    return token === ',' && openBraces > 0 ? '|' : RegExp.escape(token);
  });
  return new RegExp(`^${source}${')'.repeat(openBraces)}/?$`);
}

module.exports = { globToRegExp };
