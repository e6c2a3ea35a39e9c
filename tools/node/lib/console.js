module.exports = binding('console').object;
