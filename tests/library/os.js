const os = require('os');
const { show } = require('./support/show');

show(
  () => [os.type().toLowerCase() === os.platform(), os.arch() === process.arch, os.EOL, os.loadavg().length],
  () => [os.freemem() > 0 && os.freemem() <= os.totalmem(), os.uptime() > 0, os.availableParallelism() > 0],
  () => [Object.keys(os.cpus()[0].times), os.userInfo().uid === process.geteuid(), typeof os.hostname()],
  () => Object.values(os.networkInterfaces()).flat().find(({ address }) => address === '127.0.0.1'),
  () => [os.constants.signals.SIGKILL, os.constants.errno.ENOENT],
  () => [os.setPriority(19), os.getPriority()],
  () => [(process.env.TMPDIR = '/a/'), os.tmpdir()],
);
