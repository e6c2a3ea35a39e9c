//! Modules. Imports and exports are lists beside the statements, as linking needs them.

use super::{Block, Identifier};
use crate::Name;

#[derive(Clone, Copy, Debug)]
pub struct Module<'a> {
    pub body: Block<'a>,
    /// One for each `from` clause or bare import, in source order.
    pub requests: &'a [Request<'a>],
    pub imports: &'a [Import],
    pub exports: &'a [Export],
    pub has_top_level_await: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub specifier: Identifier,
    pub attributes: &'a [(Name, Name)],
}

#[derive(Clone, Copy, Debug)]
pub struct Import {
    /// An index into [`Module::requests`].
    pub request: usize,
    /// `None` for the namespace object.
    pub imported: Option<Name>,
    pub local: Name,
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Export {
    Local {
        exported: Identifier,
        local: Identifier,
    },
    /// `imported` is `None` for the namespace object.
    Indirect {
        exported: Identifier,
        request: usize,
        imported: Option<Identifier>,
    },
    Star {
        request: usize,
    },
}
