// For classes that are streams but are seldom used as such: an instance gets the state of a
// Transform when that is first read.

/** The instance keeps the options of its stream under `kOptions`. */
function extendLazily(Class, kOptions) {
  const { Transform } = require('internal/stream/transform');
  Object.setPrototypeOf(Class.prototype, Transform.prototype);
  Object.setPrototypeOf(Class, Transform);
  for (const key of ['_readableState', '_writableState']) {
    Object.defineProperty(Class.prototype, key, {
      configurable: true,
      get() {
        if (!Object.hasOwn(this, kOptions)) return undefined;
        Transform.call(this, this[kOptions]);
        return this[key];
      },
      set(value) {
        Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

module.exports = { extendLazily };
