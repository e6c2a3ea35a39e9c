module.exports = binding('fs');
