//! The kinds of heap object. One declaration of each gives its layout for the collector, its typed
//! accessors, and the names of its edges in a snapshot.
//!
//! Other crates can change the kinds that are theirs:
//!
//! ```
//! # use caroni_runtime::*;
//! fn change(array: Raw<'_, FixedArray>, words: Raw<'_, U32Array>, proxy: Raw<'_, JsProxy>) {
//!     array.set_at(0, 1);
//!     words.set_u32_at(0, 1);
//!     proxy.clear_target();
//! }
//! ```
//!
//! but not a function's constants, its bytecode, or what makes an object callable:
//!
//! ```compile_fail,E0624
//! # use caroni_runtime::*;
//! fn change(code: Raw<'_, Code>) { code.set_at(0, 1) }
//! ```
//! ```compile_fail,E0599
//! # use caroni_runtime::*;
//! fn change(code: Raw<'_, Code>) { code.bytecode().set_u32_at(0, 1) }
//! ```
//! ```compile_fail,E0624
//! # use caroni_runtime::*;
//! fn change(proxy: Raw<'_, JsProxy>) { proxy.clear_shared() }
//! ```

mod declare;
mod engine;
mod field;
mod objects;
mod support;
mod tail;

use caroni_heap::{Layout, Tail};
pub use engine::*;
pub use field::{Field, RawField};
pub use objects::*;
pub use support::*;
pub use tail::{HasSlots, HasTail, HasU32s};

use crate::Type;

/// What all objects of one kind have.
pub struct Description {
    pub name: &'static str,
    pub raw_bytes: usize,
    /// The names of the strong slots, in order.
    pub strong: &'static [&'static str],
    /// The names of the weak slots, in order.
    pub weak: &'static [&'static str],
    pub tail: Option<Tail>,
}

/// A type with exactly one kind.
pub trait Concrete: Type {
    const KIND: Kind;
    const DESCRIPTION: Description;
    const LAYOUT: Layout = Self::DESCRIPTION.layout(Self::KIND, 0);
}

impl Description {
    /// The layout of an object with room for `in_object` properties after its own slots.
    pub(crate) const fn layout(&self, kind: Kind, in_object: usize) -> Layout {
        let fixed = Layout::new()
            .raw_bytes(self.raw_bytes)
            .strong_words(self.strong.len() + in_object)
            .weak_words(self.weak.len());
        match self.tail {
            Some(tail) => fixed.tail(tail),
            None if kind.is_object() => fixed.with_storage(),
            None => fixed,
        }
    }
}

macro_rules! all_kinds {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Kind { $($name,)* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub const fn description(self) -> &'static Description {
                match self { $(Self::$name => &$name::DESCRIPTION,)* }
            }
        }
    };
}

// The order makes each abstract type a range: flat strings, ropes, the other primitives, internal
// kinds, and from `PlainObject` on JavaScript objects.
all_kinds! {
    Latin1String Utf16String SlicedString
    Latin1Rope Utf16Rope
    Symbol BigInt

    Shape PrototypeInfo ValidityCell PropertyTable PropertyArray Elements ElementQueue AccessorPair
    ArgumentAlias
    Realm Script FunctionInfo Code MachineCode OptimizedCode CacheArray Context Enumerator
    FixedArray WeakArray WeakList EphemeronArray ByteArray U32Array List ValueCell Foreign
    RegExpPattern RegExpHome

    EntryChunk HashTable HashIndex EphemeronTable FinalizationCell ZipState

    PromiseReaction
    PromiseCapability
    PromiseCombination
    PromiseElement
    AsyncGeneratorQueue
    AsyncGeneratorRequest
    ArrayFromAsync
    DisposableResource
    Disposal

    Module

    PlainObject JsArray JsArguments JsFunction JsBoundFunction JsProxy JsError JsWrapper
    JsStringWrapper JsDate JsRegExp JsRawJson

    JsCallSite

    JsArrayIterator
    JsStringIterator
    JsRegExpStringIterator

    JsMap
    JsSet
    JsMapIterator
    JsSetIterator
    JsWeakMap
    JsWeakSet
    JsWeakRef
    JsFinalizationRegistry
    JsIteratorHelper
    JsIteratorWrapper

    JsCoroutine
    JsPromise
    JsAsyncFromSyncIterator
    JsDisposableStack
    JsModuleNamespace

    JsArrayBuffer
    JsTypedArray
    JsDataView
}

impl Kind {
    pub const fn is_object(self) -> bool {
        self as u8 >= Self::PlainObject as u8
    }

    /// Whether it is one of the common kinds of object whose missing elements only prototypes can supply.
    pub fn has_ordinary_elements(self) -> bool {
        (Self::PlainObject..=Self::JsArguments).contains(&self)
    }
}

declare::abstract_types! {
    JsString = Latin1String through Utf16Rope;
    /// A string whose characters are contiguous.
    FlatString: JsString = Latin1String through SlicedString;
    /// A concatenation. Flattening leaves the result in `left` and clears `right`.
    Rope: JsString = Latin1Rope through Utf16Rope;
    /// Any JavaScript object, functions and proxies included.
    JsObject = PlainObject;
}
