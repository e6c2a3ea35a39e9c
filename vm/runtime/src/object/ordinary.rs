//! The ordinary internal methods, step by step, for exotic objects to fall back on.

use crate::*;

impl<'s> Cx<'s> {
    /// OrdinarySetPrototypeOf, and SetImmutablePrototype for `%Object.prototype%`.
    pub fn ordinary_set_prototype_of(
        &mut self,
        object: Local<'_, JsObject>,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<bool> {
        let wanted = prototype.map(|prototype| self.raw(prototype));
        if self.raw(object).direct_prototype() == wanted {
            return Ok(true);
        }
        if object.shape_has(ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::IMMUTABLE_PROTOTYPE)
            || std::iter::successors(wanted, |link| link.direct_prototype())
                .any(|link| link == object)
        {
            return Ok(false);
        }
        self.change_prototype(object, prototype).map(|()| true)
    }

    /// OrdinaryPreventExtensions
    pub fn ordinary_prevent_extensions(&mut self, object: Local<'_, JsObject>) -> Result<()> {
        if object.elements_kind() != ElementsKind::None {
            self.make_sparse_for_good(object)?;
        }
        self.vary_shape(object, object.elements_kind(), ShapeFlags::NOT_EXTENSIBLE)
    }

    /// OrdinaryGetOwnProperty
    pub fn ordinary_get_own_property(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<Option<PropertyDescriptor<'s>>> {
        let Some(found) = self.raw(object).find_own(key) else { return Ok(None) };
        let (value, attributes) = (self.read_own(object, found)?, found.details.attributes());
        if !found.details.is_accessor() {
            return Ok(Some(PropertyDescriptor::data(value, attributes)));
        }
        let pair = value.expect::<AccessorPair>();
        Ok(Some(PropertyDescriptor::accessor(
            Some(pair.getter(self)),
            Some(pair.setter(self)),
            attributes,
        )))
    }

    /// OrdinaryHasProperty
    pub fn ordinary_has_property(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<bool> {
        if self.get_own_property(object, key)?.is_some() {
            return Ok(true);
        }
        self.get_prototype_of(object)?.map_or(Ok(false), |parent| self.has_property(parent, key))
    }

    /// OrdinaryGet
    pub fn ordinary_get(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        receiver: Local<'_>,
    ) -> Result<Local<'s>> {
        match self.get_own_property(object, key)? {
            Some(PropertyDescriptor { value: Some(value), .. }) => Ok(value),
            Some(PropertyDescriptor { get: Some(getter), .. }) if !getter.is_undefined() => {
                self.call(getter, receiver, &[])
            }
            Some(_) => Ok(self.undefined()),
            None => match self.get_prototype_of(object)? {
                Some(parent) => self.get_with_receiver(parent, key, receiver),
                None => Ok(self.undefined()),
            },
        }
    }

    /// OrdinarySet
    pub fn ordinary_set(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        receiver: Local<'_>,
    ) -> Result<bool> {
        match self.get_own_property(object, key)? {
            Some(PropertyDescriptor { set: Some(setter), .. }) => {
                self.call_setter(setter, receiver, value)
            }
            Some(PropertyDescriptor { writable: Some(false), .. }) => Ok(false),
            Some(_) => self.set_on_receiver(key, value, receiver),
            None => match self.get_prototype_of(object)? {
                Some(parent) => self.set_with_receiver(parent, key, value, receiver),
                None => self.set_on_receiver(key, value, receiver),
            },
        }
    }

    pub(crate) fn call_setter(
        &mut self,
        setter: Local<'_>,
        receiver: Local<'_>,
        value: Local<'_>,
    ) -> Result<bool> {
        if setter.is_undefined() {
            Ok(false)
        } else {
            self.call(setter, receiver, &[value]).map(|_| true)
        }
    }

    /// The end of OrdinarySet, once the prototype chain has allowed a data property.
    pub(super) fn set_on_receiver(
        &mut self,
        key: Key<'_>,
        value: Local<'_>,
        receiver: Local<'_>,
    ) -> Result<bool> {
        let Some(receiver) = receiver.cast::<JsObject>() else { return Ok(false) };
        match self.get_own_property(receiver, key)? {
            Some(existing) if existing.writable != Some(true) => Ok(false),
            Some(_) => self.define_own_property(
                receiver,
                key,
                &PropertyDescriptor { value: Some(value), ..Default::default() },
            ),
            None => self.create_data_property(receiver, key, value),
        }
    }

    /// OrdinaryDelete
    pub fn ordinary_delete(&mut self, object: Local<'_, JsObject>, key: Key<'_>) -> Result<bool> {
        match self.raw(object).find_own(key) {
            None => {}
            Some(found) if !found.details.has(Attributes::CONFIGURABLE) => return Ok(false),
            Some(found) if key.as_index().is_some() => {
                self.remove_element(object, found.location)?
            }
            Some(_) => self.remove_named(object, key)?,
        }
        Ok(true)
    }
}
