const { defineInterface } = require('internal/web/idl');
const { validateObject } = require('internal/validate');

function defineStrategy(name, size) {
  const { [name]: Strategy } = {
    [name]: class {
      #highWaterMark;

      constructor(init) {
        validateObject(init, 'init');
        if (init.highWaterMark === undefined) {
          throw require('internal/errors').codedError(TypeError, 'ERR_MISSING_OPTION', 'init.highWaterMark is required');
        }
        this.#highWaterMark = +init.highWaterMark;
      }

      get highWaterMark() { return this.#highWaterMark; }
      get size() { return size; }
    },
  };
  defineInterface(Strategy, ['highWaterMark']);
  exports[name] = Strategy;
}

defineStrategy('ByteLengthQueuingStrategy', (chunk) => chunk.byteLength);
defineStrategy('CountQueuingStrategy', () => 1);
