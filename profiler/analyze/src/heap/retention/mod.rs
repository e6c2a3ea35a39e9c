//! Why an object is alive, in the program's own names.

mod path;
mod places;
mod scopes;
mod step;
mod title;
mod tree;

pub(super) use path::Path;
pub(super) use places::{Place, Places, Position, Sort, sort};
pub(super) use step::{Step, is_internal};
pub(super) use title::{contents, title};
pub(super) use tree::{Link, RetainerTree, is_stack};
