// The REPL: reading lines, and showing what they come to.

const console = require('console');
const process = require('process');
const { inspect } = require('util');
const { complete, noteNames } = require('internal/repl/complete');
const { prepare } = require('internal/repl/evaluate');
const { callUntilSigint } = require('internal/process/signals');
const { isTerminal } = binding('tty');

/** What a reader gives for Ctrl+C and for the end of the input. */
const [INTERRUPT, END] = [false, null];

const COMMANDS = {
  __proto__: null,
  break: { help: 'Drop the lines of an unfinished input', run: () => (unfinished = '') },
  exit: { help: 'Leave', run: () => process.exit() },
  help: { help: 'List these commands', run: listCommands },
  load: { help: 'Run a file as if it were typed', run: (file) => submit(binding('modules').readSource(file)) },
};

let unfinished = '';
let inputCount = 0;

function listCommands() {
  for (const [name, { help }] of Object.entries(COMMANDS)) console.log(`.${name.padEnd(8)}${help}`);
  console.log('\nCtrl+C stops what is running, Ctrl+D leaves, and Tab completes a name.');
}

function terminalReader() {
  const editor = binding('line_editor');
  const { CARONI_REPL_HISTORY: history, HOME: home } = process.env;
  editor.open((text) => complete(text, Object.keys(COMMANDS)), history ?? (home && `${home}/.caroni_repl_history`));
  return (prompt) => new Promise((resolve, reject) => editor.readLine(prompt, (error, line) => (error ? reject(error) : resolve(line))));
}

function pipeReader() {
  const lines = require('readline').createInterface({ input: process.stdin, crlfDelay: Infinity })[Symbol.asyncIterator]();
  return async (prompt) => {
    process.stdout.write(prompt);
    return (await lines.next()).value ?? END;
  };
}

/** Defines a global that follows the session until the user assigns it, and gives its setter. */
function defineFollower(name) {
  let latest;
  const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true, enumerable: true });
  Object.defineProperty(globalThis, name, { get: () => latest, set, configurable: true });
  return (value) => (latest = value);
}

const [setLastValue, setLastError] = ['_', '_error'].map(defineFollower);

function show(value) {
  return inspect(value, { colors: Boolean(process.stdout.isTTY && process.stdout.hasColors()), showProxy: true });
}

/** The frames of the REPL itself, and of its top level, are left out. */
function showError(error) {
  setLastError(error);
  const text = show(error).replace(/\n\S* {4}at (?:REPL\d+:|.*node:internal\/repl\/|\S*callUntilSigint )[^\n]*?( \{)?(?=\n|$)/g, '$1');
  console.log('%s', `Uncaught ${text}`);
}

function unlessInterrupted(promise) {
  const { promise: interruption, reject } = Promise.withResolvers();
  const interrupt = () => reject(new Error('The wait was interrupted by `SIGINT`'));
  process.once('SIGINT', interrupt);
  // Listening for a signal does not keep the program alive.
  const keepAlive = isTerminal(0) ? require('timers').setInterval(() => {}, 2 ** 30) : undefined;
  return Promise.race([promise, interruption]).finally(() => {
    process.off('SIGINT', interrupt);
    keepAlive?.close();
  });
}

async function submit(lines) {
  const input = unfinished + lines;
  unfinished = '';
  if (input.trim() === '') return;
  const prepared = prepare(input, `REPL${++inputCount}`);
  if (prepared === undefined) return void (unfinished = `${input}\n`);
  noteNames(input);
  const result = callUntilSigint(prepared.run);
  console.log('%s', show(setLastValue(prepared.awaits ? (await unlessInterrupted(result))?.[0] : result)));
}

async function obey(line) {
  const [, name, argument] = /^\s*\.([a-z]+)(?:\s+(.*?))?\s*$/.exec(line) ?? [];
  if (name in COMMANDS) await COMMANDS[name].run(argument ?? '');
  else if (name !== undefined && unfinished === '') console.log(`There is no command .${name}; .help lists them.`);
  else await submit(line);
}

async function start() {
  process.setUncaughtExceptionCaptureCallback(showError);
  console.log(`Caroni ${process.versions.caroni}. Type .help for the commands.`);
  const readLine = isTerminal(0) ? terminalReader() : pipeReader();
  for (let line, wasWarned = false; (line = await readLine(unfinished === '' ? '> ' : '| ')) !== END; ) {
    const warns = line === INTERRUPT && unfinished === '';
    if (warns && wasWarned) break;
    if ((wasWarned = warns)) console.log('(To leave, press Ctrl+C again or Ctrl+D, or type .exit)');
    if (line === INTERRUPT) unfinished = '';
    else await obey(line).catch(showError);
  }
  if (isTerminal(0)) process.exit();
}

module.exports = { start };
