// TLS is not built. Packages make an agent when they load, so that works until it has to connect.

const http = require('http');
const { unbuilt } = require('internal/unbuilt');

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  http.Agent.call(this, { defaultPort: 443, protocol: 'https:', ...options });
}
Object.setPrototypeOf(Agent.prototype, http.Agent.prototype);
Object.setPrototypeOf(Agent, http.Agent);
Object.assign(Agent.prototype, unbuilt('TLS', 'https.Agent', ['createConnection']));

module.exports = { Agent, globalAgent: new Agent(), ...unbuilt('TLS', 'https', ['Server', 'createServer', 'get', 'request']) };
