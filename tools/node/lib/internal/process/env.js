// `process.env`, whose values are always strings. The process's own environment is never changed,
// because other threads may be reading it.

function assign(variables, name, value) {
  const descriptor = { value: `${value}`, writable: true, enumerable: true, configurable: true };
  return Reflect.defineProperty(variables, `${name}`, descriptor);
}

module.exports = new Proxy(binding('environment').variables(), {
  set(variables, name, value, receiver) {
    if (receiver !== module.exports) return Reflect.set(variables, name, value, receiver);
    return assign(variables, name, value);
  },
  defineProperty: (variables, name, descriptor) => assign(variables, name, descriptor.value),
});
