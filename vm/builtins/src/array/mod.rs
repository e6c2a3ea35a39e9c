//! `Array`, and the algorithms that it shares with typed arrays.

pub(crate) mod array_like;
mod constructor;
mod copying;
mod from_async;
pub(crate) mod iterator;
pub(crate) mod join;
mod mutating;
pub(crate) mod search;
pub(crate) mod sort;
mod stand_ins;
pub(crate) mod visiting;

use array_like::Generic;
use caroni_runtime::optimized::Inlined;
use caroni_runtime::*;
pub use iterator::ARRAY_ITERATOR_PROTOTYPE;

use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[Property::object("Array", &ARRAY)];

pub static ARRAY: Template = Template::function(
    Native::constructor("Array", 1, constructor::construct).inlined(Inlined::ArrayConstructor),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&ARRAY_PROTOTYPE),
        Property::method("isArray", 1, constructor::is_array).inlined(Inlined::IsArray),
        Property::method("from", 1, constructor::from),
        Property::method("fromAsync", 1, from_async::from_async),
        Property::method("of", 0, constructor::of),
        Property::species(),
    ],
);

pub static ARRAY_PROTOTYPE: Template = Template {
    base: Base::Array(&OBJECT_PROTOTYPE),
    properties: &[
        Property::object("constructor", &ARRAY),
        Property::method("at", 1, search::at::<Generic>),
        Property::method("concat", 1, copying::concat),
        Property::method("copyWithin", 2, mutating::copy_within),
        Property::method("fill", 1, mutating::fill),
        Property::method("find", 1, visiting::find::<Generic>)
            .inlined(Inlined::StandIn(&stand_ins::FIND)),
        Property::method("findIndex", 1, visiting::find_index::<Generic>)
            .inlined(Inlined::StandIn(&stand_ins::FIND_INDEX)),
        Property::method("findLast", 1, visiting::find_last::<Generic>),
        Property::method("findLastIndex", 1, visiting::find_last_index::<Generic>),
        Property::method("lastIndexOf", 1, search::last_index_of::<Generic>),
        Property::method("pop", 0, mutating::pop).inlined(Inlined::Pop),
        Property::method("push", 1, mutating::push).inlined(Inlined::Push),
        Property::method("reverse", 0, mutating::reverse),
        Property::method("shift", 0, mutating::shift),
        Property::method("unshift", 1, mutating::unshift),
        Property::method("slice", 2, copying::slice),
        Property::method("sort", 1, sort::sort),
        Property::method("splice", 2, mutating::splice),
        Property::method("includes", 1, search::includes::<Generic>),
        Property::method("indexOf", 1, search::index_of::<Generic>),
        Property::method("join", 1, join::join::<Generic>),
        Property::method("keys", 0, iterator::keys::<Generic>),
        Property::method("entries", 0, iterator::entries::<Generic>),
        Property::object("values", &ARRAY_VALUES),
        Property::method("forEach", 1, visiting::for_each::<Generic>)
            .inlined(Inlined::StandIn(&stand_ins::FOR_EACH)),
        Property::method("filter", 1, copying::filter)
            .inlined(Inlined::StandIn(&stand_ins::FILTER)),
        Property::method("flat", 0, copying::flat),
        Property::method("flatMap", 1, copying::flat_map),
        Property::method("map", 1, copying::map).inlined(Inlined::StandIn(&stand_ins::MAP)),
        Property::method("every", 1, visiting::every::<Generic>)
            .inlined(Inlined::StandIn(&stand_ins::EVERY)),
        Property::method("some", 1, visiting::some::<Generic>)
            .inlined(Inlined::StandIn(&stand_ins::SOME)),
        Property::method("reduce", 1, visiting::reduce::<Generic>)
            .inlined(Inlined::StandIn(&stand_ins::REDUCE)),
        Property::method("reduceRight", 1, visiting::reduce_right::<Generic>),
        Property::method("toReversed", 0, copying::to_reversed),
        Property::method("toSorted", 1, sort::to_sorted),
        Property::method("toSpliced", 2, copying::to_spliced),
        Property::method("with", 2, copying::with),
        Property::method("toLocaleString", 0, join::to_locale_string::<Generic>),
        Property::object("toString", &ARRAY_TO_STRING),
        Property::object("", &ARRAY_VALUES).at(WellKnown::Iterator),
        Property::object("", &UNSCOPABLES)
            .at(WellKnown::Unscopables)
            .with(Attributes::CONFIGURABLE),
    ],
};

/// `%Array.prototype.values%`
pub static ARRAY_VALUES: Template = Template::function(
    Native::new("values", 0, iterator::values::<Generic>),
    &FUNCTION_PROTOTYPE,
    &[],
);

/// `%Array.prototype.toString%`, which typed arrays have too.
pub(crate) static ARRAY_TO_STRING: Template =
    Template::function(Native::new("toString", 0, join::to_string), &FUNCTION_PROTOTYPE, &[]);

static UNSCOPABLES: Template = Template {
    base: Base::Object(None),
    properties: &[
        unscopable("at"),
        unscopable("copyWithin"),
        unscopable("entries"),
        unscopable("fill"),
        unscopable("find"),
        unscopable("findIndex"),
        unscopable("findLast"),
        unscopable("findLastIndex"),
        unscopable("flat"),
        unscopable("flatMap"),
        unscopable("includes"),
        unscopable("keys"),
        unscopable("toReversed"),
        unscopable("toSorted"),
        unscopable("toSpliced"),
        unscopable("values"),
    ],
};

const fn unscopable(name: &'static str) -> Property {
    Property::new(name, Recipe::Computed(|cx| Ok(cx.value(true)))).with(Attributes::DEFAULT)
}
