module.exports = binding('process');
