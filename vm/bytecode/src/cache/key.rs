//! What tells one entry from another.

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

use crate::{Goal, Options, Source};

/// A hash of all that bytecode depends on: the text, its goal, the options and the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(pub(super) u128);

impl Key {
    pub fn new(source: Source<'_>, goal: Goal, options: Options<'_>) -> Self {
        let Options { lazy, natives, stack_limit: _, meter: _ } = options;
        let mut hasher = Xxh3Default::new();
        let is_wide = matches!(source, Source::Utf16(_));
        (env!("CARONI_FRONT_END_BUILD"), goal, lazy, natives, is_wide).hash(&mut hasher);
        match source {
            Source::Latin1(bytes) => bytes.hash(&mut hasher),
            Source::Utf16(units) => units.hash(&mut hasher),
        }
        Self(hasher.digest128())
    }
}
