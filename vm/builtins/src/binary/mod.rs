//! Buffers, typed arrays, `DataView` and `Atomics`

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub(crate) struct TypedArrayMethods;

impl Exotic for TypedArrayMethods {}
