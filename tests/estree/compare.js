// compare.js SOURCE TREE: throws at the first place where TREE differs from acorn's tree of SOURCE.
const { readFileSync } = require('node:fs');
const acorn = require('./node_modules/acorn/dist/acorn.js');

function compare(actual, expected, path) {
  if (actual === expected) return;
  if (!(actual instanceof Object && expected instanceof Object)) throw new Error(`${path} is ${actual}, not ${expected}`);
  const place = expected.type ? `${expected.type} at ${expected.start}` : path;
  for (const key in { ...actual, ...expected }) compare(actual[key], expected[key], `${place}: ${key}`);
}

const [source, tree] = process.argv.slice(2);
const sourceType = source.endsWith('.mjs') ? 'module' : 'script';
const expected = acorn.parse(readFileSync(source, 'utf8'), { ecmaVersion: 'latest', sourceType });
const asJson = JSON.stringify(expected, (_, value) => typeof value === 'bigint' ? null : value);
compare(JSON.parse(readFileSync(tree, 'utf8')), JSON.parse(asJson), 'the tree');
