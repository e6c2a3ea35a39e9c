// `node:constants`, which has those of `os` and `fs` side by side.

const { errno, priority, signals } = require('os').constants;

module.exports = Object.freeze({ ...errno, ...priority, ...signals, ...require('internal/fs/constants').constants });
