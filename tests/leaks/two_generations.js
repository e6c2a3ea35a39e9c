// Healthy: when the young half is full, it replaces the old.
let [young, old] = [new Map(), new Map()];
let serial = 0;

module.exports = () => {
  for (let i = 0; i < 1150; i++) {
    young.set(serial++, new Array(60).fill(i));
    if (young.size === 1000) [young, old] = [new Map(), young];
  }
  return old.size;
};
