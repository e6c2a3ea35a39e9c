'use strict';
// Draws the outline of the dominator tree. Names only ever become text nodes and titles.

const tree = document.getElementById('tree');
const outline = JSON.parse(tree.dataset.outline);
/** A box narrower than this share of the page is not drawn until it is zoomed to. */
const NARROWEST = 0.003;

function box(lineage) {
  const { name, detail, size } = lineage.at(-1);
  const button = document.createElement('button');
  const share = ((100 * size) / Math.max(outline.size, 1)).toFixed(1);
  button.textContent = `${name} · ${detail}`;
  button.title = `${name}\n${detail}, ${share}% of the heap`;
  const hue = [...name].reduce((sum, character) => (sum * 31 + character.codePointAt(0)) % 360, 0);
  button.style.setProperty('--hue', hue);
  button.addEventListener('click', () => zoom(lineage).focus({ preventScroll: true }));
  return button;
}

function column(lineage, whole) {
  const branch = lineage.at(-1);
  const [element, row] = [document.createElement('div'), document.createElement('div')];
  row.className = 'row';
  for (const child of branch.children.filter(({ size }) => size >= NARROWEST * whole)) {
    const inner = column([...lineage, child], whole);
    inner.style.width = `${(100 * child.size) / branch.size}%`;
    row.append(inner);
  }
  element.append(box(lineage), row);
  return element;
}

/** Gives the last of `lineage` the full width, under the others, and returns its box. */
function zoom(lineage) {
  const above = lineage.slice(0, -1).map((_, depth) => box(lineage.slice(0, depth + 1)));
  for (const button of above) button.className = 'above';
  const shown = column(lineage, lineage.at(-1).size);
  tree.replaceChildren(...above, shown);
  return shown.firstChild;
}

zoom([outline]);
