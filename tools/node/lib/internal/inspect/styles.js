// Terminal colours, and the width of text that has them.

const { displayWidth } = binding('types');

/** The parameters that turn each style on and off. */
const colors = {
  __proto__: null,
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
};
['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'].forEach((hue, index) => {
  const bright = index === 0 ? 'gray' : `${hue}Bright`;
  const background = (name) => `bg${name[0].toUpperCase()}${name.slice(1)}`;
  colors[hue] = [30 + index, 39];
  colors[background(hue)] = [40 + index, 49];
  colors[bright] = [90 + index, 39];
  colors[background(bright)] = [100 + index, 49];
});

const ALIASES = {
  grey: 'gray',
  blackBright: 'gray',
  bgGrey: 'bgGray',
  bgBlackBright: 'bgGray',
  faint: 'dim',
  crossedout: 'strikethrough',
  crossedOut: 'strikethrough',
  strikeThrough: 'strikethrough',
  conceal: 'hidden',
  swapColors: 'inverse',
  swapcolors: 'inverse',
  doubleUnderline: 'doubleunderline',
};
for (const alias in ALIASES) {
  Object.defineProperty(colors, alias, { value: colors[ALIASES[alias]], writable: true, configurable: true });
}

const styles = {
  __proto__: null,
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: 'red',
  module: 'underline',
};

function withColor(text, role) {
  const style = styles[role];
  if (typeof style === 'function') return style(text);
  const color = colors[style];
  return color === undefined ? text : `\x1b[${color[0]}m${text}\x1b[${color[1]}m`;
}

function withoutColor(text) {
  return text;
}

/** ECMA-48: an operating system command, a control sequence, or another escape sequence. */
const CONTROL_SEQUENCE = /(?:\x1b\]|\x9d)[^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-Z\\^-~]/g;

function stripControls(text) {
  return text.replace(CONTROL_SEQUENCE, '');
}

/** The columns that text takes in a terminal. */
function widthOf(text) {
  return displayWidth(text.includes('\x1b') ? stripControls(text) : text);
}

/** Whether what is written to a stream should have colours. */
function wantsColor(stream) {
  const { env } = require('process');
  if (env.FORCE_COLOR !== undefined) return ['', '1', '2', '3', 'true'].includes(env.FORCE_COLOR);
  return stream?.isTTY === true && (stream.getColorDepth?.() ?? 4) > 2;
}

module.exports = { colors, stripControls, styles, wantsColor, widthOf, withColor, withoutColor };
