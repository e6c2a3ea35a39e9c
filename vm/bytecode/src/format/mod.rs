//! What the generator produces and the tiers consume.

mod function;
mod instruction;
mod intrinsic;
mod memory;
mod operand;

pub use function::*;
pub use instruction::*;
pub use intrinsic::*;
pub use operand::*;
