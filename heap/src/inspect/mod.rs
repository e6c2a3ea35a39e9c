//! Looking at the heap as a whole: for profilers, and to check it.

mod index;
mod side_table;
mod verify;

pub use index::ObjectIndex;
pub(crate) use side_table::Annotations;
pub use side_table::Tag;
pub(crate) use verify::verify;

use std::ops::Range;

use crate::memory::{Kind, Object, Offset};
use crate::space::OldGeneration;

/// Shows `visitor` every object not known to be dead, in address order. Every allocator is retired,
/// and no page is being swept.
pub(crate) fn walk(old: &OldGeneration, young: Range<Offset>, mut visitor: impl FnMut(Object)) {
    let memory = old.memory();
    memory.objects(young).for_each(&mut visitor);
    for (page, kind) in old.pages_in_use() {
        if memory.page(page).is_unswept() {
            memory.marked_objects(page.range()).for_each(&mut visitor);
        } else if kind == Kind::Large {
            visitor(memory.object(page.start()));
        } else {
            memory.objects(page.range()).for_each(&mut visitor);
        }
    }
}
