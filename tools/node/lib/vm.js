module.exports = binding('vm');
