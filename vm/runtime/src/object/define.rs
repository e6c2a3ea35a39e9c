//! Defining properties of ordinary objects, arrays and `arguments`.

use crate::*;

impl Cx<'_> {
    /// OrdinaryDefineOwnProperty, with what arrays and `arguments` add to it.
    pub fn ordinary_define_own_property(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<bool> {
        let Some(found) = self.raw(object).find_own(key) else {
            return if self.can_add(object, key) {
                self.put_described(object, key, descriptor).map(|()| true)
            } else {
                Ok(false)
            };
        };
        if found.location == Location::Derived(Derived::ArrayLength) {
            return self.array_set_length(object.expect(), descriptor);
        }
        let current =
            self.ordinary_get_own_property(object, key)?.expect("the property was just found");
        if !self.is_compatible_descriptor(false, descriptor, Some(&current))? {
            return Ok(false);
        }
        let merged = descriptor.over(&current);
        let is_live = found.details.is_aliased()
            || found.location == Location::Derived(Derived::FunctionPrototype);
        match merged.value.filter(|_| is_live) {
            Some(value) => self.redefine_live(object, key, found, value, merged.attributes())?,
            None => self.put_described(object, key, &merged)?,
        }
        Ok(true)
    }

    /// Redefines a data property whose value lives elsewhere. An argument that turns read-only
    /// loses its tie to the parameter.
    fn redefine_live(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        found: Found,
        value: Local<'_>,
        attributes: Attributes,
    ) -> Result<()> {
        self.write_own(object, key, found, value)?;
        let details = found.details.with_attributes(attributes);
        match key.as_index() {
            None => self.change_details(
                object,
                |other, old| if other == key { details } else { old },
                Some(key),
            ),
            Some(index) if attributes.contains(Attributes::WRITABLE) => {
                let alias = self.root(self.raw(object).read(found.location));
                self.put_element(object, index, alias, details)
            }
            Some(index) => self.put_element(object, index, value, Details::data(attributes)),
        }
    }

    /// Whether an object that lacks this key, and does not intercept it, may be given it.
    #[inline]
    pub(crate) fn can_add(&self, object: Local<'_, JsObject>, key: Key<'_>) -> bool {
        match (key.as_index(), object.cast::<JsArray>()) {
            _ if object.shape_has(ShapeFlags::NOT_EXTENSIBLE) => false,
            (Some(index), Some(array)) => index < array.length() || self.length_is_writable(array),
            _ => true,
        }
    }

    fn put_described(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<()> {
        let undefined = self.undefined();
        if !descriptor.is_accessor() {
            return self.put_own(
                object,
                key,
                descriptor.value.unwrap_or(undefined),
                Details::data(descriptor.attributes()),
            );
        }
        let pair = self.new_accessor_pair(
            descriptor.get.unwrap_or(undefined),
            descriptor.set.unwrap_or(undefined),
        )?;
        self.put_own(object, key, pair.upcast(), Details::accessor(descriptor.attributes()))
    }

    pub(crate) fn put_own(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        details: Details,
    ) -> Result<()> {
        match key.as_index() {
            Some(index) => self.put_element(object, index, value, details),
            None => self.put_named(object, key, value, details),
        }
    }

    /// Adds a property with the default attributes, if [`can_add`](Self::can_add) allows.
    #[inline]
    pub(crate) fn add_data_property(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        addition: Addition,
    ) -> Result<bool> {
        match key.as_index() {
            _ if !self.can_add(object, key) => return Ok(false),
            Some(index) => self.add_element(object, index, value, Details::DEFAULT)?,
            None => self.add_named(object, key, value, Details::DEFAULT, addition)?,
        }
        Ok(true)
    }

    /// The value under a private key. Prototypes are not searched.
    pub fn get_private(
        &self,
        object: Local<'_, JsObject>,
        key: Local<'_, Symbol>,
    ) -> Option<Raw<'_>> {
        self.raw(object).peek_own(key.as_key())
    }

    /// Adds or changes the value under a private key, even of a frozen object or a proxy.
    pub fn set_private(
        &mut self,
        object: Local<'_, JsObject>,
        key: Local<'_, Symbol>,
        value: impl Is<Value>,
    ) -> Result<()> {
        assert!(key.is_private(), "the key is not private");
        self.put_named(object, key.as_key(), self.value(value), Details::data(Attributes::HIDDEN))
    }
}
