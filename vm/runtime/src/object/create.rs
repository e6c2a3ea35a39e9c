//! Making objects.

use caroni_heap::Space;

use crate::*;

/// Room for properties in an object of which nothing else is known.
pub(crate) const DEFAULT_IN_OBJECT: u8 = 4;

/// A plain object with fixed keys that a built-in makes often. Declare it as a `static`.
pub struct Record {
    pub keys: &'static [&'static str],
}

static ITERATOR_RESULT: Record = Record { keys: &["value", "done"] };

impl<'s> Cx<'s> {
    /// An instance of `shape`. The caller fills the properties that the shape has.
    #[inline]
    pub(crate) fn instantiate<T: Type + Extends<JsObject>>(
        &mut self,
        shape: Local<'_, Shape>,
    ) -> Result<Local<'s, T>> {
        self.instantiate_in(shape, Space::Young)
    }

    #[inline]
    pub(crate) fn instantiate_in<T: Type + Extends<JsObject>>(
        &mut self,
        shape: Local<'_, Shape>,
        space: Space,
    ) -> Result<Local<'s, T>> {
        assert!(T::includes(shape.instance_kind()), "the shape is of another kind");
        // SAFETY: just checked.
        unsafe { self.allocate_with_shape(shape, 0, space) }
    }

    /// OrdinaryObjectCreate(%Object.prototype%)
    pub fn new_object(&mut self) -> Result<Local<'s, JsObject>> {
        let shape = self.realm_shape(RealmShape::Object)?;
        self.instantiate(shape)
    }

    /// OrdinaryObjectCreate
    pub fn object_create(
        &mut self,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<Local<'s, JsObject>> {
        self.create_with_prototype::<PlainObject>(prototype).map(Handle::upcast)
    }

    /// An object without a prototype that keeps its properties in a table, to serve as a set of keys.
    pub fn new_dictionary(&mut self) -> Result<Local<'s, JsObject>> {
        let object = self.object_create(None)?;
        self.normalize(object, 8).map(|_| object)
    }

    /// An object of kind `T`, with empty internal slots. Arrays and functions have their own ways.
    pub fn create_with_prototype<T: Concrete + Extends<JsObject>>(
        &mut self,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<Local<'s, T>> {
        const { assert!(!matches!(T::KIND, Kind::JsArray | Kind::JsFunction)) };
        let in_object = match T::KIND {
            Kind::PlainObject | Kind::JsError => DEFAULT_IN_OBJECT,
            Kind::JsRegExp | Kind::JsStringWrapper | Kind::JsRawJson => 1,
            _ => 0,
        };
        let shape = self.root_shape(prototype, T::KIND, in_object, ShapeFlags::empty())?;
        self.instantiate(shape)
    }

    /// An object of kind `T` whose prototype is this realm's `prototype`.
    pub fn create<T: Concrete + Extends<JsObject>>(
        &mut self,
        prototype: &'static Template,
    ) -> Result<Local<'s, T>> {
        let prototype = self.intrinsic(prototype)?;
        self.create_with_prototype(Some(prototype))
    }

    /// OrdinaryCreateFromConstructor
    pub fn create_from_constructor<T: Concrete + Extends<JsObject>>(
        &mut self,
        new_target: Local<'_, JsObject>,
        fallback: &'static Template,
    ) -> Result<Local<'s, T>> {
        let prototype = self.prototype_from_constructor(new_target, fallback)?;
        self.create_with_prototype(Some(prototype))
    }

    /// GetPrototypeFromConstructor
    pub fn prototype_from_constructor(
        &mut self,
        constructor: Local<'_, JsObject>,
        fallback: &'static Template,
    ) -> Result<Local<'s, JsObject>> {
        if let Some(prototype) = self.get(constructor, Name::Prototype)?.cast() {
            return Ok(prototype);
        }
        let realm = self.function_realm(constructor)?;
        self.in_realm(realm, |cx| cx.intrinsic(fallback))
    }

    /// A plain object with the record's keys and these values.
    pub fn new_record(
        &mut self,
        record: &'static Record,
        values: &[Local<'_>],
    ) -> Result<Local<'s, JsObject>> {
        let shape = self.record_shape(record, |cx| cx.literal_root_shape(record.keys.len()))?;
        self.instantiate_with::<PlainObject>(shape, values).map(Handle::upcast)
    }

    /// An array of `elements` that also has the record's keys and these values. A record that is
    /// used here serves for nothing else.
    pub fn new_array_record(
        &mut self,
        record: &'static Record,
        elements: &[Local<'_>],
        values: &[Local<'_>],
    ) -> Result<Local<'s, JsArray>> {
        assert_eq!(record.keys.len(), values.len(), "a record needs a value for each key");
        let shape = self
            .record_shape(record, |cx| cx.realm_shape(RealmShape::Array(ElementsKind::Packed)))?;
        let named = self.allocate_array::<PropertyArray>(values.len())?;
        values.iter().enumerate().for_each(|(index, &value)| named.set_at(index, value));
        let array = self.allocate_js_array(shape, elements.len(), Space::Young)?;
        if let Some(store) = self.raw(array).fast_elements() {
            elements.iter().enumerate().for_each(|(index, &value)| store.set_at(index, value));
        }
        self.set_named_store(array.upcast(), named.upcast()).map(|()| array)
    }

    /// The shape that adds the record's keys to what `base` gives.
    #[inline]
    fn record_shape(
        &mut self,
        record: &'static Record,
        base: impl FnOnce(&mut Self) -> Result<Local<'s, Shape>>,
    ) -> Result<Local<'s, Shape>> {
        self.once_per_realm(record, |cx| {
            record.keys.iter().try_fold(base(cx)?, |shape, key| {
                let key = key.to_key(cx)?;
                cx.shape_with_property(shape, key, Details::DEFAULT)
            })
        })
    }

    /// An object with empty internal slots and these values for the data properties of `shape`,
    /// all of which are in the object.
    #[inline]
    pub fn instantiate_with<T: Concrete + Extends<JsObject>>(
        &mut self,
        shape: Local<'_, Shape>,
        values: &[Local<'_>],
    ) -> Result<Local<'s, T>> {
        assert!(
            shape.flags().is_empty()
                && shape.elements_kind() == ElementsKind::None
                && values.len() == shape.property_count().into()
                && values.len() <= shape.in_object_capacity().into(),
            "the values do not suit the shape"
        );
        let object = self.instantiate::<T>(shape)?;
        let raw = self.raw(object).upcast::<JsObject>();
        (shape.first_property_word().into()..)
            .zip(values)
            .for_each(|(word, &value)| raw.write(Location::InObject(word), value));
        Ok(object)
    }

    /// An empty plain object that is about to get `count` properties.
    pub fn new_object_with_capacity(&mut self, count: usize) -> Result<Local<'s, JsObject>> {
        let shape = self.literal_root_shape(count)?;
        self.instantiate(shape)
    }

    /// A plain object with the keys and values that alternate in `list` from `start` on. Of equal
    /// keys, the last gives the value.
    pub fn object_from_pairs(
        &mut self,
        list: Local<'_, List>,
        start: usize,
    ) -> Result<Local<'s, JsObject>> {
        let pairs = (start..list.len()).step_by(2);
        let root = self.literal_root_shape(pairs.len())?;
        let fits = pairs.len() <= root.in_object_capacity().into();
        // No path of transitions has an index, or the same key twice.
        let known = pairs.clone().try_fold(self.raw(root), |shape, index| {
            shape.child_with(self.raw(list).get(index).as_key()?, Details::DEFAULT)
        });
        if let Some(shape) = known.filter(|_| fits) {
            let object = self.instantiate::<JsObject>(self.root(shape))?;
            for (word, index) in (1..).zip(pairs) {
                self.raw(object).write(Location::InObject(word), self.raw(list).get(index + 1));
            }
            return Ok(object);
        }
        let object = if fits { self.instantiate(root)? } else { self.new_object()? };
        if !fits {
            self.normalize(object, pairs.len())?;
        }
        for index in pairs {
            self.scope(|cx, _| {
                cx.poll()?;
                cx.create_data_property_or_throw(
                    object,
                    list.get(cx, index),
                    list.get(cx, index + 1),
                )
            })?;
        }
        Ok(object)
    }

    pub(crate) fn literal_root_shape(&mut self, count: usize) -> Result<Local<'s, Shape>> {
        let prototype = self.intrinsic(self.isolate.library.object_prototype)?;
        let in_object = if count == 0 { DEFAULT_IN_OBJECT } else { count.min(128) as u8 };
        self.root_shape(Some(prototype), Kind::PlainObject, in_object, ShapeFlags::empty())
    }

    /// CreateIteratorResultObject
    pub fn new_iterator_result(
        &mut self,
        value: impl Is<Value>,
        done: bool,
    ) -> Result<Local<'s, JsObject>> {
        self.new_record(&ITERATOR_RESULT, &[self.value(value), self.value(done)])
    }

    /// StringCreate
    pub fn string_create(
        &mut self,
        string: Local<'_, JsString>,
        prototype: Local<'_, JsObject>,
    ) -> Result<Local<'s, JsStringWrapper>> {
        let wrapper = self.create_with_prototype::<JsStringWrapper>(Some(prototype))?;
        wrapper.set_primitive(string);
        self.define(wrapper, Name::Length, string.len(), Attributes::empty())?;
        Ok(wrapper)
    }

    pub(crate) fn new_accessor_pair(
        &mut self,
        getter: Local<'_>,
        setter: Local<'_>,
    ) -> Result<Local<'s, AccessorPair>> {
        let pair = self.allocate::<AccessorPair>()?;
        pair.set_getter(getter);
        pair.set_setter(setter);
        Ok(pair)
    }
}
