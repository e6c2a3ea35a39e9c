// One run of `util.inspect`: the walk through a value, with its cycles and its depth.

const { kindOf, slotsOf } = binding('types');
const { ClassName, isBuiltIn } = require('internal/inspect/class_name');
const { arrange } = require('internal/inspect/layout');
const { outlineOf } = require('internal/inspect/outline');
const { showKey, showPrimitive } = require('internal/inspect/primitive');
const { stripControls, withColor, withoutColor } = require('internal/inspect/styles');

const CUSTOM = Symbol.for('nodejs.util.inspect.custom');
/** After so many characters in objects that hold no others, no more objects are opened. */
const BUDGET = 2 ** 25;
/** How many prototypes `showHidden` takes properties from. */
const SHOWN_PROTOTYPES = 3;

class Printer {
  indentation = 0;
  /** Set while the hidden properties of a typed array are shown, which need not repeat its bytes. */
  isInView = false;
  /** The objects around the one being shown, outermost first. */
  #open = [];
  /** The objects found inside themselves, in the order of their labels. */
  #circular = [];
  /** The level of the object that was opened last. */
  #latestLevel = 0;
  #spent = 0;

  constructor(options, inspect) {
    this.options = options;
    this.inspect = inspect;
    this.stylize = options.colors ? withColor : options.stylize ?? withoutColor;
  }

  isTooDeep(level) {
    return level > (this.options.depth ?? Infinity) || this.#spent > BUDGET;
  }

  indent(text) {
    return this.indentation === 0 ? text : text.replaceAll('\n', `\n${' '.repeat(this.indentation)}`);
  }

  /** A value that is inside `level` objects. */
  value(value, level) {
    if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return showPrimitive(this, value);
    let object = value;
    let proxies = 0;
    for (; kindOf(object) === 'Proxy'; proxies++) {
      const [target, handler] = slotsOf(object);
      if (target === null) return this.stylize('<Revoked Proxy>', 'special');
      if (this.options.showProxy) return this.#proxy(target, handler, level);
      object = target;
    }
    const text = this.#customized(object, value, level);
    if (text !== undefined) return text;
    const [before, after] = ['Proxy(', ')'].map((mark) => (proxies > 0 ? this.stylize(mark, 'special').repeat(proxies) : ''));
    return `${before}${this.#object(object, level)}${after}`;
  }

  nested(value, level, step = 2) {
    this.indentation += step;
    const text = this.value(value, level);
    this.indentation -= step;
    return text;
  }

  /** An entry of an iterator, which is no array and so does not count as a level. */
  pair(key, value, level) {
    this.indentation += 2;
    const entries = [this.value(key, level), this.value(value, level)];
    const text = arrange(this, { base: '', open: '[', close: ']' }, entries, undefined, this.#latestLevel - level);
    this.indentation -= 2;
    return text;
  }

  /** The value of a property, or what stands for its accessors. */
  described(receiver, { value, get, set }, level, step) {
    if (get === undefined && set === undefined) return this.nested(value, level, step);
    const label = [get && 'Getter', set && 'Setter'].filter(Boolean).join('/');
    const { getters } = this.options;
    const special = (text) => this.stylize(text, 'special');
    if (get === undefined || !(getters === true || getters === (set ? 'set' : 'get'))) return special(`[${label}]`);
    let result;
    try {
      result = get.call(receiver);
    } catch (error) {
      return `${special(`[${label}:`)} <Inspection threw (${this.nested(error, level)})>${special(']')}`;
    }
    const text = this.nested(result, level);
    return typeof result === 'object' && result !== null ? `${special(`[${label}]`)} ${text}` : `${special(`[${label}:`)} ${text}${special(']')}`;
  }

  #proxy(target, handler, level) {
    if (this.isTooDeep(level)) return this.stylize('Proxy [Array]', 'special');
    const entries = [this.nested(target, level + 1), this.nested(handler, level + 1)];
    return arrange(this, { base: '', open: 'Proxy [', close: ']' }, entries, undefined, this.#latestLevel - level - 1);
  }

  /** What the object's own inspector makes of it, if anything. */
  #customized(object, receiver, level) {
    const { options } = this;
    const custom = options.customInspect ? object[CUSTOM] : undefined;
    if (typeof custom !== 'function' || custom === this.inspect) return undefined;
    if (Object.getOwnPropertyDescriptor(object, 'constructor')?.value?.prototype === object) return undefined;
    const depth = options.depth === null ? null : options.depth - level;
    const result = custom.call(receiver, depth, { stylize: this.stylize, ...options }, this.inspect);
    if (result === receiver) return undefined;
    return typeof result === 'string' ? this.indent(result) : this.value(result, level);
  }

  #object(object, level) {
    if (this.#open.includes(object)) {
      return this.stylize(`[Circular *${this.#circular.indexOf(object) + 1 || this.#circular.push(object)}]`, 'special');
    }
    const className = new ClassName(this, object, level);
    const outline = outlineOf(this, object, className);
    const inherited = this.options.showHidden && !this.isTooDeep(level) ? inheritedProperties(object) : [];
    if (outline.items === undefined && outline.keys.length + outline.hiddenKeys.length + inherited.length === 0) {
      return outline.base === '' ? outline.open + outline.close : outline.role ? this.stylize(outline.base, outline.role) : outline.base;
    }
    if (this.isTooDeep(level)) {
      if (outline.role === 'regexp') return this.stylize(outline.base, 'regexp');
      const title = className.title(className.fallbackFor(object));
      return this.stylize(className.name === null ? title : `[${title}]`, 'special');
    }

    const [depthBefore, indentationBefore] = [this.#open.push(object) - 1, this.indentation];
    this.#latestLevel = level;
    let entries;
    try {
      entries = this.#entries(object, outline, inherited, level + 1);
    } catch (error) {
      if (!(error instanceof RangeError && error.message.includes('call stack'))) throw error;
      return this.stylize(`[${className.title('Object')}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`, 'special');
    } finally {
      this.#open.length = depthBefore;
      this.indentation = indentationBefore;
    }
    const label = this.#circular.indexOf(object) + 1;
    if (label > 0) {
      const reference = this.stylize(`<ref *${label}>`, 'special');
      if (this.options.compact === true) outline.open = `${reference} ${outline.open}`;
      else outline.base = outline.base === '' ? reference : `${reference} ${outline.base}`;
    }
    const text = arrange(this, outline, entries, object, this.#latestLevel - level);
    if (this.#latestLevel === level) this.#spent += text.length;
    return text;
  }

  #entries(object, { items, keys, hiddenKeys, isList }, inherited, level) {
    const { sorted, colors } = this.options;
    const compare = sorted === true ? undefined : sorted;
    const entries = items?.(this, object, level) ?? [];
    this.isInView = kindOf(object) === 'TypedArray';
    for (const key of hiddenKeys) entries.push(this.#property(object, key, { value: object[key] }, level, isList));
    this.isInView = false;
    const properties = keys.map((key) => {
      const descriptor = ownDescriptor(object, key);
      if (descriptor !== undefined) return this.#property(object, key, descriptor, level, isList);
      return `${showKey(this, key, true)}: ${this.stylize('<uninitialized>', 'special')}`;
    });
    for (const [key, descriptor] of inherited) {
      const text = this.#property(object, key, descriptor, level, isList);
      properties.push(colors ? `\x1b[2m${text}\x1b[22m` : text);
    }
    if (sorted && isList) properties.sort(compare);
    const all = entries.concat(properties);
    return sorted && !isList ? all.sort(compare) : all;
  }

  #property(object, key, descriptor, level, isList) {
    const { compact, breakLength } = this.options;
    const isTight = compact === true && !isList;
    const text = this.described(object, descriptor, level, isTight ? 3 : 2);
    const gap = isTight && stripControls(text).length > breakLength ? `\n${' '.repeat(this.indentation + 3)}` : ' ';
    return `${showKey(this, key, descriptor.enumerable)}:${gap}${text}`;
  }
}

/** Undefined for an export of a module that is not yet initialised. */
function ownDescriptor(object, key) {
  try {
    return Object.getOwnPropertyDescriptor(object, key) ?? { value: object[key], enumerable: true };
  } catch (error) {
    if (kindOf(object) === 'Module') return undefined;
    throw error;
  }
}

/** The keys and descriptors of what an object inherits from a script's classes, but for methods. */
function inheritedProperties(object) {
  const found = new Map();
  let link = Object.getPrototypeOf(object);
  for (let count = 0; count < SHOWN_PROTOTYPES && link !== null; count++, link = Object.getPrototypeOf(link)) {
    const constructor = Object.getOwnPropertyDescriptor(link, 'constructor')?.value;
    if (typeof constructor === 'function' && isBuiltIn(constructor)) break;
    for (const key of Reflect.ownKeys(link)) {
      const descriptor = Object.getOwnPropertyDescriptor(link, key);
      const isShadowed = key === 'constructor' || Object.hasOwn(object, key) || found.has(key);
      if (!isShadowed && typeof descriptor.value !== 'function') found.set(key, descriptor);
    }
  }
  return [...found];
}

module.exports = { Printer };
