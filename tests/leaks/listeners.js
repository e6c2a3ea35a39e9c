// kind: listeners
// path: bus → _events → resize → Array element → (bound function) → (bound this) → Panel
const bus = new (require('node:events'))().setMaxListeners(0);

class Panel {
  points = new Array(200).fill(0);
  resize() {}
}

module.exports = () => {
  for (let i = 0; i < 200; i++) {
    const panel = new Panel();
    bus.on('resize', panel.resize.bind(panel)); // allocated
    bus.off('resize', panel.resize.bind(panel));
  }
};
