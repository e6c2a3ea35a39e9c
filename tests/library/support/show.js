'use strict';

function describe(error) {
  return `${error?.name} [${error?.code}]: ${error?.message}`;
}

// Prints what each function returns or throws.
function show(...actions) {
  for (const action of actions) {
    try {
      console.log(action());
    } catch (error) {
      console.log(describe(error));
    }
  }
}

// Runs the functions one after another, and prints their names and what they give.
async function steps(actions) {
  process.exitCode = 1;
  for (const [name, action] of Object.entries(actions)) {
    console.log(`# ${name}`);
    try {
      const result = await action();
      if (result !== undefined) console.log(result);
    } catch (error) {
      console.log(describe(error));
    }
    await turn();
  }
  process.exitCode = 0;
}

function turn() {
  return new Promise((resolve) => setImmediate(resolve));
}

module.exports = { describe, show, steps, turn };
