//! The internal methods of any object. Those that can be refused say so with `false`.

use crate::*;

impl<'s> Cx<'s> {
    /// The methods of an exotic object. They may lead to one another without a call in between.
    fn exotic_methods(&mut self, object: Local<'_, JsObject>) -> Result<&'static dyn Exotic> {
        self.check_stack().map(|()| object.exotic())
    }

    /// `[[GetPrototypeOf]]`
    pub fn get_prototype_of(
        &mut self,
        object: Local<'_, JsObject>,
    ) -> Result<Option<Local<'s, JsObject>>> {
        if object.is_exotic() {
            return self.exotic_methods(object)?.get_prototype_of(self, object);
        }
        Ok(self.raw(object).direct_prototype().map(|prototype| self.root(prototype)))
    }

    /// `[[SetPrototypeOf]]`
    pub fn set_prototype_of(
        &mut self,
        object: Local<'_, JsObject>,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<bool> {
        if object.is_exotic() {
            return self.exotic_methods(object)?.set_prototype_of(self, object, prototype);
        }
        self.ordinary_set_prototype_of(object, prototype)
    }

    /// `[[IsExtensible]]`
    pub fn is_extensible(&mut self, object: Local<'_, JsObject>) -> Result<bool> {
        if object.is_exotic() {
            return self.exotic_methods(object)?.is_extensible(self, object);
        }
        Ok(!object.shape_has(ShapeFlags::NOT_EXTENSIBLE))
    }

    /// `[[PreventExtensions]]`
    pub fn prevent_extensions(&mut self, object: Local<'_, JsObject>) -> Result<bool> {
        if object.is_exotic() {
            return self.exotic_methods(object)?.prevent_extensions(self, object);
        }
        self.ordinary_prevent_extensions(object).map(|()| true)
    }

    /// `[[GetOwnProperty]]`
    pub fn get_own_property(
        &mut self,
        object: Local<'_, JsObject>,
        key: impl ToKey,
    ) -> Result<Option<PropertyDescriptor<'s>>> {
        let key = key.to_key(self)?;
        if object.intercepts(key) {
            return self.exotic_methods(object)?.get_own_property(self, object, key);
        }
        self.ordinary_get_own_property(object, key)
    }

    /// The attributes from `[[GetOwnProperty]]`, without the cost of the value.
    pub fn own_attributes(
        &mut self,
        object: Local<'_, JsObject>,
        key: impl ToKey,
    ) -> Result<Option<Attributes>> {
        let key = key.to_key(self)?;
        if object.intercepts(key) {
            return Ok(self
                .get_own_property(object, key)?
                .map(|descriptor| descriptor.attributes()));
        }
        Ok(self.raw(object).find_own(key).map(|found| found.details.attributes()))
    }

    /// `[[DefineOwnProperty]]`
    pub fn define_own_property(
        &mut self,
        object: Local<'_, JsObject>,
        key: impl ToKey,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<bool> {
        let key = key.to_key(self)?;
        if object.intercepts(key) {
            return self.exotic_methods(object)?.define_own_property(self, object, key, descriptor);
        }
        self.ordinary_define_own_property(object, key, descriptor)
    }

    /// `[[HasProperty]]`
    pub fn has_property(&mut self, object: impl Is<JsObject>, key: impl ToKey) -> Result<bool> {
        let object = self.hold(object);
        let key = key.to_key(self)?;
        self.has_key(object, key)
    }

    fn has_key(&mut self, object: Local<'_, JsObject>, key: Key<'_>) -> Result<bool> {
        match self.raw(object).lookup(key) {
            (_, Lookup::Found(_)) => Ok(true),
            (_, Lookup::Absent) => Ok(false),
            (holder, Lookup::Intercepted) => {
                let holder = self.root(holder);
                self.exotic_methods(holder)?.has_property(self, holder, key)
            }
        }
    }

    /// `[[Get]]`
    pub fn get_with_receiver(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        receiver: Local<'_>,
    ) -> Result<Local<'s>> {
        let (holder, outcome) = self.raw(object).lookup(key);
        match outcome {
            Lookup::Found(found) if found.is_simply_read() => {
                Ok(self.root(holder.read(found.location)))
            }
            Lookup::Found(found) => {
                let value = self.read_own(self.root(holder), found)?;
                if found.details.is_accessor() {
                    self.call_getter(value.expect(), receiver)
                } else {
                    Ok(value)
                }
            }
            Lookup::Absent => Ok(self.undefined()),
            Lookup::Intercepted => {
                let holder = self.root(holder);
                self.exotic_methods(holder)?.get(self, holder, key, receiver)
            }
        }
    }

    pub(crate) fn call_getter(
        &mut self,
        pair: Local<'_, AccessorPair>,
        receiver: Local<'_>,
    ) -> Result<Local<'s>> {
        let getter = pair.getter(self);
        if getter.is_undefined() { Ok(getter) } else { self.call(getter, receiver, &[]) }
    }

    /// `[[Set]]`
    pub fn set_with_receiver(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        receiver: Local<'_>,
    ) -> Result<bool> {
        self.assign(object, key, value, receiver, Addition::Keyed)
    }

    pub(crate) fn assign(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        receiver: Local<'_>,
        addition: Addition,
    ) -> Result<bool> {
        let (holder, outcome) = self.raw(object).lookup(key);
        let holder = self.root(holder);
        match outcome {
            Lookup::Intercepted => {
                self.exotic_methods(holder)?.set(self, holder, key, value, receiver)
            }
            Lookup::Found(found) if found.details.is_accessor() => {
                let setter = self.read_own(holder, found)?.expect::<AccessorPair>().setter(self);
                self.call_setter(setter, receiver, value)
            }
            Lookup::Found(found) if !found.details.has(Attributes::WRITABLE) => Ok(false),
            Lookup::Found(found) if holder == receiver => match found.location {
                Location::Derived(Derived::ArrayLength) => self.array_set_length(
                    holder.expect(),
                    &PropertyDescriptor { value: Some(value), ..Default::default() },
                ),
                _ => self.write_own(holder, key, found, value).map(|()| true),
            },
            _ if object == receiver => self.add_data_property(object, key, value, addition),
            _ => self.set_on_receiver(key, value, receiver),
        }
    }

    /// `[[Delete]]`
    pub fn delete(&mut self, object: Local<'_, JsObject>, key: impl ToKey) -> Result<bool> {
        let key = key.to_key(self)?;
        if object.intercepts(key) {
            return self.exotic_methods(object)?.delete(self, object, key);
        }
        self.ordinary_delete(object, key)
    }

    /// `[[OwnPropertyKeys]]`. An array index may be listed as a number: each item can be used as a
    /// key, and [`Key::to_value`] gives what a script sees.
    pub fn own_keys(&mut self, object: Local<'_, JsObject>) -> Result<Local<'s, List>> {
        if object.is_exotic() {
            return self.exotic_methods(object)?.own_keys(self, object);
        }
        self.ordinary_own_keys(object, 0)
    }
}
