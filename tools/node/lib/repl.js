// Only the command line starts a REPL. Packages such as ts-node require this module whether or not they need one.

module.exports = require('internal/unbuilt').unbuilt('REPLs within programs', 'node:repl', ['REPLServer', 'Recoverable', 'start']);
