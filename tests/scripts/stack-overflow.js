// What finds no room on the stack has not happened, and can be tried again a frame further up.
const { same } = require('./support/assert.js');

function* once() { yield 1; }
const generator = once();
function dive() {
  try { return dive(); } catch { return generator.next().value; }
}
same(dive(), 1);
