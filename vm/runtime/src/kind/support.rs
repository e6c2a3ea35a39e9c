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

// Collections.
kinds! {
    pub struct HashTable {}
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
