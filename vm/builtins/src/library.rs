//! What the runtime asks of the built-ins.

use caroni_runtime::{Exotic, Kind, Library};

use crate::*;

pub static LIBRARY: Library = Library {
    global: &global::GLOBAL,
    object_prototype: &object::OBJECT_PROTOTYPE,
    function_prototype: &function::FUNCTION_PROTOTYPE,
    array_iterator_prototype: &array::ARRAY_ITERATOR_PROTOTYPE,
    array_prototype: &array::ARRAY_PROTOTYPE,
    boolean_prototype: &boolean::BOOLEAN_PROTOTYPE,
    number_prototype: &number::NUMBER_PROTOTYPE,
    string_prototype: &string::STRING_PROTOTYPE,
    symbol_prototype: &symbol::SYMBOL_PROTOTYPE,
    bigint_prototype: &bigint::BIGINT_PROTOTYPE,
    generator_function_prototype: &coroutine::GENERATOR_FUNCTION_PROTOTYPE,
    generator_prototype: &coroutine::GENERATOR_PROTOTYPE,
    async_function_prototype: &coroutine::ASYNC_FUNCTION_PROTOTYPE,
    async_generator_function_prototype: &coroutine::ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
    async_generator_prototype: &coroutine::ASYNC_GENERATOR_PROTOTYPE,
    array_values: &array::ARRAY_VALUES,
    eval: &global::EVAL,
    throw_type_error: &function::THROW_TYPE_ERROR,
    create_error: error::create_error,
    create_regexp: regexp::create_literal,
    exotic,
    intrinsic: coroutine::intrinsic,
};

fn exotic(kind: Kind) -> &'static dyn Exotic {
    match kind {
        Kind::JsProxy => &proxy::ProxyMethods,
        Kind::JsTypedArray => &binary::TypedArrayMethods,
        _ => &module::NamespaceMethods,
    }
}
