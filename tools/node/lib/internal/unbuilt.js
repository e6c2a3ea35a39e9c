// Exports that are there so that a package can load, and that throw when it uses them.

/** Gives an object of functions, each of which may also be extended or constructed. */
function unbuilt(feature, moduleName, names) {
  return Object.fromEntries(names.map((name) => {
    const refuse = function () {
      throw require('internal/errors').unsupported(`${feature} yet (${moduleName}.${name})`);
    };
    return [name, Object.defineProperty(refuse, 'name', { value: name })];
  }));
}

module.exports = { unbuilt };
