const { File, isBlob } = require('internal/web/blob');
const { defineInterface, definePairIteration, requireArguments, toUsvString } = require('internal/web/idl');

function toEntry(name, value, filename) {
  if (!isBlob(value)) {
    if (filename !== undefined) throw new TypeError("Failed to execute on 'FormData': parameter 2 is not of type 'Blob'");
    return [toUsvString(name), toUsvString(value)];
  }
  const isReady = value instanceof File && filename === undefined;
  return [toUsvString(name), isReady ? value : new File([value], filename ?? 'blob', value)];
}

class FormData {
  #entries = [];

  static {
    definePairIteration(this, (form) => form.#entries);
  }

  append(name, value, filename = undefined) {
    requireArguments(arguments.length, 'name', 'value');
    this.#entries.push(toEntry(name, value, filename));
  }

  set(name, value, filename = undefined) {
    requireArguments(arguments.length, 'name', 'value');
    const entry = toEntry(name, value, filename);
    const first = this.#entries.findIndex(([other]) => other === entry[0]);
    this.#entries = this.#entries.filter(([other]) => other !== entry[0]).toSpliced(first < 0 ? Infinity : first, 0, entry);
  }

  delete(name) {
    requireArguments(arguments.length, 'name');
    const unwanted = toUsvString(name);
    this.#entries = this.#entries.filter(([other]) => other !== unwanted);
  }

  getAll(name) {
    requireArguments(arguments.length, 'name');
    const wanted = toUsvString(name);
    return this.#entries.filter(([other]) => other === wanted).map(([, value]) => value);
  }

  get(name) {
    requireArguments(arguments.length, 'name');
    return this.getAll(name)[0] ?? null;
  }

  has(name) {
    requireArguments(arguments.length, 'name');
    return this.getAll(name).length > 0;
  }
}
defineInterface(FormData, (form) => Object.fromEntries(Array.from(form.keys(), (name) => {
  const values = form.getAll(name);
  return [name, values.length === 1 ? values[0] : values];
})));

module.exports = { FormData };
