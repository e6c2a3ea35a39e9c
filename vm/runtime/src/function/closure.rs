//! Function objects.

use caroni_bytecode::FunctionKind;

use crate::*;

/// How a function runs at present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tier {
    /// It has no bytecode yet.
    Lazy,
    Interpreted,
    Compiled,
    Optimized,
    Native,
}

const _: () = assert!(
    JsFunction::SHARED_OFFSET == JsBoundFunction::SHARED_OFFSET
        && JsFunction::SHARED_OFFSET == JsProxy::SHARED_OFFSET
);

impl<'h> Raw<'h, JsObject> {
    /// The `FunctionInfo` of an object that is callable.
    #[inline(always)]
    pub(crate) fn callable_info(self) -> Raw<'h, FunctionInfo> {
        assert!(self.shape_has(ShapeFlags::CALLABLE), "the object is not callable");
        // SAFETY: every callable kind has the field here.
        unsafe { <FunctionInfo as Field>::wrap(self.load(JsFunction::SHARED_OFFSET)) }
    }
}

impl<'h> Raw<'h, FunctionInfo> {
    /// The name that stack traces and snapshots show.
    pub fn debug_name(self) -> Raw<'h, JsString> {
        self.inferred_name().unwrap_or(self.name())
    }

    /// The text that `toString` gives, unless the function is native.
    pub fn source_text(self) -> Option<Chars<'h>> {
        Some(
            self.script()?
                .source()
                .chars()
                .slice(self.source_start() as usize..self.source_end() as usize),
        )
    }
}

impl<'h> Raw<'h, JsFunction> {
    /// The value of the derived `prototype` property, unless it has yet to be made.
    #[inline]
    pub fn known_prototype(self) -> Option<Raw<'h>> {
        let held = self.prototype_or_shape()?;
        held.cast::<Shape>().map_or(Some(held), |shape| shape.prototype().map(Handle::upcast))
    }
}

impl<'s> Cx<'s> {
    /// A function object for `info`, over a context or a native function's data.
    #[inline]
    pub(crate) fn close_over(
        &mut self,
        info: Local<'_, FunctionInfo>,
        context: Local<'_>,
    ) -> Result<Local<'s, JsFunction>> {
        let shape = match info.closure_shape(self) {
            Some(shape) => shape,
            None => {
                let of_native =
                    |native: &Native| RealmShape::Native { constructor: native.is_constructor };
                let which =
                    info.native().map_or(RealmShape::Closure(info.function_kind()), of_native);
                self.realm_shape(which).inspect(|&shape| info.set_closure_shape(shape))?
            }
        };
        let function = self.instantiate::<JsFunction>(shape)?;
        function.set_shared(info);
        function.set_context(context);
        Ok(function)
    }

    /// The shape of functions with `length`, `name` and, if it has attributes, `prototype`.
    pub(crate) fn make_function_shape(
        &mut self,
        prototype: Local<'_, JsObject>,
        is_constructor: bool,
        prototype_property: Option<Attributes>,
    ) -> Result<Local<'s, Shape>> {
        let mut flags = ShapeFlags::CALLABLE;
        flags.set(ShapeFlags::CONSTRUCTOR, is_constructor);
        let mut shape = self.root_shape(Some(prototype), Kind::JsFunction, 0, flags)?;
        for (name, which, attributes) in [
            (Name::Length, Derived::FunctionLength, Some(Attributes::CONFIGURABLE)),
            (Name::Name, Derived::FunctionName, Some(Attributes::CONFIGURABLE)),
            (Name::Prototype, Derived::FunctionPrototype, prototype_property),
        ] {
            if let Some(attributes) = attributes {
                shape = self.shape_with_property(
                    shape,
                    self.name_key(name),
                    Details::derived(which, attributes),
                )?;
            }
        }
        Ok(shape)
    }

    pub(crate) fn make_closure_shape(&mut self, kind: FunctionKind) -> Result<Local<'s, Shape>> {
        use FunctionKind::*;
        let library = self.isolate.library;
        let (prototype, property) = match kind {
            Script | Module | Arrow | Method => (library.function_prototype, None),
            Normal => (library.function_prototype, Some(Attributes::WRITABLE)),
            BaseConstructor | DerivedConstructor => {
                (library.function_prototype, Some(Attributes::empty()))
            }
            Generator => (library.generator_function_prototype, Some(Attributes::WRITABLE)),
            Async => (library.async_function_prototype, None),
            AsyncGenerator => {
                (library.async_generator_function_prototype, Some(Attributes::WRITABLE))
            }
        };
        let prototype = self.intrinsic(prototype)?;
        self.make_function_shape(
            prototype,
            matches!(kind, Normal | BaseConstructor | DerivedConstructor),
            property,
        )
    }

    /// The value of the derived `prototype` property, which is made on first use.
    pub(crate) fn function_prototype(
        &mut self,
        function: Local<'_, JsFunction>,
    ) -> Result<Local<'s>> {
        if let Some(known) = self.raw(function).known_prototype() {
            return Ok(self.root(known));
        }
        let (info, library) = (function.shared(self), self.isolate.library);
        let parent = match info.function_kind() {
            FunctionKind::Generator => library.generator_prototype,
            FunctionKind::AsyncGenerator => library.async_generator_prototype,
            _ => library.object_prototype,
        };
        let parent = self.in_realm(info.realm(self), |cx| cx.intrinsic(parent))?;
        let shape = self.root_shape(Some(parent), Kind::PlainObject, 0, ShapeFlags::empty())?;
        let prototype = self.instantiate::<JsObject>(shape)?;
        self.make_prototype(prototype)?;
        if function.is_constructor() {
            self.define(prototype, Name::Constructor, function, Attributes::HIDDEN)?;
        }
        function.set_prototype_or_shape(prototype);
        Ok(prototype.upcast())
    }

    /// SetFunctionName
    pub fn set_function_name(
        &mut self,
        function: Local<'_, JsObject>,
        key: Key<'_>,
        prefix: Option<Local<'_, JsString>>,
    ) -> Result<()> {
        let name = self.function_name_for(key, prefix)?;
        self.define(function, Name::Name, name, Attributes::CONFIGURABLE)
    }

    pub(crate) fn function_name_for(
        &mut self,
        key: Key<'_>,
        prefix: Option<Local<'_, JsString>>,
    ) -> Result<Local<'s, JsString>> {
        let mut name = StringBuilder::new();
        if let Some(prefix) = prefix {
            name.push(self, prefix)?;
            name.push_str(self, " ")?;
        }
        match key.as_symbol().map(|symbol| symbol.description(self)) {
            None => {
                key.to_value(self).and_then(|text| name.push(self, text.expect::<JsString>()))?
            }
            Some(None) => {}
            Some(Some(description)) if key.is_private() => name.push(self, description)?,
            Some(Some(description)) => {
                name.push_str(self, "[")?;
                name.push(self, description)?;
                name.push_str(self, "]")?;
            }
        }
        name.finish(self).map(Handle::upcast)
    }

    /// GetFunctionRealm
    pub fn function_realm(&mut self, function: Local<'_, JsObject>) -> Result<Local<'s, Realm>> {
        let mut function = self.raw(function);
        loop {
            function = match (
                function.cast::<JsBoundFunction>(),
                function.cast::<JsProxy>().map(|proxy| proxy.target()),
            ) {
                (Some(bound), _) => bound.bound_function(),
                (_, Some(Some(target))) => target,
                (_, Some(None)) => {
                    return Err(self.type_error(
                        "Cannot perform 'GetFunctionRealm' on a proxy that has been revoked",
                    ));
                }
                _ => {
                    return Ok(self.root(
                        function
                            .cast::<JsFunction>()
                            .map_or(self.raw_realm(), |plain| plain.shared().realm()),
                    ));
                }
            };
        }
    }
}
