// Usage: ENGINE three_snapshots.js CASE
// Calls the `round` that CASE exports three times, beside a cache that is always being replaced, and
// writes the snapshots `1`, `2` and `3`.
const { pathToFileURL } = require('node:url');
const { writeHeapSnapshot } = require('node:v8');

const recent = new Map();
let serial = 0;

function churn() {
  for (let i = 0; i < 300; i++, serial++) {
    recent.set(serial, { values: new Array(50 + (serial % 97)).fill(i) });
    recent.delete(serial - 200);
  }
}

import(pathToFileURL(process.argv[2])).then(async ({ default: round }) => {
  for (const name of ['1', '2', '3']) {
    churn();
    await round();
    await new Promise((resolve) => setTimeout(resolve, 1));
    writeHeapSnapshot(name);
  }
});
