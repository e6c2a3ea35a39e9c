const { same, throws } = require('./support/assert.js');

same(encodeURI('a b/é?😀#'), 'a%20b/%C3%A9?%F0%9F%98%80#');
same(encodeURIComponent("a&b=(c)'"), "a%26b%3D(c)'");
same(decodeURI('%2f%41%e1%88%b4'), '%2fAሴ');
same(decodeURIComponent('%2f%F0%9F%98%80'), '/😀');
throws(URIError, () => encodeURI('\ud800'), 'URI malformed');
for (const bad of ['%', '%4', '%80', '%C0%80', '%ED%A0%80', '%F4%90%80%80', '%E1%88', '%C3xA9', '%FF']) {
  throws(URIError, () => decodeURIComponent(bad), 'URI malformed');
}
same(escape('a+é ሴ'), 'a+%E9%20%u1234');
same(unescape('%u1234%e9%u12%zz%'), 'ሴé%u12%zz%');
