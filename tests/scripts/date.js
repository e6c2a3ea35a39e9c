// Date. These hold in every time zone.
const { check, same, throws } = require('./support/assert.js');

const date = new Date(Date.UTC(2024, 1, 29, 23, 5, 9, 70));
same(date.getTime(), 1709247909070);
same(JSON.stringify([date, new Date(NaN)]), '["2024-02-29T23:05:09.070Z",null]');
same(date.toUTCString(), 'Thu, 29 Feb 2024 23:05:09 GMT');
same([date.getUTCDay(), date.getUTCMonth(), date.getUTCMilliseconds()], [4, 1, 70]);
date.setUTCMonth(13);
same(date.toISOString(), '2025-03-01T23:05:09.070Z');
date.setUTCHours(-1, 60);
same(date.toISOString(), '2025-03-01T00:00:09.070Z');

same(new Date(8.64e15).toISOString(), '+275760-09-13T00:00:00.000Z');
same(new Date(-8.64e15).toISOString(), '-271821-04-20T00:00:00.000Z');
same(String(new Date(8.64e15 + 1)), 'Invalid Date');
throws(RangeError, () => new Date(NaN).toISOString(), 'Invalid time value');
same(new Date(NaN).setDate(1), NaN);
same(new Date(NaN).setUTCFullYear(1970), 0);

const local = new Date(99, 6, 4, 15, 6, 7);
same([local.getFullYear(), local.getYear(), local.getDate(), local.getHours()], [1999, 99, 4, 15]);
same(local - Date.UTC(1999, 6, 4, 15, 6, 7), local.getTimezoneOffset() * 60000);
check(/^Sun Jul 04 1999 15:06:07 GMT[+-]\d{4} \(.+\)$/.test(local + ''));
same(local.toLocaleString(), '7/4/1999, 3:06:07 PM');

for (const text of [
  local.toString(), local.toUTCString(), local.toISOString(), local.toLocaleString(),
  '1999-07-04T15:06:07', '1999-07-04 15:06:07', 'July 4, 99 3:06:07 pm', '4 Jul 1999 15:06:07 (a (b))',
]) {
  same(Date.parse(text), local.getTime());
}
for (const text of [
  '2000', '2000-01-01', '1999-12-31T24:00Z', '2000-01-01T05:30:00.0004+05:30', '+002000-01-01T01:00+0100',
  'Dec 31 1999 19:00 EST', '2000/1/1 1:30 +01:30', '1-Jan-2000 GMT',
]) {
  same(Date.parse(text), 946684800000);
}
for (const text of ['', 'soon', '2000-13-01', '2000-01-01T25:00', '-000000-01-01T00:00Z', '1 Jan 2000 x']) {
  same(Date.parse(text), NaN);
}
for (const year of [-12345, -1, 50]) {
  const early = new Date(new Date(0).setUTCFullYear(year));
  same(Date.parse(early.toUTCString()), early.getTime());
}
