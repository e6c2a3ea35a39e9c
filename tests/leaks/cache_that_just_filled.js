// Healthy: it reaches its bound only in the last round.
const cache = new Map();
let serial = 0;

module.exports = () => {
  for (let i = 0; i < 600; i++, serial++) {
    cache.set(serial, new Array(100).fill(0));
    cache.delete(serial - 1600);
  }
};
