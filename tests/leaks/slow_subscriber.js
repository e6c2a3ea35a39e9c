// kind: promise-chain
// path: stalled → (next → result → {message, next}) ×900
// A broadcast is a list of promises, and one subscriber has stopped reading it.
let publish;
const link = () => new Promise((resolve) => (publish = resolve)); // allocated
const stalled = { next: link() };

module.exports = () => {
  for (let i = 0; i < 300; i++) {
    const resolve = publish;
    resolve({ message: new Array(100).fill(i), next: link() }); // allocated
  }
  return stalled.length;
};
