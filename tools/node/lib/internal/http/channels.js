// The channels of `diagnostics_channel` to which `http` publishes.

const { channel } = require('internal/channel');

module.exports = {
  clientError: channel('http.client.request.error'),
  clientRequestCreated: channel('http.client.request.created'),
  clientRequestStart: channel('http.client.request.start'),
  clientResponse: channel('http.client.response.finish'),
  serverRequestStart: channel('http.server.request.start'),
  serverResponseCreated: channel('http.server.response.created'),
  serverResponseFinish: channel('http.server.response.finish'),
};
