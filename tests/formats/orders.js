// The program that the samples are of.
class Order {
  constructor(number) {
    this.number = number;
    this.items = [number, number + 1];
  }
}

function placeOrders() {
  return Array.from({ length: 500 }, (_, number) => new Order(number));
}

function churn() {
  for (let turn = 0; turn < 20000; turn++) globalThis.latest = new Array(40).fill(turn);
}

globalThis.orders = placeOrders();
churn();
