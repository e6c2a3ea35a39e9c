//! From syntax tree to program: [`facts`] about each node guide the [`generator`], and then
//! [`filters`] tells each choice in the finished code which input can make it succeed.

mod assembler;
mod facts;
mod filters;
mod generator;
mod repeat;
mod sets;

use crate::program::instruction::{ENTRY, Instruction};
use crate::program::{Filter, Program, Search};
use crate::syntax::tree::{Tree, UNBOUNDED};
use crate::{Flags, Reason};
use assembler::Assembly;
use facts::Facts;

pub fn compile(tree: Tree, flags: Flags) -> Result<Program, Reason> {
    let facts = Facts::of_each_node(&tree);
    let mut assembly = generator::generate(&tree, &facts, flags)?;
    let (filters, first) = filters::install(&mut assembly);
    let root = facts.last().expect("a tree has a root");
    Ok(Program {
        flags,
        search: plan_search(&assembly, root, first),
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

fn plan_search(assembly: &Assembly, root: &Facts, first: Filter) -> Search {
    let code = &assembly.code[ENTRY as usize..];
    let leader =
        code.iter().find(|instruction| !matches!(instruction, Instruction::OpenCapture(_)));
    let prefix = match leader {
        Some(Instruction::Unit(unit)) => std::slice::from_ref(unit),
        Some(&Instruction::Literal { start, end }) => {
            &assembly.literals[start as usize..end as usize]
        }
        _ => &[],
    };
    let mut search = Search::new(first, prefix);
    search.anchored = root.anchored;
    search.min_length = root.min_length as usize;
    if let Some(&Instruction::Greedy { class, max: UNBOUNDED, .. }) = leader
        && !code.iter().any(|instruction| matches!(instruction, Instruction::BackReference { .. }))
    {
        search.leading_run = Some(class);
    }
    search
}
