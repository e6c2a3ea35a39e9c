const util = require('util');
const { show, steps } = require('./support/show');

const samples = {
  arguments: (function () { return arguments; })(), async: async function* () {}, bytes: Buffer.alloc(1), date: new Date(), error: new Error(),
  fake: Object.create(Map.prototype), keys: new Map().keys(), number: Object(1), promise: Promise.resolve(), proxy: new Proxy(new Set(), {}),
  shared: new SharedArrayBuffer(0),
};
for (const [name, value] of Object.entries(samples)) console.log(name, Object.keys(util.types).filter((test) => util.types[test](value)).sort().join());

const options = { all: { type: 'boolean', short: 'a' }, file: { type: 'string', short: 'f', multiple: true }, level: { type: 'string', default: '1' } };
const parse = (line, more) => () => JSON.stringify(util.parseArgs({ args: line.split(' '), options, ...more }));
const plain = { validateStream: false };
show(
  parse('-afx --file=y -f z'), parse('-af x p -- -a', { allowPositionals: true, tokens: true }), parse('--no-all', { allowNegative: true }),
  parse('--other=1 -z p', { strict: false }), parse('--other'), parse('p'), parse('--file'), parse('--all=1'), parse('-f -a'),
  () => JSON.stringify([util.styleText(['bold', 'red'], 'a', plain), util.styleText('red', `a${util.styleText('blue', 'b', plain)}c`, plain), util.styleText('red', 'a', { stream: { write() {}, on() {} } })]),
  () => util.stripVTControlCharacters('\x1b[1;31ma\x1b[0m\x1b]8;;http://x\x07b'),
  () => ({ ...util.parseEnv('# c\r\nA=1 # c\r\nexport B="x\\ny"\nC = \'a\n#b\'\nD=\n') }),
  () => [util.getSystemErrorName(-2), util.getSystemErrorMessage(-2), util.toUSVString('\ud800')],
  () => ((type) => [type.essence, [...type.params], `${type}`])(new util.MIMEType(' Text/HTML ; A=b ;c="d\\"; e";a=2;f')),
  () => new util.MIMEType('text'),
  function caller() { return util.getCallSites(1).map((site) => site.functionName); },
);

process.noProcessWarnings = true;
steps({
  promisify: () => util.promisify(function (a, done) { done(null, this.b + a); }).call({ b: 1 }, 2),
  rejects: util.promisify((done) => done(new RangeError('no'))),
  callbackify: util.promisify(util.callbackify(() => Promise.reject(null))),
  deprecate() {
    process.on('warning', (warning) => console.log(warning.name, warning.code, warning.message));
    const old = util.deprecate((a) => a + 1, 'Old.', 'X1');
    return [old(1), old(2)];
  },
  inherits() {
    function Child() {}
    util.inherits(Child, Map);
    return [Child.super_, new Child() instanceof Map, util.debuglog('none').enabled];
  },
});
