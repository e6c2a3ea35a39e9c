// Editing a line on a terminal. Its text and cursor are the interface's `line` and `cursor`.

const { stripControls, widthOf } = require('internal/inspect/styles');
const { CODES } = require('internal/readline/cursor');

const TAB_SIZE = 8;
const WORD_AFTER = /^(?:\s+|[^\w\s]+|\w+)\s*/;

/** Where the cursor is after a text, on a screen that is so wide. */
function placeAfter(text, columns) {
  let [rows, cols] = [0, 0];
  for (const character of stripControls(text)) {
    const width = character === '\t' ? TAB_SIZE - (cols % TAB_SIZE) : widthOf(character);
    if (character === '\n' || cols + width > columns) [rows, cols] = [rows + 1, 0];
    if (character !== '\n') cols += width;
  }
  return cols >= columns ? { cols: 0, rows: rows + 1 } : { cols, rows };
}

/** Each gives a place in the line, from the line and the cursor. */
const PLACES = {
  start: () => 0,
  end: (line) => line.length,
  left: (line, at) => Math.max(0, at - (line.codePointAt(at - 2) > 0xffff ? 2 : 1)),
  right: (line, at) => Math.min(line.length, at + (line.codePointAt(at) > 0xffff ? 2 : 1)),
  wordLeft: (line, at) => at - /^\s*(?:[^\w\s]+|\w+)?/.exec([...line.slice(0, at)].reverse().join(''))[0].length,
  wordRight: (line, at) => at + (WORD_AFTER.exec(line.slice(at))?.[0].length ?? 0),
};

const move = (place) => (editor, { line, cursor }) => editor.show(line, PLACES[place](line, cursor));
const erase = (place) => (editor, { line, cursor }) => editor.erase(PLACES[place](line, cursor));

/** By a key's name, after `C-` for control or `M-` for meta. */
const BINDINGS = { __proto__: null };
for (const [names, action] of Object.entries({
  'left C-b': move('left'),
  'right C-f': move('right'),
  'home C-a': move('start'),
  'end C-e': move('end'),
  'C-left M-b': move('wordLeft'),
  'C-right M-f': move('wordRight'),
  'backspace C-h': erase('left'),
  delete: erase('right'),
  'C-u': erase('start'),
  'C-k': erase('end'),
  'C-w C-backspace M-backspace': erase('wordLeft'),
  'C-delete M-d M-delete': erase('wordRight'),
  'up C-p': (editor) => editor.recall(1),
  'down C-n': (editor) => editor.recall(-1),
  'return enter': (editor) => editor.submit(),
  tab: (editor, reader) => (reader.completer ? editor.complete() : editor.insert('\t')),
  'C-y': (editor) => editor.insert(editor.erased),
  'C-c': (editor, reader) => reader.emit('SIGINT') || reader.close(),
  'C-d': (editor, reader) => (reader.line === '' ? reader.close() : BINDINGS.delete(editor, reader)),
  'C-l': (editor, reader) => editor.redraw(reader.output?.write(CODES.cursorTo(0, 0))),
  'C-z': (editor, reader) => reader.emit('SIGTSTP') || editor.suspend(),
})) {
  for (const name of names.split(' ')) BINDINGS[name] = action;
}

class Editor {
  /** How many rows the cursor is below the start of the prompt. */
  row = 0;
  /** The entry of the history that is shown, or -1, and what was typed before that. */
  recalled = -1;
  typed = '';
  erased = '';
  lastKey = undefined;

  constructor(reader, takeLine, isSecondHalf) {
    Object.assign(this, { reader, takeLine, isSecondHalf });
  }

  onKey(text, key) {
    if (typeof text === 'string' && this.isSecondHalf(this.reader, text) && text === '\n') return;
    const name = `${key?.ctrl ? 'C-' : key?.meta ? 'M-' : ''}${key?.name}`;
    if (name in BINDINGS) {
      BINDINGS[name](this, this.reader);
    } else if (text && !key?.ctrl && !key?.meta) {
      `${text}`.split(/\r\n|[\r\n]/).forEach((part, index) => {
        if (index > 0) this.submit();
        this.insert(part);
      });
    }
    this.lastKey = name;
  }

  redraw() {
    const { reader } = this;
    const text = reader.getPrompt() + reader.line;
    const [end, cursor] = [placeAfter(text, reader.columns), reader.getCursorPos()];
    reader.output?.write(CODES.moveCursor(0, -this.row) + CODES.cursorTo(0) + CODES.clearScreenDown());
    // A terminal does not go on to the next row until something is written there.
    reader._writeToOutput(end.cols === 0 && end.rows > 0 ? `${text} ` : text);
    reader.output?.write(CODES.cursorTo(cursor.cols) + CODES.moveCursor(0, cursor.rows - end.rows));
    this.row = cursor.rows;
  }

  show(line, cursor = line.length) {
    Object.assign(this.reader, { line, cursor });
    this.redraw();
  }

  insert(text) {
    const { reader, reader: { line, cursor } } = this;
    reader.line = line.slice(0, cursor) + text + line.slice(cursor);
    reader.cursor += text.length;
    if (cursor === line.length && reader.getCursorPos().rows === this.row) reader._writeToOutput(text);
    else this.redraw();
  }

  /** Erases from the cursor to a place on either side of it. */
  erase(place) {
    const { line, cursor } = this.reader;
    const [start, end] = place < cursor ? [place, cursor] : [cursor, place];
    if (end - start > 1) this.erased = line.slice(start, end);
    if (start < end) this.show(line.slice(0, start) + line.slice(end), start);
  }

  /** Leaves the line on the screen, and starts an empty one below it. */
  startAnew() {
    const { reader } = this;
    if (reader.cursor < reader.line.length) this.show(reader.line);
    reader._writeToOutput('\r\n');
    Object.assign(reader, { line: '', cursor: 0 });
    Object.assign(this, { row: 0, recalled: -1 });
  }

  submit() {
    const { reader, reader: { line, history } } = this;
    if (line.trim() !== '' && reader.historySize > 0) {
      const earlier = history.indexOf(line);
      if (earlier === 0 || (earlier > 0 && reader.removeHistoryDuplicates)) history.splice(earlier, 1);
      history.unshift(line);
      history.splice(reader.historySize);
      reader.emit('history', history);
    }
    this.startAnew();
    this.takeLine(reader, line);
  }

  /** Steps through the entries of the history that start with what was typed. */
  recall(step) {
    const { history, line } = this.reader;
    if (this.recalled < 0) this.typed = line;
    let index = this.recalled;
    do index += step;
    while (history[index]?.startsWith(this.typed) === false);
    if (index >= history.length || index < -1) return;
    this.recalled = index;
    this.show(history[index] ?? this.typed);
  }

  /** Adds what all completions start with. If that is nothing, a second tab lists them. */
  complete() {
    const { reader } = this;
    const lists = this.lastKey === 'tab';
    const apply = (error, [completions = [], stem = ''] = []) => {
      reader.resume();
      if (error) return reader._writeToOutput(`Tab completion error: ${require('util').inspect(error)}`);
      const words = completions.filter(Boolean);
      let common = words[0] ?? '';
      while (!words.every((word) => word.startsWith(common))) common = common.slice(0, -1);
      if (common.length > stem.length && common.startsWith(stem)) return this.insert(common.slice(stem.length));
      if (!lists || words.length === 0) return undefined;
      reader._writeToOutput(`\r\n${words.join('  ')}\r\n`);
      this.row = 0;
      return this.redraw();
    };
    const text = reader.line.slice(0, reader.cursor);
    reader.pause();
    if (reader.completer.length === 2) return reader.completer(text, apply);
    const result = reader.completer(text);
    return typeof result?.then === 'function' ? result.then((it) => apply(null, it), apply) : apply(null, result);
  }

  suspend() {
    const process = require('process');
    this.reader.input.setRawMode?.(false);
    process.kill(process.pid, 'SIGTSTP');
    this.reader.input.setRawMode?.(true);
    this.reader.emit('SIGCONT');
    this.redraw();
  }
}

module.exports = { Editor, placeAfter };
