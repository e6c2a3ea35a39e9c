// kind: array-slots
// path: queue → slots → Array
const queue = { slots: [], front: 0 };

module.exports = () => {
  for (let i = 0; i < 30_000; i++) {
    queue.slots.push(i); // allocated
    queue.slots[queue.front++] = undefined;
  }
};
