const { check, same, throws } = require('./support/assert.js');

const order = [];
class Account {
  static opened = 0;
  static { order.push('static'); }
  #balance = 0;
  owner = (order.push('field'), 'nobody');
  constructor(owner) {
    order.push(new.target.name);
    this.owner = owner;
    Account.opened++;
  }
  get balance() { return this.#balance; }
  #add(amount) { this.#balance += amount; }
  deposit(amount) { this.#add(amount); return this; }
  static owns(value) { return #balance in value; }
}

class Savings extends Account {
  rate = (order.push('rate'), 2);
  deposit(amount) { return super.deposit(amount * this.rate); }
}

const savings = new Savings('Ada').deposit(5);
same(order, ['static', 'field', 'Savings', 'rate']);
same([savings.balance, savings.owner, Savings.opened], [10, 'Ada', 1]);
same(Object.keys(savings), ['owner', 'rate']);
check(savings instanceof Account && Savings.owns(savings) && !Account.owns({}));

throws(TypeError, () => Account.prototype.deposit.call({}, 1));
throws(TypeError, () => Account(), "without 'new'");
throws(ReferenceError, () => new (class extends Account { constructor() { this.x = 1; } })());
throws(TypeError, () => new (class extends Account { constructor() { return 1; } })());

// Built-ins can be extended.
class Stack extends Array {
  get top() { return this[this.length - 1]; }
}
const stack = Stack.of(1, 2, 3).map((n) => n * 2);
same([stack.top, stack.length, stack instanceof Stack], [6, 3, true]);
