'use strict';
// Usage: ENGINE shares.js time|bytes
// The functions `sixty`, `thirty` and `ten` do the same work in the proportions of their names. They
// take turns often, so that a change of tier or of the machine's load falls on all alike.
const bodies = {
  time: 'for (let i = 0; i < count * 20; i++) state.x = (state.x * 31 + i) % 65521;',
  bytes: 'for (let i = 0; i < count; i++) state.last = { i, pair: [i, count] };',
};
const body = bodies[process.argv[2]];
const [sixty, thirty, ten] = ['sixty', 'thirty', 'ten'].map((name) =>
  new Function(`return function ${name}(state, count) { ${body} }`)());

const state = { x: 1, last: null };
for (const end = Date.now() + 3000; Date.now() < end; ) {
  sixty(state, 6000);
  thirty(state, 3000);
  ten(state, 1000);
}
