// Completing names in the REPL. It calls no function of the script's but the getters along a path.

const KEYWORDS = `async await break case catch class const continue debugger default delete else extends false finally for
  function import instanceof let new null return switch this throw true try typeof var void while yield`.split(/\s+/);
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** The names in the input so far. Those that are lexical globals are listed nowhere else. */
const seen = new Set();

function noteNames(input) {
  for (const [name] of input.matchAll(/[A-Za-z_$][\w$]*/g)) seen.add(name);
}

function valueOf(path) {
  try {
    return binding('vm').compile(path, { filename: 'completion' })();
  } catch {
    return undefined;
  }
}

function propertiesOf(value) {
  const names = [];
  for (let object = Object(value); object !== null; object = Object.getPrototypeOf(object)) {
    // The indexes of a large array are not worth listing only to be dropped.
    if (!ArrayBuffer.isView(object) && !(Array.isArray(object) && object.length > 1000)) names.push(Object.getOwnPropertyNames(object));
  }
  return names.flat();
}

function candidates(text, path, word, commands) {
  if (/^\s*\.\w*$/.test(text)) return commands;
  if (path !== '') {
    const value = valueOf(path.slice(0, -1));
    return value === undefined || value === null ? [] : propertiesOf(value);
  }
  if (text.endsWith(`.${word}`)) return [];
  const lexical = [...seen].filter((name) => name.startsWith(word) && !KEYWORDS.includes(name) && valueOf(`${name}, true`));
  return [...propertiesOf(globalThis), ...lexical, ...(word === '' ? [] : KEYWORDS)];
}

/** Gives the word at the end of `text`, and then what it may become. */
function complete(text, commands) {
  const request = /\b(?:require|import)\(\s*['"](?:node:)?([\w/]*)$/.exec(text)?.[1];
  if (request !== undefined) return [request, ...binding('modules').builtinNames().filter((name) => name.startsWith(request))];
  const [, path, word] = /((?:[A-Za-z_$][\w$]*\.)*)([\w$]*)$/.exec(text);
  const names = candidates(text, path, word, commands).filter((name) => name.startsWith(word) && IDENTIFIER.test(name));
  return [word, ...new Set(names.sort())];
}

module.exports = { complete, noteNames };
