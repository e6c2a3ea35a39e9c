const status = require('internal/stream/status');

function finished(stream, options) {
  return new Promise((resolve, reject) => {
    const cleanup = require('internal/stream/finished').finished(stream, options, (error) => {
      if (options?.cleanup) cleanup();
      if (error) reject(error);
      else resolve();
    });
  });
}

function isOptions(value) {
  if (typeof value !== 'object' || value === null) return false;
  return ![status.isNodeStream, status.isIterable, status.isWebWritable, status.isWebPair].some((test) => test(value));
}

function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const options = isOptions(stages.at(-1)) ? stages.pop() : undefined;
    require('internal/stream/pipeline').runPipeline(stages, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}

module.exports = { finished, pipeline };
