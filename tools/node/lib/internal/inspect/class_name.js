// What an object is called: `Map(2)`, `Point [Tag]`, `[Object: null prototype]`.

const { className, kindOf } = binding('types');

function isInstance(object, constructor) {
  try {
    return object instanceof constructor;
  } catch {
    return false;
  }
}

/** The nearest link of the prototype chain whose `constructor` has a name, and made the object. */
function constructorOf(object) {
  for (let link = object; link !== null; link = Object.getPrototypeOf(link)) {
    const constructor = Object.getOwnPropertyDescriptor(link, 'constructor')?.value;
    if (typeof constructor === 'function' && constructor.name !== '' && isInstance(object, constructor)) return constructor;
  }
  return undefined;
}

/** Null if the object has no prototype. */
function constructorName(printer, object, level) {
  const constructor = constructorOf(object);
  if (constructor !== undefined) return String(constructor.name);
  const prototype = Object.getPrototypeOf(object);
  if (prototype === null) return null;
  const made = className(object) ?? 'Object';
  if (printer.isTooDeep(level)) return `${made} <Complex prototype>`;
  const inherited = constructorName(printer, prototype, level + 1);
  return `${made} <${inherited ?? printer.inspect(prototype, { ...printer.options, customInspect: false, depth: -1 })}>`;
}

/** `Symbol.toStringTag`, unless it will be shown as a property anyway. */
function tagOf(object, showHidden) {
  let tag;
  try {
    tag = object[Symbol.toStringTag];
  } catch {
    return '';
  }
  if (typeof tag !== 'string') return '';
  const own = Object.getOwnPropertyDescriptor(object, Symbol.toStringTag);
  return own !== undefined && (showHidden || own.enumerable) ? '' : tag;
}

class ClassName {
  constructor(printer, object, level) {
    this.name = constructorName(printer, object, level);
    this.tag = tagOf(object, printer.options.showHidden);
  }

  is(name) {
    return this.name === name && this.tag === '';
  }

  /** The tag in brackets after a space, if it adds to the name. */
  suffix(name = this.name) {
    const at = name?.indexOf(this.tag) ?? -1;
    const next = name?.[at + this.tag.length] ?? '';
    return this.tag === '' || (at >= 0 && next === next.toUpperCase()) ? '' : ` [${this.tag}]`;
  }

  /** `fallback` stands in for the name of an object without a prototype. */
  title(fallback, size = '') {
    if (this.name === null) return `[${fallback}${size}: null prototype]${this.suffix(fallback)}`;
    return `${this.name}${size}${this.suffix()}`;
  }

  /** The fallback for an object that is of no special kind. */
  fallbackFor(object) {
    if (this.name !== null) return '';
    return kindOf(object) === 'Module' ? 'Module' : className(object) ?? 'Object';
  }
}

function isBuiltIn(constructor) {
  return /^[A-Z]/.test(constructor?.name) && Function.prototype.toString.call(constructor).endsWith('{ [native code] }');
}

module.exports = { ClassName, isBuiltIn };
