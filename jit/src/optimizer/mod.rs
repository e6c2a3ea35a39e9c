//! The optimizing compiler.
//!
//! ```text
//! bytecode, feedback ── build ──▶ graph ── passes ──▶ graph ── lower ──▶ Cranelift
//! └──── on the isolate's thread ────┘ └──────────────── on another ────────────────┘
//! ```

mod build;
mod ir;
mod lower;
mod passes;

use std::sync::Arc;

use caroni_runtime::optimized::{Broker, Placement};
use caroni_runtime::{Draft, Output};

use crate::backend::{Backend, Scratch};

struct Built {
    backend: Arc<Backend>,
    graph: ir::Graph,
    thunk: usize,
}

pub(crate) fn draft(backend: &Arc<Backend>, broker: &Broker<'_>) -> Option<Box<dyn Draft>> {
    Some(Box::new(Built {
        backend: backend.clone(),
        thunk: backend.thunk()?,
        graph: build::build(broker)?,
    }))
}

impl Draft for Built {
    fn finish(mut self: Box<Self>, placement: &Placement) -> Option<Box<dyn Output>> {
        passes::optimize(&mut self.graph);
        let Self { backend, graph, thunk } = *self;
        let (tables, mut assembled) =
            backend.assemble_entry(&placement.name, &mut Scratch::default(), |builder| {
                lower::lower(&graph, placement, thunk, builder)
            })?;
        assembled.tables = tables;
        assembled.tables.listing = placement.wants_listing.then(|| graph.to_string());
        Some(Box::new(assembled))
    }
}
