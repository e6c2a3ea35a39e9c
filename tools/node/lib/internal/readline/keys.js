// From what a terminal sends to `keypress` events.

const { StringDecoder } = require('string_decoder');

const kDecodesKeys = Symbol('decodesKeys');
/** After so long, an escape that nothing follows is the key of that name. */
const ESCAPE_TIMEOUT_MS = 500;

const KEY = /\x1b{1,2}(?:\[\[?[\d;]*[^\d;]|O\d?\D)|\x1b{0,2}[^]/uy;
const UNFINISHED = /^\x1b{1,2}(?:\[\[?[\d;]*|O\d?)?$/;
const SEQUENCE = /^\x1b(\x1b)?(\[\[?|O)(\d*)(?:;(\d+))?[\d;]*([^])$/u;

const BY_LETTER = {
  A: 'up', B: 'down', C: 'right', D: 'left', E: 'clear', F: 'end', H: 'home', P: 'f1', Q: 'f2', R: 'f3', S: 'f4', Z: 'tab',
};
/** Of `ESC [ number ~`. */
const BY_NUMBER = {
  1: 'home', 2: 'insert', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end', 11: 'f1', 12: 'f2', 13: 'f3',
  14: 'f4', 15: 'f5', 17: 'f6', 18: 'f7', 19: 'f8', 20: 'f9', 21: 'f10', 23: 'f11', 24: 'f12', 200: 'paste-start', 201: 'paste-end',
};
const BY_CHARACTER = { '\r': 'return', '\n': 'enter', '\t': 'tab', '\b': 'backspace', '\x7f': 'backspace', '\x1b': 'escape', ' ': 'space' };

function describe(sequence) {
  const key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  const [, meta, introducer, number, modifiers = 1, final] = SEQUENCE.exec(sequence) ?? [];
  if (final !== undefined) {
    // The parameter is 1 more than the bits of the modifiers, as in xterm.
    const [bits, isNumbered] = [modifiers - 1, final === '~'];
    return Object.assign(key, {
      name: (isNumbered ? BY_NUMBER[number] : BY_LETTER[final]) ?? 'undefined',
      ctrl: (bits & 4) !== 0,
      meta: (bits & 10) !== 0 || meta !== undefined,
      shift: (bits & 1) !== 0 || final === 'Z',
      code: introducer + (isNumbered ? number : '') + final,
    });
  }
  const character = sequence.replace(/^\x1b+(?=[^])/, '');
  key.meta = sequence[0] === '\x1b';
  if (Object.hasOwn(BY_CHARACTER, character)) key.name = BY_CHARACTER[character];
  else if (character <= '\x1a') Object.assign(key, { name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true });
  else if (/^[a-z\d]$/i.test(character)) Object.assign(key, { name: character.toLowerCase(), shift: /[A-Z]/.test(character) });
  return key;
}

/** The stream is read only while something listens for `keypress`. */
function emitKeypressEvents(stream, reader = undefined) {
  if (stream[kDecodesKeys]) return;
  stream[kDecodesKeys] = true;
  const decoder = new StringDecoder();
  let pending = '';
  let timer;

  function emitKeys(waitsForMore) {
    while (pending !== '') {
      if (waitsForMore && UNFINISHED.test(pending)) {
        timer = require('timers').setTimeout(emitKeys, reader?.escapeCodeTimeout ?? ESCAPE_TIMEOUT_MS, false);
        return;
      }
      KEY.lastIndex = 0;
      const [sequence] = KEY.exec(pending);
      pending = pending.slice(sequence.length);
      stream.emit('keypress', sequence[0] === '\x1b' ? undefined : sequence, describe(sequence));
    }
  }

  function onData(data) {
    if (stream.listenerCount('keypress') === 0) return void stream.off('data', onData).on('newListener', onNewListener);
    timer?.close();
    pending += decoder.write(data);
    return emitKeys(true);
  }

  function onNewListener(event) {
    if (event === 'keypress') stream.off('newListener', onNewListener).on('data', onData);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}

module.exports = { emitKeypressEvents };
