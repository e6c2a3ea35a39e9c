//! Internal to Caroni: the compilers, which go through Cranelift.

mod accumulator;
mod assembler;
mod backend;
mod baseline;
mod code_space;
mod legalize;
mod optimizer;
mod pattern;
#[cfg(test)]
mod portability;
mod queue;
mod shorthands;

/// The compiler for one isolate, unless Cranelift does not support this processor.
pub fn compiler() -> Option<Box<dyn caroni_runtime::Compiler>> {
    Some(Box::new(queue::Queue::new(backend::Backend::new(cranelift_native::builder().ok()?)?)))
}
