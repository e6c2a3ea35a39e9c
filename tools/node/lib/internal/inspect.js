// `util.inspect`

const { Printer } = require('internal/inspect/printer');
const { colors, styles } = require('internal/inspect/styles');
const { validateObject } = require('internal/validate');

const defaultOptions = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

/** `inspect(value[, options])` or `inspect(value[, showHidden[, depth[, colors]]])` */
function inspect(value, options, ...legacy) {
  const settings = { ...defaultOptions };
  if (legacy[0] !== undefined) settings.depth = legacy[0];
  if (legacy[1] !== undefined) settings.colors = legacy[1];
  if (typeof options === 'boolean') settings.showHidden = options;
  else if (typeof options === 'object') Object.assign(settings, options);
  return new Printer(settings, inspect).value(value, 0);
}

inspect.custom = Symbol.for('nodejs.util.inspect.custom');
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaultOptions,
  set(options) {
    validateObject(options, 'options');
    Object.assign(defaultOptions, options);
  },
});
inspect.colors = colors;
inspect.styles = styles;

/** For a custom inspector: shows `fields` as if they were the properties of `object`. */
function inspectAs(object, fields, depth, options) {
  const { name } = object.constructor;
  return depth < 0 ? `[${name}]` : `${name} ${inspect(fields, { ...options, depth })}`;
}

module.exports = { inspect, inspectAs };
