// kind: weak-map-chain
// path: first → (successors.get(…) → {rows}) ×299
const successors = new WeakMap();
const first = {};
let draft = first;

module.exports = () => {
  for (let i = 0; i < 100; i++) {
    successors.set(draft, (draft = { rows: new Array(300).fill(0) })); // allocated
  }
  return first;
};
