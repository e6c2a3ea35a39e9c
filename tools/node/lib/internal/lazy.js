// Exports whose modules load when they are first needed.

function settle(target, name, value) {
  Reflect.defineProperty(target, name, { value, writable: true, enumerable: true, configurable: true });
  return value;
}

/** Gives `target` a property whose value is made when it is first read. */
function defineComputed(target, name, compute) {
  Object.defineProperty(target, name, {
    enumerable: true,
    configurable: true,
    get: () => settle(target, name, compute()),
    set(value) {
      settle(this, name, value);
    },
  });
}

/** Gives `target` these exports of a module, which loads when one of them is read. */
function defineLazy(target, id, names) {
  for (const name of names) defineComputed(target, name, () => require(id)[name]);
}

/**
 * Gives `target` these functions of a module, which loads when one of them is called. Unlike
 * `defineLazy`, this stays lazy when an `import` reads every export.
 */
function forwardLazily(target, id, names) {
  for (const name of names) {
    let real;
    target[name] = {
      [name](...args) {
        return (real ??= require(id)[name]).apply(this, args);
      },
    }[name];
  }
}

module.exports = { defineComputed, defineLazy, forwardLazily };
