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

    /// Its length is in bytes.
    pub struct U32Array {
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
            order: U32Array,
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
            /// The entries that have been removed since they were last counted.
            removed: u8,
            depth: u8,
            /// The low bits of the number of full collections when the entries were last counted.
            counted_at: u16,
        }
        tail Ephemerons
    }

    /// One registration with a `FinalizationRegistry`.
    pub struct FinalizationCell {
        raw {
            /// Its place among the registry's cells and targets.
            position: u32,
        }
        strong {
            held_value: Value,
            newer_with_token: Option<FinalizationCell>,
            older_with_token: Option<FinalizationCell>,
        }
        weak { unregister_token: Option<Value> }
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
    /// What a call of `then` leaves behind.
    pub struct PromiseReaction {
        strong {
            on_fulfilled: Option<JsObject>,
            on_rejected: Option<JsObject>,
            promise_or_capability: Value,
        }
    }

    pub struct PromiseCapability {
        strong { promise: JsObject, resolve: Value, reject: Value }
    }

    /// A call of `Promise.all`, `allSettled` or `any` that is waiting for its elements.
    pub struct PromiseCombination {
        raw { remaining: u32, collects_errors: bool }
        strong { values: List, capability: PromiseCapability }
    }

    pub struct PromiseElement {
        raw { index: u32 }
        strong {
            /// Cleared when the element has settled.
            combination: Option<PromiseCombination>,
        }
    }

    pub struct AsyncGeneratorQueue {
        raw {
            /// Requests are being served, so a new one has only to wait its turn.
            is_draining: bool,
            is_awaiting: bool,
        }
        strong { first: Option<AsyncGeneratorRequest>, last: Option<AsyncGeneratorRequest> }
    }

    pub struct AsyncGeneratorRequest {
        raw { mode: caroni_bytecode::ResumeMode }
        strong { value: Value, promise: JsPromise, next: Option<AsyncGeneratorRequest> }
    }

    /// A call of `Array.fromAsync` in progress.
    pub struct ArrayFromAsync {
        raw { index: u64, array_like_length: u64 }
        strong {
            promise: JsPromise,
            array: JsObject,
            /// An async iterator if there is a `next_method`, and otherwise an array-like object.
            source: JsObject,
            next_method: Option<Value>,
            mapper: Value,
            this_argument: Value,
        }
    }

    pub struct DisposableResource {
        raw {
            /// The value is the method's argument, not its receiver.
            is_adopted: bool,
        }
        strong { value: Value, method: Option<Value>, previous: Option<DisposableResource> }
    }

    /// The disposal of a stack, in progress.
    pub struct Disposal {
        raw { needs_await: bool, has_awaited: bool }
        strong { remaining: Option<DisposableResource>, error: Option<Value>, promise: JsPromise }
    }
}

/// How far a [`Module`] has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum ModuleStatus {
    Unlinked,
    Linking,
    Linked,
    Evaluating,
    EvaluatingAsync,
    Evaluated,
}

// Modules.
kinds! {
    pub struct Module {
        raw {
            /// Its turn among the modules that wait to finish asynchronously, or 0 if it is not one.
            async_order: u64,
            pending_async_dependencies: u32,
            /// Its place on the stack of the modules that are being evaluated.
            stack_index: u32,
            /// The lowest such place that it leads back to.
            ancestor_index: u32,
            status: ModuleStatus,
        }
        strong {
            /// What the loader knows it by.
            name: JsString,
            /// Holds its imports and exports.
            interface: Foreign,
            /// The function of a source text, until linking turns it into the `coroutine`.
            function: Option<JsFunction>,
            coroutine: Option<JsCoroutine>,
            /// What evaluates a synthetic module.
            evaluation_steps: Option<JsObject>,
            requested_modules: FixedArray,
            cells: FixedArray,
            namespace: Option<ValueCell>,
            import_meta: Option<JsObject>,
            evaluation_error: Option<Value>,
            cycle_root: Option<Module>,
            top_level_promise: Option<JsPromise>,
            async_parents: Option<List>,
        }
    }
}
