// Healthy: each round sets up something else, once.
const parts = {};
const names = ['fonts', 'icons', 'tables'];

module.exports = () => {
  parts[names.shift()] = Array.from({ length: 500 }, () => new Array(100).fill(0));
};
