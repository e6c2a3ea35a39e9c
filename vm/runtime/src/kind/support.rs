//! Internal kinds that the built-ins make and change freely.

use super::declare::kinds;
use crate::*;

kinds! {
    pub struct FixedArray {
        tail Strong
    }

    pub struct WeakArray {
        tail Weak
    }

    /// Weak slots, of which `used` have ever been filled.
    pub struct WeakList {
        raw { used: u32 }
        tail Weak
    }

    /// Pairs in which the value lives only as long as the key.
    pub struct EphemeronArray {
        tail Ephemerons
    }

    pub struct ByteArray {
        tail Bytes
    }

    /// A growable sequence of values.
    pub struct List {
        raw { count: u32 }
        strong { items: Option<FixedArray> }
    }

    /// A binding that modules share, or any other single variable. It starts empty.
    pub struct ValueCell {
        strong { value: Option<Value> }
    }
}

// Regular expressions.
kinds! {
    /// What regular expressions with the same source and flags share.
    pub struct RegExpPattern {
        raw { flag_bits: u8 }
        strong { source: FlatString, program: Option<Foreign> }
    }

    /// What the regular expressions of one realm share.
    pub struct RegExpHome {
        raw {
            /// Where the last match begins in `last_subject`.
            last_start: u32,
            /// Counts what is added to `patterns`, to take turns in what that displaces.
            additions: u8,
        }
        strong {
            initial_shape: Shape,
            /// A cache of patterns, by their sources.
            patterns: EphemeronArray,
            last_pattern: Option<RegExpPattern>,
            last_subject: Option<FlatString>,
            /// What `RegExp.input` has been set to since the last match.
            assigned_input: Option<FlatString>,
        }
    }
}

// Collections.
kinds! {
    /// Consecutive entries of a `Map` or `Set`, with holes where some were deleted.
    pub struct EntryChunk {
        raw {
            /// With an entry's offset added, its serial number, unless `serials` has that.
            base_serial: u64,
            /// Entries and holes.
            used: u16,
            live: u16,
            /// There are only holes below this offset.
            first_live: u16,
            /// Slots per entry.
            width: u8,
            /// Whether an iterator may have stopped here.
            was_visited: bool,
        }
        strong { serials: Option<FixedArray> }
        tail Strong
    }

    /// The contents of a `Map` or `Set` that is too large to search from end to end.
    pub struct HashTable {
        raw { size: u32, chunk_count: u32, seed: u32 }
        strong {
            /// A [`HashIndex`] or a directory of them.
            index: Value,
            /// Each [`EntryChunk`], under its id.
            chunks: FixedArray,
            /// The ids of the chunks from oldest to newest, and then those that are free.
            order: ByteArray,
        }
    }

    /// Where the entries are whose hashes agree in `depth` bits.
    pub struct HashIndex {
        raw { used: u32, live: u32, depth: u8 }
        tail Bytes
    }

    /// The entries of a weak collection whose hashes agree in `depth` bits.
    pub struct EphemeronTable {
        raw {
            /// Entries and tombstones.
            used: u32,
            /// The low bits of the number of full collections when the entries were last counted.
            counted_at: u16,
            depth: u8,
        }
        tail Ephemerons
    }

    /// One registration with a `FinalizationRegistry`.
    pub struct FinalizationCell {
        raw {
            /// Its place among the registry's cells.
            position: u32,
        }
        strong {
            held_value: Value,
            newer_with_token: Option<FinalizationCell>,
            older_with_token: Option<FinalizationCell>,
        }
        weak { target: Option<Value>, unregister_token: Option<Value> }
    }

    /// What `Iterator.zip` works from. The lists are parallel.
    pub struct ZipState {
        raw { is_strict: bool }
        strong {
            /// Has `null` for each one that is exhausted.
            iterators: List,
            next_methods: List,
            /// Only in the mode "longest".
            padding: Option<List>,
            /// Only for `Iterator.zipKeyed`.
            keys: Option<List>,
        }
    }
}

// Promises and coroutines.
kinds! {
    pub struct PromiseReaction {}

    pub struct PromiseCapability {}

    pub struct AsyncGeneratorRequest {}
}

// Modules.
kinds! {
    pub struct Module {}
}
