//! The kinds of JavaScript object, with their internal slots.

use super::declare::kinds;
use crate::*;

kinds! {
    pub struct PlainObject: JsObject {}

    pub struct JsArguments: JsObject {}

    pub struct JsError: JsObject {}

    /// A Boolean, Number, Symbol or BigInt object.
    pub struct JsWrapper: JsObject {
        strong { primitive: Value }
    }

    pub struct JsStringWrapper: JsObject {
        strong { primitive: JsString }
    }

    pub struct JsBoundFunction: JsObject {
        strong {
            shared: FunctionInfo,
            bound_function: JsObject,
            bound_this: Value,
            bound_arguments: Option<FixedArray>,
        }
    }

    /// Revoking it clears `target` and `handler`.
    pub struct JsProxy: JsObject {
        strong { shared: Option<FunctionInfo>, target: Option<JsObject>, handler: Option<JsObject> }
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

    pub struct JsRegExp: JsObject {}

    pub struct JsRawJson: JsObject {}

    pub struct JsStringIterator: JsObject {
        raw { next_index: u32 }
        strong { iterated: FlatString }
    }

    pub struct JsRegExpStringIterator: JsObject {}
}

// Collections.
kinds! {
    pub struct JsMap: JsObject {}

    pub struct JsSet: JsObject {}

    pub struct JsMapIterator: JsObject {}

    pub struct JsSetIterator: JsObject {}

    pub struct JsWeakMap: JsObject {}

    pub struct JsWeakSet: JsObject {}

    pub struct JsWeakRef: JsObject {
        weak { target: Option<Value> }
    }

    pub struct JsFinalizationRegistry: JsObject {}
}

// Promises and modules.
kinds! {
    pub struct JsPromise: JsObject {}

    pub struct JsModuleNamespace: JsObject {}
}

// Binary data.
kinds! {
    pub(crate) struct JsArrayBuffer: JsObject {}

    pub(crate) struct JsTypedArray: JsObject {}

    pub(crate) struct JsDataView: JsObject {}
}
