// Puts an object's entries on one line, on a line each, or in columns, by Node's rules.

const { stripControls, widthOf } = require('internal/inspect/styles');

const MIN_ITEMS_IN_COLUMNS = 7;
const MAX_COLUMNS = 15;
const SEPARATOR = ', ';

function fitsOnLine({ colors, breakLength }, entries, taken) {
  let length = entries.length + taken;
  if (length + entries.length > breakLength) return false;
  for (const entry of entries) length += (colors ? stripControls(entry) : entry).length;
  return length <= breakLength;
}

function areNumeric(list, count) {
  for (let index = 0; index < count; index++) {
    if (typeof list[index] !== 'number' && typeof list[index] !== 'bigint') return false;
  }
  return true;
}

/** Rows of aligned columns if the entries are short and alike, or else the entries. */
function inColumns({ options, indentation }, entries, list) {
  // The entry that counts what is left out stays on a line of its own.
  const items = entries.length > (options.maxArrayLength ?? Infinity) ? entries.slice(0, -1) : entries;
  const widths = items.map((item) => widthOf(item) + SEPARATOR.length);
  const total = widths.reduce((sum, width) => sum + width, 0);
  const cell = widths.reduce((widest, width) => Math.max(widest, width), 0);
  if (cell * 3 + indentation >= options.breakLength || (total / cell <= 5 && cell > 8)) return entries;

  // Aims at a square, given that a character is 2.5 times as high as it is wide.
  const biased = Math.max(cell - 3 - Math.sqrt(cell - total / entries.length), 1);
  const square = Math.round(Math.sqrt(2.5 * biased * items.length) / biased);
  const count = Math.min(square, Math.floor((options.breakLength - indentation) / cell), options.compact * 4, MAX_COLUMNS);
  if (count <= 1) return entries;

  const columns = new Array(count).fill(0);
  widths.forEach((width, index) => (columns[index % count] = Math.max(columns[index % count], width)));
  const alignsRight = list === undefined || areNumeric(list, entries.length);
  const rows = [];
  for (let start = 0; start < items.length; start += count) {
    const cells = items.slice(start, start + count).map((item, column, row) => {
      const padding = ' '.repeat(columns[column] - widths[start + column]);
      const isLast = column === row.length - 1;
      if (alignsRight) return padding + item + (isLast ? '' : SEPARATOR);
      return isLast ? item : item + SEPARATOR + padding;
    });
    rows.push(cells.join(''));
  }
  return rows.concat(entries.slice(items.length));
}

/** The style of `compact: true`, in which entries start on the line of the brace. */
function arrangeTightly({ options, indentation }, { base, open, close }, entries) {
  const head = base ? `${open} ${base}` : open;
  if (fitsOnLine(options, entries, 0) && !base.includes('\n')) return `${head} ${entries.join(SEPARATOR)} ${close}`;
  const newline = `\n${' '.repeat(indentation + 2)}`;
  return `${head}${head.length === 1 ? ' ' : newline}${entries.join(`,${newline}`)} ${close}`;
}

/** `levelsInside` counts the levels that the object's last opened descendant is below it. */
function arrange(printer, outline, entries, object, levelsInside) {
  const { options, indentation } = printer;
  if (options.compact === true) return arrangeTightly(printer, outline, entries);
  const { base, open, close, isList } = outline;
  const head = base ? `${base} ${open}` : open;
  let lines = entries;
  if (options.compact >= 1) {
    if (isList && entries.length >= MIN_ITEMS_IN_COLUMNS) lines = inColumns(printer, entries, object);
    const taken = entries.length + indentation + open.length + base.length + 10;
    if (levelsInside < options.compact && lines.length === entries.length && fitsOnLine(options, lines, taken)) {
      const line = `${head} ${lines.join(SEPARATOR)} ${close}`;
      if (!line.includes('\n')) return line;
    }
  }
  const newline = `\n${' '.repeat(indentation)}`;
  return `${head}${newline}  ${lines.join(`,${newline}  `)}${newline}${close}`;
}

module.exports = { arrange };
