/** First in, first out, in constant time. An empty queue holds no storage. */
class Queue {
  #first = null;
  #last = null;
  length = 0;

  push(value) {
    const link = { value, next: null };
    if (this.length++ === 0) this.#first = link;
    else this.#last.next = link;
    this.#last = link;
  }

  unshift(value) {
    this.#first = { value, next: this.#first };
    if (this.length++ === 0) this.#last = this.#first;
  }

  shift() {
    const link = this.#first;
    if (link === null) return undefined;
    this.#first = link.next;
    link.next = null; // A dead link that has grown old must not keep its successors alive.
    if (--this.length === 0) this.#last = null;
    return link.value;
  }

  first() {
    return this.#first?.value;
  }

  clear() {
    this.#first = this.#last = null;
    this.length = 0;
  }

  *[Symbol.iterator]() {
    for (let link = this.#first; link !== null; link = link.next) yield link.value;
  }
}

module.exports = { Queue };
