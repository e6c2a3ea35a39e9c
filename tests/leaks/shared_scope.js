// kind: closure-chain
// path: current → (describe → previous) ×199 → {rows, describe}
let current = null;

function replace() {
  const previous = current;
  const unused = () => previous;
  current = { rows: new Array(300).fill(0), describe() {} }; // allocated
  return unused;
}

module.exports = () => {
  for (let i = 0; i < 100; i++) replace();
};
