// Child processes are not built. Packages such as commander require this module whether or not they start one.

module.exports = require('internal/unbuilt').unbuilt('child processes', 'node:child_process', [
  'ChildProcess', 'exec', 'execFile', 'execFileSync', 'execSync', 'fork', 'spawn', 'spawnSync',
]);
