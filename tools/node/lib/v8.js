module.exports = binding('v8');
