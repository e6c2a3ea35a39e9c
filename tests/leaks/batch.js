// Healthy: each snapshot catches the batch a little fuller.
let batch = [];

module.exports = () => {
  for (let i = 0; i < 1100; i++) {
    if (batch.push(new Array(100).fill(0)) === 1000) batch = [];
  }
};
