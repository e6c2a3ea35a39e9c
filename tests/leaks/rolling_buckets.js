// Healthy: it keeps the last two periods, whose traffic differs.
const periods = [[], []];
const traffic = [900, 400, 1500];

module.exports = () => {
  periods.push(Array.from({ length: traffic.shift() }, () => ({ tags: new Array(30).fill(0) })));
  periods.shift();
};
