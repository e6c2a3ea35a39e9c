//! Works out how to look for the start of a match.

use super::assembler::Assembly;
use super::facts::Facts;
use crate::program::instruction::{ClassId, ENTRY, Instruction};
use crate::program::{Filter, Landmark, Search};
use crate::syntax::tree::{Node, Tree, UNBOUNDED};
use crate::utf16;

/// Each occurrence of a landmark can cost an attempt for every offset that it may lie at.
const MAX_LANDMARK_OFFSET: u32 = 32;

/// `first` admits the beginning of every match.
pub fn plan(tree: &Tree, facts: &[Facts], assembly: &Assembly, first: Filter) -> Search {
    let root = facts[tree.root()];
    let mut search = Search::new(first, landmark(tree, facts));
    search.anchored = root.anchored;
    search.min_length = root.min_length as usize;
    search.leading_run = leading_run(&assembly.code[ENTRY as usize..]);
    search
}

/// The longest literal near the start of every match. Beyond the very start a single code unit is
/// not worth giving up the first-unit filter for.
fn landmark(tree: &Tree, facts: &[Facts]) -> Option<Landmark> {
    let mut candidates = vec![Landmark::default()];
    let mut offset = 0u32;
    let mut pending = vec![tree.root()];
    while let Some(node) = pending.pop() {
        let current = candidates.last_mut().expect("one is always open");
        match tree.nodes[node] {
            Node::Sequence(ref terms) => pending.extend(terms.iter().rev()),
            Node::Capture { body, .. } => pending.push(body),
            Node::Character { value, ignore_case: false } => {
                utf16::encode(value, &mut current.units)
            }
            _ if facts[node].max_length == 0 => {}
            _ => {
                offset =
                    (offset + current.units.len() as u32).saturating_add(facts[node].max_length);
                if offset > MAX_LANDMARK_OFFSET {
                    break;
                }
                candidates.push(Landmark { units: Vec::new(), max_offset: offset as usize });
            }
        }
    }
    candidates.retain(|landmark| landmark.units.len() > usize::from(landmark.max_offset > 0));
    candidates.into_iter().rev().max_by_key(|landmark| landmark.units.len())
}

fn leading_run(code: &[Instruction]) -> Option<ClassId> {
    let is_reference =
        |instruction: &Instruction| matches!(instruction, Instruction::BackReference { .. });
    match *code.iter().find(|instruction| !matches!(instruction, Instruction::OpenCapture(_)))? {
        Instruction::Greedy { class, max: UNBOUNDED, .. } if !code.iter().any(is_reference) => {
            Some(class)
        }
        _ => None,
    }
}
