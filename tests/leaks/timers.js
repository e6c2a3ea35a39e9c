// kind: timers
// path: timers → pending → Array element → Timeout → _onTimeout → expire() → session → {cart}
// in node: expire() → session
function serve() {
  const session = { cart: new Array(200).fill(0) };
  setTimeout(function expire() { session.cart = null; }, 1e7).unref(); // allocated
}

module.exports = () => {
  for (let i = 0; i < 200; i++) serve();
};
