const { invalidArgType } = require('internal/errors');
const { colors, stripControls, wantsColor } = require('internal/inspect/styles');
const { validateBoolean, validateOneOf, validateString } = require('internal/validate');

const HEX_COLOR = /^#(?:[\da-f]{3}){1,2}$/i;

/** The parameters that turn a style on and off. */
function codesOf(format) {
  if (typeof format === 'string' && HEX_COLOR.test(format)) {
    const pairs = format.length === 4 ? [...format.slice(1)].map((digit) => digit + digit) : format.match(/\w\w/g);
    return [`38;2;${pairs.map((pair) => Number.parseInt(pair, 16)).join(';')}`, 39];
  }
  if (colors[format] === undefined) validateOneOf(format, 'format', Object.getOwnPropertyNames(colors));
  return colors[format];
}

/** Where the text turns the style off before its end, it is turned on again. */
function applyStyle(text, [on, off]) {
  const [open, close] = [`\x1b[${on}m`, `\x1b[${off}m`];
  const isAdditive = off === colors.bold[1];
  const inner = text.replaceAll(close, (_, at) => (at + close.length === text.length ? close : (isAdditive ? close : '') + open));
  return open + inner + close;
}

function styleText(format, text, { validateStream = true, stream = undefined } = {}) {
  validateString(text, 'text');
  validateBoolean(validateStream, 'options.validateStream');
  const styles = [format].flat().filter((name) => name !== 'none').map(codesOf);
  if (validateStream) {
    const target = stream ?? require('process').stdout;
    if (![target.write, target.pipe, target.getWriter, target.getReader].some((method) => typeof method === 'function')) {
      throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
    }
    if (!wantsColor(target)) return text;
  }
  return styles.reduceRight(applyStyle, text);
}

function stripVTControlCharacters(text) {
  validateString(text, 'str');
  return stripControls(text);
}

module.exports = { stripVTControlCharacters, styleText };
