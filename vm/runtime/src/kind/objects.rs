//! The kinds of JavaScript object, with their internal slots.

use super::declare::kinds;
use crate::*;

kinds! {
    pub struct PlainObject: JsObject {}

    pub struct JsArguments: JsObject {}

    pub struct JsError: JsObject {}

    /// One frame of a captured stack trace, as `Error.prepareStackTrace` sees it.
    pub struct JsCallSite: JsObject {
        raw { index: u32 }
        strong { frames: FixedArray }
    }

    /// A Boolean, Number, Symbol or BigInt object.
    pub struct JsWrapper: JsObject {
        strong { primitive: Value }
    }

    pub struct JsStringWrapper: JsObject {
        strong { primitive: JsString }
    }

    pub struct JsBoundFunction: JsObject {
        private { shared: FunctionInfo }
        strong {
            bound_function: JsObject,
            bound_this: Value,
            bound_arguments: Option<FixedArray>,
        }
    }

    /// Revoking it clears `target` and `handler`.
    pub struct JsProxy: JsObject {
        private { shared: Option<FunctionInfo> }
        strong { target: Option<JsObject>, handler: Option<JsObject> }
    }

    pub struct JsArrayIterator: JsObject {
        raw {
            next_index: u64,
            yields_keys: bool,
            yields_values: bool,
        }
        strong {
            /// Cleared when the iterator is done.
            iterated: Option<JsObject>,
        }
    }
}

// Text and time.
kinds! {
    pub struct JsDate: JsObject {
        raw { time: f64 }
    }

    pub struct JsRegExp: JsObject {
        strong {
            pattern: RegExpPattern,
            /// Empty in an instance of a subclass, which has no legacy features.
            home: Option<RegExpHome>,
        }
    }

    pub struct JsRawJson: JsObject {}

    pub struct JsStringIterator: JsObject {
        raw { next_index: u32 }
        strong { iterated: FlatString }
    }

    /// Both slots are cleared when the iterator is done.
    pub struct JsRegExpStringIterator: JsObject {
        raw { is_global: bool, is_unicode: bool }
        strong { matcher: Option<JsObject>, subject: Option<FlatString> }
    }
}

// Collections.
kinds! {
    pub struct JsMap: JsObject {
        strong {
            /// Nothing at first, then an [`EntryChunk`], and a [`HashTable`] when it has grown.
            table: Value,
        }
    }

    pub struct JsSet: JsObject {
        strong {
            /// As that of a [`JsMap`].
            table: Value,
        }
    }

    pub struct JsMapIterator: JsObject {
        raw { serial: u64, rank: u32, offset: u16, yields_keys: bool, yields_values: bool }
        strong {
            /// Cleared when the iterator is done.
            iterated: Option<JsMap>,
        }
    }

    pub struct JsSetIterator: JsObject {
        raw { serial: u64, rank: u32, offset: u16, yields_keys: bool, yields_values: bool }
        strong {
            /// Cleared when the iterator is done.
            iterated: Option<JsSet>,
        }
    }

    pub struct JsWeakMap: JsObject {
        strong {
            /// Nothing at first, then an [`EphemeronTable`] or a directory of them.
            table: Value,
        }
    }

    pub struct JsWeakSet: JsObject {
        strong {
            /// As that of a [`JsWeakMap`].
            table: Value,
        }
    }

    pub struct JsWeakRef: JsObject {
        raw {
            /// The last turn of the event loop for which the target was kept alive.
            kept_in_turn: u64,
        }
        weak { target: Option<Value> }
    }

    pub struct JsFinalizationRegistry: JsObject {
        strong {
            cleanup_callback: JsObject,
            cells: List,
            /// The target of each cell, at the same position.
            targets: WeakArray,
            /// A weak table from each unregister token to the newest cell that has it.
            cells_by_token: Value,
        }
    }

    /// The result of `Iterator.concat`, `Iterator.zip`, or a lazy method such as `map`.
    pub struct JsIteratorHelper: JsObject {
        raw {
            /// The number of values seen, or that are still to be taken or dropped.
            counter: f64,
            operation: u8,
            has_started: bool,
            is_running: bool,
            is_done: bool,
        }
        strong {
            iterator: Value,
            next_method: Value,
            /// The callback, or what else the operation works from.
            argument: Value,
            inner_iterator: Option<Value>,
            inner_next_method: Value,
        }
    }

    /// The result of `Iterator.from`.
    pub struct JsIteratorWrapper: JsObject {
        strong { iterator: Value, next_method: Value }
    }
}

// Promises and modules.
kinds! {
    pub struct JsPromise: JsObject {
        raw { is_settled: bool, is_rejected: bool, is_handled: bool }
        strong {
            /// While it is pending: nothing, its only reaction, or a list of them.
            reactions_or_result: Value,
        }
    }

    pub struct JsAsyncFromSyncIterator: JsObject {
        strong { iterator: Value, next_method: Value }
    }

    /// A `DisposableStack` or an `AsyncDisposableStack`.
    pub struct JsDisposableStack: JsObject {
        raw { is_async: bool, is_disposed: bool }
        strong { last_resource: Option<DisposableResource> }
    }

    /// Its exports are listed when they are first needed.
    pub struct JsModuleNamespace: JsObject {
        strong {
            module: Module,
            /// The keys of the exports, in order.
            names: Option<List>,
            /// Has the cell of each export as a property.
            bindings: Option<JsObject>,
        }
    }
}

// Binary data.
kinds! {
    /// An `ArrayBuffer` or a `SharedArrayBuffer`.
    pub(crate) struct JsArrayBuffer: JsObject {
        raw {
            /// The address of the contents. Resizing may change it.
            data: usize,
            /// 0 once detached. In a growable shared buffer it may lag behind `len`.
            byte_length: usize,
            max_byte_length: usize,
            is_resizable: bool,
            is_shared: bool,
            is_detached: bool,
        }
        strong { backing_store: Option<Foreign> }
    }

    pub(crate) struct JsTypedArray: JsObject {
        raw {
            byte_offset: usize,
            /// The length that it was made with, or 0 if it tracks its buffer's. `len` is the
            /// current one.
            length: usize,
            element_type: ElementType,
            tracks_length: bool,
        }
        strong { buffer: JsArrayBuffer }
    }

    pub(crate) struct JsDataView: JsObject {
        raw { byte_offset: usize, byte_length: usize, tracks_length: bool }
        strong { buffer: JsArrayBuffer }
    }
}
