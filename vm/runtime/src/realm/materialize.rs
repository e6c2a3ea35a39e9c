//! Making objects from templates.

use crate::*;

fn count(properties: &[Property]) -> usize {
    properties
        .iter()
        .map(|property| if let Recipe::Include(more) = property.recipe { count(more) } else { 1 })
        .sum()
}

impl<'s> Cx<'s> {
    /// This realm's object for a template.
    #[inline]
    pub fn intrinsic(&mut self, template: &'static Template) -> Result<Local<'s, JsObject>> {
        match self.made_for(template) {
            Some(known) => Ok(self.root(known.expect())),
            None => self.escape(|cx, _| cx.make_intrinsic(template)),
        }
    }

    /// Whether `value` is this realm's object for a template. It makes nothing.
    #[inline]
    pub fn is_intrinsic(&self, value: impl Is<Value>, template: &'static Template) -> bool {
        self.made_for(template).is_some_and(|known| known.word() == value.to_word())
    }

    #[cold]
    fn make_intrinsic(&mut self, template: &'static Template) -> Result<Local<'s, JsObject>> {
        let object = match &template.base {
            Base::Object(prototype) => {
                let prototype = prototype.map(|prototype| self.intrinsic(prototype)).transpose()?;
                let shape =
                    self.root_shape(prototype, Kind::PlainObject, 0, ShapeFlags::empty())?;
                self.instantiate(shape)?
            }
            Base::Function(native, prototype) => {
                let (name, prototype) = (self.intern_str(native.name)?, self.intrinsic(prototype)?);
                let shape = self.make_function_shape(prototype, native.is_constructor, None)?;
                self.new_native_function(native, name.upcast(), shape)?.upcast()
            }
            Base::Array(prototype) => {
                let prototype = self.intrinsic(prototype)?;
                let shape = self.make_array_shape(prototype, ElementsKind::PackedSmi)?;
                self.instantiate(shape)?
            }
            Base::Custom(make) => make(self)?,
        };
        self.install(object, template.properties)?;
        if std::ptr::eq(template, self.isolate.library.object_prototype) {
            self.make_prototype(object)?;
            let shape = object.shape(self);
            shape.set_flags(shape.flags() | ShapeFlags::IMMUTABLE_PROTOTYPE);
        }
        self.remember_for(template, object.upcast())?;
        Ok(object)
    }

    /// Gives an ordinary object these properties, each to be made in this realm when first read. An
    /// existing property is left as it is.
    pub fn install(
        &mut self,
        object: Local<'_, JsObject>,
        properties: &'static [Property],
    ) -> Result<()> {
        if properties.is_empty() {
            return Ok(());
        }
        self.make_prototype_with_room(object, count(properties))?.set_realm(self.raw_realm());
        properties
            .iter()
            .try_for_each(|property| self.scope(|cx, _| cx.install_one(object, property)))
    }

    fn install_one(
        &mut self,
        object: Local<'_, JsObject>,
        property: &'static Property,
    ) -> Result<()> {
        let details = match property.recipe {
            Recipe::Include(more) => return self.install(object, more),
            Recipe::Accessor { .. } | Recipe::ThrowingAccessor => {
                Details::accessor(property.attributes)
            }
            _ => Details::data(property.attributes),
        };
        let key = match property.key {
            StaticKey::Name(name) => name.to_key(self)?,
            StaticKey::Symbol(symbol) => symbol.to_key(self)?,
        };
        if self.raw(object).find_own(key).is_some() {
            return Ok(());
        }
        // SAFETY: the word is a number.
        let recipe = unsafe { self.root_word(Word::from_static(property)) };
        self.add_named(object, key, recipe, details.with_deferred(true), Addition::Named)
    }

    /// Replaces the recipe in an entry of the holder's table with its value.
    #[cold]
    pub(crate) fn materialize(
        &mut self,
        holder: Local<'_, JsObject>,
        entry: u32,
    ) -> Result<Local<'s>> {
        let raw = self.raw(holder);
        let property = raw.recipe_at(entry);
        let key = self.root(
            raw.property_table().and_then(|table| table.key(entry)).expect("the entry is live"),
        );
        let realm = self.root(
            raw.shape()
                .prototype_info()
                .and_then(|info| info.realm())
                .expect("recipes come with a realm"),
        );
        let value = self.in_realm(realm, |cx| cx.follow_recipe(&property.recipe, key))?;
        // Making the value may have changed the table.
        if let Some(table) = self.raw(holder).property_table()
            && let Some(entry) = table.find(key).filter(|&entry| table.details(entry).is_deferred())
        {
            table.set_value(entry, value);
            table.set_details(entry, table.details(entry).with_deferred(false));
        }
        Ok(value)
    }

    fn follow_recipe(&mut self, recipe: &'static Recipe, key: Key<'_>) -> Result<Local<'s>> {
        Ok(match recipe {
            Recipe::Method(native) => self.method_for(native, key, None)?,
            Recipe::Accessor { getter, setter } => {
                let mut half = |native: &'static Option<Native>, prefix| match native {
                    Some(native) => self.method_for(native, key, Some(prefix)),
                    None => Ok(self.undefined()),
                };
                let (getter, setter) = (half(getter, "get")?, half(setter, "set")?);
                self.new_accessor_pair(getter, setter)?.upcast()
            }
            Recipe::ThrowingAccessor => self.realm_value(RealmValue::ThrowingAccessor)?,
            Recipe::Object(template) => self.intrinsic(template)?.upcast(),
            Recipe::Number(number) => self.value(*number),
            Recipe::String(text) => self.intern_str(text)?.upcast(),
            Recipe::Computed(make) => make(self)?,
            Recipe::Include(_) => unreachable!("included properties are installed one by one"),
        })
    }

    fn method_for(
        &mut self,
        native: &'static Native,
        key: Key<'_>,
        prefix: Option<&str>,
    ) -> Result<Local<'s>> {
        let prefix = prefix.map(|prefix| self.new_string(prefix)).transpose()?;
        let name = match key.as_string().filter(|_| prefix.is_none()) {
            Some(name) => self.root(name.upcast()),
            None => self.function_name_for(key, prefix.map(Handle::upcast))?,
        };
        self.new_named_closure(native, name, native.length, self.undefined()).map(Handle::upcast)
    }
}

impl Raw<'_, JsObject> {
    /// The description of a property that has not been read yet.
    pub(crate) fn recipe_at(self, entry: u32) -> &'static Property {
        let table = self
            .property_table()
            .filter(|table| table.details(entry).is_deferred())
            .expect("the entry is deferred");
        // SAFETY: only `install_one` makes deferred entries, and writing to one ends that.
        unsafe { table.value(entry).word().to_static() }
    }
}
