// kind: map
// path: sessions → Map entry → {cart}
export const sessions = new Map();

export default () => {
  for (let i = 0; i < 500; i++) {
    sessions.set(sessions.size, { cart: new Array(50).fill(0) }); // allocated
  }
};
