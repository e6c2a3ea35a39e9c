// The shortest edit script between two lists, by Myers's algorithm of 1986.

const [ONLY_ACTUAL, BOTH, ONLY_EXPECTED] = [1, 0, -1];
/** The search takes memory for the square of this. Beyond it, what is left counts as all different. */
const MAX_EDITS = 2000;

/** For each number of edits, the furthest index into `actual` on each diagonal. */
function search(actual, expected, isSame) {
  const rounds = [];
  for (let edits = 0; edits <= MAX_EDITS; edits++) {
    const reach = new Int32Array(edits + 1);
    const previous = rounds.at(-1);
    rounds.push(reach);
    for (let slot = 0; slot <= edits; slot++) {
      let x = edits === 0 ? 0 : skipsExpected(previous, slot) ? previous[slot] : previous[slot - 1] + 1;
      let y = x - (2 * slot - edits);
      while (x < actual.length && y < expected.length && isSame(actual[x], expected[y])) [x, y] = [x + 1, y + 1];
      reach[slot] = x;
      if (x >= actual.length && y >= expected.length) return rounds;
    }
  }
  return undefined;
}

function skipsExpected(previous, slot) {
  return slot === 0 || (slot < previous.length && previous[slot - 1] < previous[slot]);
}

/** Pairs of a side and an item. */
function editScript(actual, expected, isSame = Object.is) {
  const rounds = search(actual, expected, isSame);
  if (rounds === undefined) return [...actual.map((item) => [ONLY_ACTUAL, item]), ...expected.map((item) => [ONLY_EXPECTED, item])];
  const script = [];
  let [x, y] = [actual.length, expected.length];
  for (let edits = rounds.length - 1; edits >= 0; edits--) {
    const [previous, slot] = [rounds[edits - 1], (x - y + edits) / 2];
    const isSkip = edits > 0 && skipsExpected(previous, slot);
    const runStart = edits === 0 ? 0 : isSkip ? previous[slot] : previous[slot - 1] + 1;
    for (; x > runStart; x--, y--) script.push([BOTH, actual[x - 1].endsWith(',') ? actual[x - 1] : expected[y - 1]]);
    if (edits > 0) script.push(isSkip ? [ONLY_EXPECTED, expected[--y]] : [ONLY_ACTUAL, actual[--x]]);
  }
  return script.reverse();
}

/** `util.diff` */
function diff(actual, expected) {
  if (actual === expected) return [];
  const [left, right] = Object.entries({ actual, expected }).map(([name, list]) => {
    if (typeof list === 'string') return list.split('');
    if (Array.isArray(list) && list.every((item) => typeof item === 'string')) return list;
    throw require('internal/errors').invalidArgType(name, 'string', list);
  });
  return editScript(left, right);
}

module.exports = { BOTH, ONLY_ACTUAL, diff, editScript };
