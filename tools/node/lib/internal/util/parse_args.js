const { codedError, invalidArgType, invalidArgValue } = require('internal/errors');
const { validateArray, validateBoolean, validateObject, validateString } = require('internal/validate');

function refusal(code, message) {
  return codedError(TypeError, `ERR_PARSE_ARGS_${code}`, message, refusal);
}

function validateOption(option, path) {
  validateObject(option, path);
  const { type, short, multiple, default: fallback } = option;
  if (type !== 'string' && type !== 'boolean') {
    throw invalidArgType(`${path}.type`, "('string|boolean')", type);
  }
  if (short !== undefined) {
    validateString(short, `${path}.short`);
    if (short.length !== 1) throw invalidArgValue(`${path}.short`, short, 'must be a single character');
  }
  if (multiple !== undefined) validateBoolean(multiple, `${path}.multiple`);
  if (fallback === undefined) return;
  const validate = type === 'string' ? validateString : validateBoolean;
  if (!multiple) return void validate(fallback, `${path}.default`);
  validateArray(fallback, `${path}.default`);
  fallback.forEach((value, index) => validate(value, `${path}.default[${index}]`));
}

function tokenize(args, options) {
  const tokens = [];
  let index = 0;
  /** An option that takes a string, and has none attached, takes the next argument. */
  function pushOption(name, rawName, attached) {
    const token = { kind: 'option', name, rawName, index, value: attached, inlineValue: attached === undefined ? undefined : true };
    if (attached === undefined && options[name]?.type === 'string' && index + 1 < args.length) {
      Object.assign(token, { value: args[++index], inlineValue: false });
    }
    tokens.push(token);
  }

  for (let isTerminated = false; index < args.length; index++) {
    const word = args[index];
    if (isTerminated || word[0] !== '-' || word === '-') {
      tokens.push({ kind: 'positional', index, value: word });
    } else if (word === '--') {
      isTerminated = true;
      tokens.push({ kind: 'option-terminator', index });
    } else if (word[1] === '-') {
      const equals = word.indexOf('=', 3);
      const rawName = equals < 0 ? word : word.slice(0, equals);
      pushOption(rawName.slice(2), rawName, equals < 0 ? undefined : word.slice(equals + 1));
    } else {
      for (let at = 1; at < word.length; at++) {
        const name = Object.keys(options).find((long) => options[long].short === word[at]) ?? word[at];
        const takesRest = options[name]?.type === 'string';
        pushOption(name, `-${word[at]}`, (takesRest && word.slice(at + 1)) || undefined);
        if (takesRest) break;
      }
    }
  }
  return tokens;
}

function checkUsage({ name, rawName, value, inlineValue }, option, allowPositionals) {
  if (option === undefined) {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw refusal('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowPositionals ? hint : ''}`);
  }
  const spellings = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'boolean') {
    if (value !== undefined) throw refusal('INVALID_OPTION_VALUE', `Option '${spellings}' does not take an argument`);
  } else if (value === undefined) {
    throw refusal('INVALID_OPTION_VALUE', `Option '${spellings} <value>' argument missing`);
  } else if (!inlineValue && value.length > 1 && value[0] === '-') {
    const example = rawName.startsWith('--') ? `'${rawName}=-XYZ'` : `'--${name}=-XYZ' or '${rawName}-XYZ'`;
    throw refusal(
      'INVALID_OPTION_VALUE',
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use ${example}.`,
    );
  }
}

/** The arguments after the script, or after the code of `-e` or `-p`. */
function mainArguments() {
  const { argv, execArgv } = require('process');
  return argv.slice(execArgv.some((flag) => ['-e', '--eval', '-p', '--print'].includes(flag)) ? 1 : 2);
}

function parseArgs(config = {}) {
  const args = config.args ?? mainArguments();
  const strict = config.strict ?? true;
  const allowPositionals = config.allowPositionals ?? !strict;
  const [allowNegative, wantsTokens] = [config.allowNegative ?? false, config.tokens ?? false];
  validateArray(args, 'args');
  for (const [name, flag] of Object.entries({ strict, allowPositionals, tokens: wantsTokens, allowNegative })) validateBoolean(flag, name);
  validateObject(config.options ?? {}, 'options');
  const options = { __proto__: null, ...config.options };
  for (const name in options) validateOption(options[name], `options.${name}`);

  const tokens = tokenize(args, options);
  const [values, positionals] = [{ __proto__: null }, []];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!allowPositionals) {
        throw refusal('UNEXPECTED_POSITIONAL', `Unexpected argument '${token.value}'. This command does not take positional arguments`);
      }
      positionals.push(token.value);
    } else if (token.kind === 'option') {
      const isNegative = allowNegative && token.name.startsWith('no-') && token.value === undefined &&
        (!strict || options[token.name.slice(3)]?.type === 'boolean');
      if (isNegative) token.name = token.name.slice(3);
      const { name, value = !isNegative } = token;
      if (strict) checkUsage(token, options[name], allowPositionals);
      if (name === '__proto__') continue;
      if (options[name]?.multiple) (values[name] ??= []).push(value);
      else values[name] = value;
    }
  }
  for (const name in options) if (options[name].default !== undefined) values[name] ??= options[name].default;
  return wantsTokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = { parseArgs };
