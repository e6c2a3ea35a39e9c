// What the two kinds of `readline.Interface` share. On a terminal, `editor.js` makes the lines.

const EventEmitter = require('events');
const { StringDecoder } = require('string_decoder');
const { validateAbortSignal, validateArray, validateFunction, validateNumber } = require('internal/validate');

const kAsk = Symbol('ask');
const kEditor = Symbol('editor');
const kState = Symbol('state');

const LINE_END = /\r\n|[\n\r\u2028\u2029]/g;
const LEAST_CRLF_DELAY = 100;
/** With so many lines waiting for an async iterator, the input is paused. */
const QUEUED_LINES = 1024;

function LineReader(first, output, completer, terminal) {
  EventEmitter.call(this);
  const options = first?.input ? first : { input: first, output, completer, terminal };
  const { input, prompt = '> ', history = [], historySize = 30, signal } = options;
  if (options.completer !== undefined) validateFunction(options.completer, 'completer');
  validateArray(history, 'history');
  validateNumber(historySize, 'historySize', 0);
  validateAbortSignal(signal, 'options.signal');
  Object.assign(this, { input, output: options.output, completer: options.completer, history, historySize, line: '', cursor: 0 });
  this.terminal = Boolean(options.terminal ?? options.output?.isTTY);
  this.crlfDelay = Math.max(options.crlfDelay || 0, LEAST_CRLF_DELAY);
  this.removeHistoryDuplicates = Boolean(options.removeHistoryDuplicates);
  this.escapeCodeTimeout = options.escapeCodeTimeout;
  this._prompt = prompt;
  const state = (this[kState] = { decoder: new StringDecoder(), partial: '', returnTime: -Infinity, question: null, iterator: null });
  const editor = (this[kEditor] = this.terminal ? new (require('internal/readline/editor').Editor)(this, takeLine, isSecondHalf) : null);

  const listeners = [
    [input, 'error', (error) => this.emit('error', error)],
    [input, 'end', () => finish(this)],
    editor ? [input, 'keypress', (text, key) => editor.onKey(text, key)] : [input, 'data', (data) => split(this, data)],
  ];
  if (editor && this.output) listeners.push([this.output, 'resize', () => editor.redraw()]);
  if (editor) require('internal/readline/keys').emitKeypressEvents(input, this);
  for (const [emitter, event, listener] of listeners) emitter.on(event, listener);
  const close = () => this.close();
  this.once('close', () => {
    for (const [emitter, event, listener] of listeners) emitter.removeListener(event, listener);
    signal?.removeEventListener('abort', close);
    state.question = null;
  });
  if (signal?.aborted) require('internal/next_tick').nextTick(close);
  else signal?.addEventListener('abort', close, { once: true });
  if (editor) input.setRawMode?.(true);
  input.resume();
}
Object.setPrototypeOf(LineReader.prototype, EventEmitter.prototype);
Object.setPrototypeOf(LineReader, EventEmitter);

/** Tells whether a piece of input starts with the line feed of a CRLF that came in two. */
function isSecondHalf({ [kState]: state, crlfDelay }, text) {
  const isDue = text[0] === '\n' && state.returnTime > 0 && Date.now() - state.returnTime <= crlfDelay;
  state.returnTime = text.endsWith('\r') ? Date.now() : -Infinity;
  return isDue;
}

function split(reader, data) {
  const state = reader[kState];
  const text = typeof data === 'string' ? data : state.decoder.write(data);
  if (text === '') return;
  let start = isSecondHalf(reader, text) ? 1 : 0;
  for (let end; (LINE_END.lastIndex = start), (end = LINE_END.exec(text)) !== null; ) {
    const line = state.partial + text.slice(start, end.index);
    state.partial = '';
    start = LINE_END.lastIndex;
    takeLine(reader, line);
  }
  state.partial += text.slice(start);
}

function takeLine(reader, line) {
  const answer = endQuestion(reader);
  if (answer === undefined) reader.emit('line', line);
  else answer(line);
}

/** Gives the callback of the open question, if there is one. */
function endQuestion(reader) {
  const { question } = reader[kState];
  if (question === null) return undefined;
  reader[kState].question = null;
  reader.setPrompt(question.earlierPrompt);
  question.signal?.removeEventListener('abort', question.onAbort);
  return question.answer;
}

function finish(reader) {
  const rest = reader.terminal ? reader.line : reader[kState].partial + reader[kState].decoder.end();
  if (rest !== '') reader.emit('line', rest);
  reader.close();
}

Object.assign(LineReader.prototype, {
  [kAsk](query, signal, answer, fail) {
    const errors = () => require('internal/errors');
    validateAbortSignal(signal, 'options.signal');
    if (signal?.aborted) return fail(errors().abortedBy(signal));
    if (this.closed) throw errors().codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
    if (this[kState].question === null) {
      const onAbort = () => {
        endQuestion(this);
        this[kEditor]?.startAnew();
        fail(errors().abortedBy(signal));
      };
      signal?.addEventListener('abort', onAbort, { once: true });
      this[kState].question = { answer, signal, onAbort, earlierPrompt: this._prompt };
      this.setPrompt(query);
    }
    return this.prompt();
  },

  getPrompt() {
    return this._prompt;
  },

  setPrompt(prompt) {
    this._prompt = prompt;
  },

  prompt(keepsCursor) {
    if (this.paused) this.resume();
    if (this[kEditor] === null) return this._writeToOutput(this._prompt);
    if (!keepsCursor) this.cursor = 0;
    return this[kEditor].redraw();
  },

  /** Packages replace it to hide a password. */
  _writeToOutput(text) {
    this.output?.write(text);
  },

  write(data, key) {
    if (this.paused) this.resume();
    if (this[kEditor] === null) split(this, data);
    else this[kEditor].onKey(data, key);
  },

  clearLine() {
    this[kEditor]?.startAnew();
  },

  getCursorPos() {
    return require('internal/readline/editor').placeAfter(this._prompt + this.line.slice(0, this.cursor), this.columns);
  },

  pause() {
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit('close');
  },

  [Symbol.dispose]() {
    this.close();
  },

  [Symbol.asyncIterator]() {
    const options = { close: ['close'], highWaterMark: QUEUED_LINES };
    return (this[kState].iterator ??= require('internal/events/helpers').iterate(this, 'line', options, ([line]) => line));
  },
});

Object.defineProperty(LineReader.prototype, 'columns', {
  configurable: true,
  get() {
    return this.output?.columns || Infinity;
  },
});

module.exports = { LineReader, kAsk };
