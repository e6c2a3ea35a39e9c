//! From syntax tree to program: [`facts`] about each node guide the [`generator`], [`filters`]
//! tells each choice in the finished code which input can make it succeed, and [`search`] decides
//! how to find the positions worth trying.

mod assembler;
mod facts;
mod filters;
mod generator;
mod repeat;
mod search;
mod sets;

use crate::syntax::tree::Tree;
use crate::{Flags, Program, Reason};
use facts::Facts;

pub fn compile(tree: Tree, flags: Flags, class_work: usize) -> Result<Program, Reason> {
    let facts = Facts::of_each_node(&tree);
    let mut assembly = generator::generate(&tree, &facts, flags, class_work)?;
    let (filters, first) = filters::install(&mut assembly);
    Ok(Program {
        machine_code: Default::default(),
        flags,
        search: search::plan(&tree, &facts, &assembly, first),
        code: assembly.code.into(),
        literals: assembly.literals.into(),
        classes: assembly.classes.into(),
        string_sets: assembly.string_sets.into(),
        filters: filters.into(),
        capture_count: tree.capture_count.into(),
        register_count: assembly.register_count as usize,
        group_names: tree.group_names.into(),
    })
}
