//! What the runtime needs from the built-ins, which are a crate above it.

use caroni_bytecode::Intrinsic;

use crate::*;

type RegExpMaker = for<'s> fn(
    &mut Cx<'s>,
    Local<'s, FlatString>,
    Local<'s, FlatString>,
) -> Result<Local<'s, JsObject>>;

pub struct Library {
    pub global: &'static Template,
    pub object_prototype: &'static Template,
    pub function_prototype: &'static Template,
    pub array_prototype: &'static Template,
    pub array_iterator_prototype: &'static Template,
    pub boolean_prototype: &'static Template,
    pub number_prototype: &'static Template,
    pub string_prototype: &'static Template,
    pub symbol_prototype: &'static Template,
    pub bigint_prototype: &'static Template,
    pub generator_function_prototype: &'static Template,
    pub generator_prototype: &'static Template,
    pub async_function_prototype: &'static Template,
    pub async_generator_function_prototype: &'static Template,
    pub async_generator_prototype: &'static Template,
    /// `%Array.prototype.values%`
    pub array_values: &'static Template,
    pub eval: &'static Template,
    /// `%ThrowTypeError%`
    pub throw_type_error: &'static Template,
    /// Makes an error with this message and a stack trace. It runs no script.
    pub create_error:
        for<'s> fn(&mut Cx<'s>, ErrorType, Local<'s, JsString>) -> Result<Local<'s, JsObject>>,
    /// Evaluates a literal with this pattern and these flags, both interned.
    pub create_regexp: RegExpMaker,
    /// The internal methods of proxies, typed arrays and module namespaces.
    pub exotic: fn(Kind) -> &'static dyn Exotic,
    /// The intrinsics for coroutines, modules and disposal. Their [`Args::callee`] is the function
    /// whose bytecode asks.
    pub intrinsic: fn(Intrinsic) -> Builtin,
}
