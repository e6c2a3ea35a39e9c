// The global object of a `vm` context: the sandbox in front of the realm's own globals.
//
// The sandbox has the values. What is defined goes to the realm's object too, because a proxy may
// call a property permanent, as a `var` is, only if its target does.

const CONSOLE_METHODS = ['debug', 'error', 'info', 'log', 'warn', 'dir', 'table', 'trace', 'assert', 'time', 'timeEnd'];

function isPermanent(object, key) {
  return Reflect.getOwnPropertyDescriptor(object, key)?.configurable === false;
}

function interpose(global, sandbox) {
  // As in Node, a context has a console that prints nothing.
  const console = Object.fromEntries(CONSOLE_METHODS.map((name) => [name, () => {}]));
  Object.defineProperty(global, 'console', { value: console, writable: true, configurable: true });

  /** What every object inherits is taken from the context's realm, not from the sandbox's. */
  const holderOf = (key) =>
    Object.hasOwn(sandbox, key) || (key in sandbox && !(key in Object.prototype)) ? sandbox : global;

  const proxy = new Proxy(global, {
    has: (_, key) => key in sandbox || key in global,
    get(_, key, receiver) {
      if (holderOf(key) === global) return Reflect.get(global, key, receiver);
      const value = sandbox[key];
      return value === sandbox ? proxy : value;
    },
    set(_, key, value, receiver) {
      if (receiver !== proxy) return Reflect.set(holderOf(key), key, value, receiver);
      if (holderOf(key) === global) {
        const own = Reflect.getOwnPropertyDescriptor(global, key);
        if (key === '__proto__' || (own !== undefined && !own.writable)) return Reflect.set(global, key, value, proxy);
      }
      return Reflect.set(sandbox, key, value);
    },
    getOwnPropertyDescriptor(_, key) {
      const [own, given] = [global, sandbox].map((object) => Reflect.getOwnPropertyDescriptor(object, key));
      if (own?.configurable !== false) return given === undefined ? own : { ...given, configurable: true };
      return own.writable && given !== undefined ? { ...own, value: sandbox[key] } : own;
    },
    defineProperty(_, key, descriptor) {
      // The descriptor may be partial, so the realm's object first gets what there is now.
      const present = Reflect.getOwnPropertyDescriptor(proxy, key);
      if (present !== undefined) Reflect.defineProperty(global, key, present);
      if (!Reflect.defineProperty(global, key, descriptor)) return false;
      // A `var` appears in the sandbox only when it is assigned.
      const isBareVariable = present === undefined && descriptor.writable && descriptor.value === undefined;
      if (!isBareVariable) Reflect.defineProperty(sandbox, key, { ...Reflect.getOwnPropertyDescriptor(global, key), configurable: true });
      return true;
    },
    deleteProperty: (_, key) => !isPermanent(global, key) && Reflect.deleteProperty(sandbox, key) && Reflect.deleteProperty(global, key),
    ownKeys: () => [...new Set([...Reflect.ownKeys(global), ...Reflect.ownKeys(sandbox)])],
    preventExtensions: () => false,
  });
  return proxy;
}

module.exports = { interpose };
