// The members of `process` that few programs use.

const process = require('process');

function getBuiltinModule(id) {
  require('internal/validate').validateString(id, 'id');
  return binding('modules').isBuiltin(id) ? require(id) : undefined;
}

/** A variable that is set already keeps its value. */
function loadEnvFile(path = '.env') {
  const variables = require('util').parseEnv(require('fs').readFileSync(path, 'utf8').replace(/^\uFEFF/, ''));
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
}

function callIfPresent(target, name) {
  const method = target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name];
  if (typeof method === 'function') method.call(target);
}

module.exports = {
  config: Object.freeze({ target_defaults: Object.freeze({}), variables: Object.freeze({}) }),
  features: Object.freeze({ debug: false, inspector: false, require_module: true, tls: false, typescript: false }),
  getActiveResourcesInfo: () => require('internal/timers').activeKinds(),
  getBuiltinModule,
  loadEnvFile,
  ref: (target) => callIfPresent(target, 'ref'),
  unref: (target) => callIfPresent(target, 'unref'),
};
