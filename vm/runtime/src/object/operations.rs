//! The specification's operations on objects.

use crate::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IntegrityLevel {
    Sealed,
    Frozen,
}

impl<'s> Cx<'s> {
    /// Get
    #[inline]
    pub fn get<K: ToKey>(&mut self, object: impl Is<JsObject>, key: K) -> Result<Local<'s>> {
        let object = self.hold(object);
        let key = key.to_key(self)?;
        if K::IS_CONSTANT {
            return self.get_cached(object.upcast(), key);
        }
        self.get_with_receiver(object, key, object.upcast())
    }

    /// GetV: a property of any value but `null` and `undefined`.
    #[inline]
    pub fn get_v<K: ToKey>(&mut self, value: impl Is<Value>, key: K) -> Result<Local<'s>> {
        let value = self.value(value);
        let key = key.to_key(self)?;
        if K::IS_CONSTANT { self.get_cached(value, key) } else { self.get_of_value(value, key) }
    }

    /// The shared cache does not know the prototypes of primitives, nor what a proxy does.
    fn get_cached(&mut self, value: Local<'_>, key: Key<'_>) -> Result<Local<'s>> {
        match self.raw(value).load_cached(None, self.raw(key)) {
            Some(known) => Ok(self.root(known)),
            None if value.cast::<JsObject>().is_some_and(|it| !it.intercepts(key)) => {
                self.load_named(None, value, key)
            }
            None => self.get_of_value(value, key),
        }
    }

    fn get_of_value(&mut self, value: Local<'_>, key: Key<'_>) -> Result<Local<'s>> {
        if let Some(string) = value.cast::<JsString>() {
            if key.is_name(Name::Length) {
                return Ok(self.value(string.len()));
            }
            if let Some(index) = key.as_index().filter(|&index| index < string.len()) {
                return self.character_at(string, index).map(Handle::upcast);
            }
        }
        match self.lookup_start(value)? {
            Some(start) => self.get_with_receiver(start, key, value),
            None => Err(self
                .type_error(format_args!("Cannot read properties of {value} (reading '{key}')"))),
        }
    }

    /// An object itself, or the prototype of a primitive's wrapper.
    pub(crate) fn lookup_start(&mut self, value: Local<'_>) -> Result<Option<Local<'s, JsObject>>> {
        let library = self.isolate.library;
        let prototype = match value.kind() {
            Some(kind) if kind.is_object() => return Ok(Some(self.root(value.expect()))),
            Some(Kind::Symbol) => library.symbol_prototype,
            Some(Kind::BigInt) => library.bigint_prototype,
            Some(_) => library.string_prototype,
            None if value.is_number() => library.number_prototype,
            None if value.as_boolean().is_some() => library.boolean_prototype,
            None => return Ok(None),
        };
        self.intrinsic(prototype).map(Some)
    }

    /// GetMethod
    pub fn get_method(
        &mut self,
        value: impl Is<Value>,
        key: impl ToKey,
    ) -> Result<Option<Local<'s>>> {
        match self.get_v(value, key)? {
            method if method.is_nullish() => Ok(None),
            method => self.require_callable(method).map(|_| Some(method)),
        }
    }

    /// Invoke
    pub fn invoke(
        &mut self,
        value: impl Is<Value>,
        key: impl ToKey,
        arguments: &[Local<'_>],
    ) -> Result<Local<'s>> {
        let value = self.value(value);
        let method = self.get_v(value, key)?;
        self.call(method, value, arguments)
    }

    /// Set, with a `TypeError` if it is refused.
    #[inline]
    pub fn set<K: ToKey>(
        &mut self,
        object: impl Is<JsObject>,
        key: K,
        value: impl Is<Value>,
    ) -> Result<()> {
        let (object, value) = (self.hold(object), self.value(value));
        let key = key.to_key(self)?;
        if K::IS_CONSTANT {
            let kind = StoreKind::Assign { strict: true, addition: Addition::Keyed };
            self.store_named(None, object.upcast(), key, value, kind)
        } else if self.set_with_receiver(object, key, value, object.upcast())? {
            Ok(())
        } else {
            Err(self.refused_assignment(object.upcast(), key))
        }
    }

    /// Says why an assignment was refused.
    #[cold]
    pub(crate) fn refused_assignment(&mut self, receiver: Local<'_>, key: Key<'_>) -> Throw {
        let start = match self.lookup_start(receiver) {
            Ok(start) => start,
            Err(throw) => return throw,
        };
        let type_name = receiver.type_name().text();
        let is_read_only = |found: Found| !found.details.has(Attributes::WRITABLE);
        let message = match start.map(|start| self.raw(start).lookup(key)) {
            Some((_, Lookup::Found(found))) if found.details.is_accessor() => {
                format!("Cannot set property {key} of {receiver} which has only a getter")
            }
            Some((holder, Lookup::Intercepted)) if holder.is::<JsProxy>() => {
                format!("'set' on proxy: trap returned falsish for property '{key}'")
            }
            Some((_, Lookup::Found(found))) if is_read_only(found) => {
                format!("Cannot assign to read only property '{key}' of {type_name} '{receiver}'")
            }
            _ if !receiver.is::<JsObject>() => {
                format!("Cannot create property '{key}' on {type_name} '{receiver}'")
            }
            Some((_, Lookup::Absent)) => {
                format!("Cannot add property {key}, object is not extensible")
            }
            _ => format!("Cannot assign to read only property '{key}' of {type_name} '{receiver}'"),
        };
        self.type_error(message)
    }

    /// CreateDataProperty
    pub fn create_data_property(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
    ) -> Result<bool> {
        if !object.intercepts(key) && self.raw(object).find_own(key).is_none() {
            return self.add_data_property(object, key, value, Addition::Named);
        }
        self.define_own_property(object, key, &PropertyDescriptor::data(value, Attributes::DEFAULT))
    }

    /// CreateDataPropertyOrThrow
    #[inline]
    pub fn create_data_property_or_throw(
        &mut self,
        object: impl Is<JsObject>,
        key: impl ToKey,
        value: impl Is<Value>,
    ) -> Result<()> {
        let (object, value) = (self.hold(object), self.value(value));
        let key = key.to_key(self)?;
        if self.create_data_property(object, key, value)? {
            Ok(())
        } else {
            Err(self.refused_definition(object, key))
        }
    }

    /// DefinePropertyOrThrow, of a data property.
    pub fn define(
        &mut self,
        object: impl Is<JsObject>,
        key: impl ToKey,
        value: impl Is<Value>,
        attributes: Attributes,
    ) -> Result<()> {
        self.define_property_or_throw(
            self.hold(object),
            key,
            &PropertyDescriptor::data(self.value(value), attributes),
        )
    }

    /// DefinePropertyOrThrow
    pub fn define_property_or_throw(
        &mut self,
        object: Local<'_, JsObject>,
        key: impl ToKey,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<()> {
        let key = key.to_key(self)?;
        if self.define_own_property(object, key, descriptor)? {
            Ok(())
        } else {
            Err(self.refused_definition(object, key))
        }
    }

    #[cold]
    fn refused_definition(&mut self, object: Local<'_, JsObject>, key: Key<'_>) -> Throw {
        if object.is::<JsProxy>() {
            self.type_error(format_args!(
                "'defineProperty' on proxy: trap returned falsish for property '{key}'"
            ))
        } else if !object.intercepts(key) && self.raw(object).find_own(key).is_none() {
            self.type_error(format_args!("Cannot define property {key}, object is not extensible"))
        } else {
            self.type_error(format_args!("Cannot redefine property: {key}"))
        }
    }

    /// DeletePropertyOrThrow
    pub fn delete_or_throw(&mut self, object: Local<'_, JsObject>, key: impl ToKey) -> Result<()> {
        let key = key.to_key(self)?;
        if self.delete(object, key)? {
            return Ok(());
        }
        Err(self
            .type_error(format_args!("Cannot delete property '{key}' of {}", object.as_value())))
    }

    /// HasOwnProperty
    pub fn has_own_property(
        &mut self,
        object: Local<'_, JsObject>,
        key: impl ToKey,
    ) -> Result<bool> {
        self.own_attributes(object, key).map(|attributes| attributes.is_some())
    }

    /// LengthOfArrayLike
    pub fn length_of_array_like(&mut self, object: Local<'_, JsObject>) -> Result<u64> {
        if let Some(array) = object.cast::<JsArray>() {
            return Ok(array.length().into());
        }
        let length = self.get(object, Name::Length)?;
        self.to_length(length)
    }

    /// IsArray
    pub fn is_array(&mut self, value: Local<'_>) -> Result<bool> {
        let mut value = self.raw(value);
        while let Some(proxy) = value.cast::<JsProxy>() {
            match proxy.target() {
                Some(target) => value = target.upcast(),
                None => {
                    return Err(self
                        .type_error("Cannot perform 'IsArray' on a proxy that has been revoked"));
                }
            }
        }
        Ok(value.is::<JsArray>())
    }

    /// SpeciesConstructor
    pub fn species_constructor(
        &mut self,
        object: Local<'_, JsObject>,
        default: &'static Template,
    ) -> Result<Local<'s, JsObject>> {
        let constructor = self.get(object, Name::Constructor)?;
        if constructor.is_undefined() {
            return self.intrinsic(default);
        }
        let constructor = constructor
            .cast::<JsObject>()
            .ok_or_else(|| self.type_error("The .constructor property is not an object"))?;
        match self.get(constructor, WellKnown::Species)? {
            species if species.is_nullish() => self.intrinsic(default),
            species if species.is_constructor() => Ok(species.expect()),
            _ => Err(self.type_error("object.constructor[Symbol.species] is not a constructor")),
        }
    }

    /// CopyDataProperties
    pub fn copy_data_properties(
        &mut self,
        target: Local<'_, JsObject>,
        source: Local<'_>,
        excluded: &[Key<'_>],
    ) -> Result<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = self.to_object(source)?;
        self.for_each_enumerable(
            source,
            |key| !excluded.contains(&key),
            |cx, key, value| cx.create_data_property_or_throw(target, key, value),
        )
    }

    /// SetIntegrityLevel
    pub fn set_integrity_level(
        &mut self,
        object: Local<'_, JsObject>,
        level: IntegrityLevel,
    ) -> Result<bool> {
        if !self.prevent_extensions(object)? {
            return Ok(false);
        }
        let frozen = level == IntegrityLevel::Frozen;
        if !object.is_exotic() && !object.is::<JsArguments>() {
            let lost = if frozen { Attributes::HIDDEN } else { Attributes::CONFIGURABLE };
            let restrict = |details: Details| details.with_attributes(details.attributes() - lost);
            if let Some(table) = self.raw(object).element_table() {
                table.keys().for_each(|(entry, _)| {
                    table.set_details(entry, restrict(table.details(entry)))
                });
            }
            self.change_details(
                object,
                |key, details| if key.is_private() { details } else { restrict(details) },
                None,
            )?;
            return Ok(true);
        }
        let keys = self.own_keys(object)?;
        for index in 0..keys.len() {
            self.scope(|cx, _| {
                let key = keys.get(cx, index);
                let mut descriptor =
                    PropertyDescriptor { configurable: Some(false), ..Default::default() };
                if frozen {
                    let Some(current) = cx.get_own_property(object, key)? else { return Ok(()) };
                    descriptor.writable = current.is_data().then_some(false);
                }
                cx.define_property_or_throw(object, key, &descriptor)
            })?;
        }
        Ok(true)
    }
}
