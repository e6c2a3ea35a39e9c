//! Internal to Caroni: the compilers, which go through Cranelift.

mod backend;
mod baseline;
mod code_space;
mod queue;

/// The compiler for one isolate, unless Cranelift does not support this processor.
pub fn compiler() -> Option<Box<dyn caroni_runtime::Compiler>> {
    Some(Box::new(queue::Queue::new(backend::Backend::for_host()?)))
}
