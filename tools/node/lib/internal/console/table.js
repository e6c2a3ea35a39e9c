// `console.table`

const { kindOf, slotsOf } = binding('types');
const { inspect } = require('internal/inspect');
const { widthOf } = require('internal/inspect/styles');

function isObject(value) {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

/** `columns` has the heading and then the cells of each. */
function draw(columns) {
  const height = Math.max(...columns.map((cells) => cells.length));
  const widths = columns.map((cells) => cells.reduce((widest, cell) => Math.max(widest, widthOf(cell)), 0));
  const rule = (left, middle, right) => left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const [heading, ...rows] = Array.from({ length: height }, (_, row) => {
    const cells = columns.map(({ [row]: cell = '' }, column) => cell + ' '.repeat(widths[column] - widthOf(cell)));
    return `│ ${cells.join(' │ ')} │`;
  });
  return [rule('┌', '┬', '┐'), heading, rule('├', '┼', '┤'), ...rows, rule('└', '┴', '┘')].join('\n');
}

/** The members of a Map, a Set or an iterator of one, and whether they are entries. */
function membersOf(data) {
  const kind = kindOf(data);
  if (kind === 'Map' || kind === 'Set') return [[...data], kind === 'Map'];
  if (kind !== 'MapIterator' && kind !== 'SetIterator') return [];
  const [isPaired, count, ...flat] = slotsOf(data, Infinity);
  return [Array.from({ length: count }, (_, at) => (isPaired ? flat.slice(2 * at, 2 * at + 2) : flat[2 * at + 1])), isPaired];
}

function showTable(data, wanted, options) {
  const show = (value) => {
    const isWide = isObject(value) && !Array.isArray(value) && !ArrayBuffer.isView(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: isWide ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
  };
  const [members, arePaired] = membersOf(data);
  if (members !== undefined) {
    const column = (heading, pick) => [heading, ...members.map((member, index) => show(pick(member, index)))];
    const contents = arePaired
      ? [column('Key', ([key]) => key), column('Values', ([, value]) => value)]
      : [column('Values', (value) => value)];
    return draw([column('(iteration index)', (_, index) => index), ...contents]);
  }
  const [indexes, named, values] = [Object.keys(data), { __proto__: null }, ['Values']];
  indexes.forEach((index, row) => {
    const item = data[index];
    if (wanted === undefined && !isObject(item)) return void (values[row + 1] = show(item));
    for (const key of wanted ?? Object.keys(item)) {
      (named[key] ??= [`${key}`])[row + 1] = isObject(item) && Object.hasOwn(item, key) ? show(item[key]) : '';
    }
  });
  return draw([['(index)', ...indexes], ...Object.values(named), ...(values.length > 1 ? [values] : [])]);
}

module.exports = { showTable };
