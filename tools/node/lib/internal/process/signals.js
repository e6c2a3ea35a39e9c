// Sending signals, and listening for them.

const signals = binding('signals');

function setListening(name, hasListeners) {
  const number = signals.numberOf(name);
  if (number !== undefined) signals.setListening(number, hasListeners);
}

/** The number of a signal that is given by name or by number. */
function toSignal(signal) {
  const number = signal === (signal | 0) ? signal : signals.numberOf(signal || 'SIGTERM');
  if (number !== undefined) return number;
  throw require('internal/errors').codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${String(signal)}`);
}

function kill(pid, signal) {
  if (pid != (pid | 0)) throw require('internal/errors').invalidArgType('pid', 'number', pid);
  signals.kill(pid, toSignal(signal));
  return true;
}

/** Makes a call that SIGINT stops with an error, where it would otherwise end the process. */
function callUntilSigint(body) {
  setListening('SIGINT', true);
  try {
    return binding('vm').callUntilSigint(body);
  } finally {
    setListening('SIGINT', require('process').listenerCount('SIGINT') > 0);
  }
}

module.exports = { callUntilSigint, kill, setListening, toSignal };
