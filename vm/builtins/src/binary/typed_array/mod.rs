//! `%TypedArray%` and its subclasses.

mod constructor;
mod exotic;
mod prototype;

use std::fmt::Display;

use caroni_runtime::optimized::Inlined;
use caroni_runtime::*;
pub use constructor::new_typed_array;
pub(crate) use exotic::TypedArrayMethods;

use super::{detached, encoding, incompatible_receiver, qualified_name};
use crate::array::array_like::Family;
use crate::array::{ARRAY_TO_STRING, iterator, join, search, visiting};
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

static TYPED_ARRAY: Template = Template::function(
    Native::constructor("TypedArray", 0, |cx, _| {
        Err(cx.type_error("Abstract class TypedArray not directly constructable"))
    }),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&TYPED_ARRAY_PROTOTYPE),
        Property::method("of", 0, constructor::of),
        Property::method("from", 1, constructor::from),
        Property::species(),
    ],
);

static TYPED_ARRAY_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &TYPED_ARRAY),
        Property::getter("buffer", prototype::buffer),
        Property::getter("byteLength", prototype::byte_length),
        Property::getter("byteOffset", prototype::byte_offset),
        Property::getter("length", prototype::length).inlined(Inlined::TypedLength),
        Property::method("entries", 0, iterator::entries::<Typed>),
        Property::method("keys", 0, iterator::keys::<Typed>),
        Property::object("values", &VALUES),
        Property::method("at", 1, search::at::<Typed>),
        Property::method("copyWithin", 2, prototype::copy_within),
        Property::method("every", 1, visiting::every::<Typed>),
        Property::method("fill", 1, prototype::fill),
        Property::method("find", 1, visiting::find::<Typed>),
        Property::method("findIndex", 1, visiting::find_index::<Typed>),
        Property::method("findLast", 1, visiting::find_last::<Typed>),
        Property::method("findLastIndex", 1, visiting::find_last_index::<Typed>),
        Property::method("includes", 1, search::includes::<Typed>),
        Property::method("indexOf", 1, search::index_of::<Typed>),
        Property::method("join", 1, join::join::<Typed>),
        Property::method("lastIndexOf", 1, search::last_index_of::<Typed>),
        Property::method("reverse", 0, prototype::reverse),
        Property::method("set", 1, prototype::set),
        Property::method("slice", 2, prototype::slice),
        Property::method("some", 1, visiting::some::<Typed>),
        Property::method("sort", 1, prototype::sort),
        Property::method("subarray", 2, prototype::subarray),
        Property::method("toReversed", 0, prototype::to_reversed),
        Property::method("toSorted", 1, prototype::to_sorted),
        Property::method("with", 2, prototype::with),
        Property::method("filter", 1, prototype::filter),
        Property::method("forEach", 1, visiting::for_each::<Typed>),
        Property::method("map", 1, prototype::map),
        Property::method("reduce", 1, visiting::reduce::<Typed>),
        Property::method("reduceRight", 1, visiting::reduce_right::<Typed>),
        Property::method("toLocaleString", 0, join::to_locale_string::<Typed>),
        Property::object("toString", &ARRAY_TO_STRING),
        Property::getter("", prototype::to_string_tag).at(WellKnown::ToStringTag),
        Property::object("", &VALUES).at(WellKnown::Iterator),
    ],
);

static VALUES: Template = Template::function(
    Native::new("values", 0, iterator::values::<Typed>),
    &FUNCTION_PROTOTYPE,
    &[],
);

/// Declares the subclasses, in the order of `ElementType`, with any properties that only one has.
macro_rules! subclasses {
    ($($type:ident $(($functions:path, $methods:path))?)*) => {
        pub(super) static GLOBALS: &[Property] = &[$(Property::object(
            ElementType::$type.array_name(),
            typed_array_constructor(ElementType::$type),
        )),*];

        static CONSTRUCTORS: [Template; ElementType::ALL.len()] = [$(Template::function(
            Native::constructor(ElementType::$type.array_name(), 3, |cx, args| {
                constructor::construct(cx, args, ElementType::$type)
            }),
            &TYPED_ARRAY,
            &[
                Property::prototype(typed_array_prototype(ElementType::$type)),
                Property::constant("BYTES_PER_ELEMENT", ElementType::$type.size() as f64),
                $(Property::include($functions),)?
            ],
        )),*];

        static PROTOTYPES: [Template; ElementType::ALL.len()] = [$(Template::object(
            &TYPED_ARRAY_PROTOTYPE,
            &[
                Property::object("constructor", typed_array_constructor(ElementType::$type)),
                Property::constant("BYTES_PER_ELEMENT", ElementType::$type.size() as f64),
                $(Property::include($methods),)?
            ],
        )),*];
    };
}

subclasses! {
    Int8 Uint8(encoding::FUNCTIONS, encoding::METHODS) Uint8Clamped Int16 Uint16 Int32 Uint32
    Float16 Float32 Float64 BigInt64 BigUint64
}

const fn typed_array_constructor(element_type: ElementType) -> &'static Template {
    &CONSTRUCTORS[element_type as usize]
}

pub const fn typed_array_prototype(element_type: ElementType) -> &'static Template {
    &PROTOTYPES[element_type as usize]
}

/// The methods of `%TypedArray%.prototype`.
enum Typed {}

impl Family for Typed {
    const SKIPS_HOLES: bool = false;

    fn this_object<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsObject>> {
        validate_this(cx, args).map(Handle::upcast)
    }

    fn length(_: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<u64> {
        Ok(object.expect::<JsTypedArray>().len() as u64)
    }
}

/// Throws if the array is detached or out of bounds.
#[inline]
pub(crate) fn in_bounds<'a>(
    cx: &mut Cx<'_>,
    array: Local<'a, JsTypedArray>,
    operation: impl Display,
) -> Result<Local<'a, JsTypedArray>> {
    if array.is_out_of_bounds() { Err(detached(cx, operation)) } else { Ok(array) }
}

#[inline]
fn this_array<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsTypedArray>> {
    args.this().cast().ok_or_else(|| incompatible_receiver(cx, args, "%TypedArray%"))
}

/// ValidateTypedArray, of the receiver.
fn validate_this<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsTypedArray>> {
    match this_array(cx, args)? {
        array if array.is_out_of_bounds() => {
            Err(detached(cx, qualified_name(cx, args, "%TypedArray%")))
        }
        array => Ok(array),
    }
}

/// Throws unless both types hold Numbers, or both BigInts.
fn require_same_content(cx: &mut Cx<'_>, first: ElementType, second: ElementType) -> Result<()> {
    if first.is_bigint() != second.is_bigint() {
        return Err(cx.type_error("Cannot mix BigInt and other types, use explicit conversions"));
    }
    Ok(())
}
