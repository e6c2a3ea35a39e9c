//! The items of JavaScript's containers, as `serde` asks for them. Each gets a scope of its own.

use caroni_runtime::{self as engine, Cx, JsObject, List, Local, Slot};
use serde::de::value::{MapAccessDeserializer, SeqDeserializer, StringDeserializer};
use serde::de::{self, DeserializeSeed, Visitor};

use super::Failure;
use super::deserializer::{Deserializer, Place, Result};
use crate::Scope;

/// The smallest map is taken to have room for this many entries, as a `BTreeMap` has.
const SMALLEST_MAP: usize = 11;

fn values_of<'s>(cx: &mut Cx<'s>, iterable: Local<'_>) -> engine::Result<Local<'s, List>> {
    let iterator = cx.get_iterator(iterable)?;
    cx.iterator_to_list(iterator)
}

pub(super) struct Elements<'a, 's> {
    scope: &'a mut Scope<'s>,
    array: Local<'a>,
    place: Place<'a>,
    indexes: std::ops::Range<usize>,
}

impl<'a, 's> Elements<'a, 's> {
    pub(super) fn of_array(
        scope: &'a mut Scope<'s>,
        array: Local<'a>,
        place: Place<'a>,
    ) -> Result<Self> {
        let length = scope.attempt(|cx| cx.length_of_array_like(array.expect()))? as usize;
        Ok(Self { place: place.enter(scope, length)?, scope, array, indexes: 0..length })
    }

    pub(super) fn of_iterable(
        scope: &'a mut Scope<'s>,
        iterable: Local<'_>,
        place: Place<'a>,
    ) -> Result<Self> {
        let array =
            scope.attempt(|cx| values_of(cx, iterable).and_then(|it| cx.array_from_list(it)))?;
        Self::of_array(scope, array.upcast(), place)
    }

    pub(super) fn visit<'de, V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let result = visitor.visit_seq(&mut self)?;
        match self.indexes.is_empty() {
            true => Ok(result),
            false => Err(de::Error::invalid_length(self.indexes.end, &"fewer elements")),
        }
    }
}

impl<'de> de::SeqAccess<'de> for Elements<'_, '_> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(index) = self.indexes.next() else { return Ok(None) };
        self.place.spend(&self.scope.cx, size_of::<T::Value>())?;
        let element = self.scope.nested(|scope| {
            let value = scope.attempt(|cx| cx.poll().and_then(|()| cx.get_v(self.array, index)))?;
            seed.deserialize(Deserializer { scope, value, place: self.place })
        });
        element.map(Some).map_err(|failure| failure.within(format_args!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.indexes.len())
    }
}

/// The contents of a buffer, read as a sequence.
pub(super) struct Bytes<'a, 's> {
    cx: &'a Cx<'s>,
    rest: SeqDeserializer<std::vec::IntoIter<u8>, Failure>,
    place: Place<'a>,
}

impl<'a, 's> Bytes<'a, 's> {
    pub(super) fn new(cx: &'a Cx<'s>, bytes: Vec<u8>, place: Place<'a>) -> Self {
        Self { cx, rest: SeqDeserializer::new(bytes.into_iter()), place }
    }

    pub(super) fn visit<'de, V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let result = visitor.visit_seq(&mut self)?;
        self.rest.end().map(|()| result)
    }
}

impl<'de> de::SeqAccess<'de> for Bytes<'_, '_> {
    type Error = Failure;

    /// The first byte of each was paid for with the copy.
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.place.spend(self.cx, size_of::<T::Value>().saturating_sub(1))?;
        self.rest.next_element_seed(seed)
    }

    fn size_hint(&self) -> Option<usize> {
        de::SeqAccess::size_hint(&self.rest)
    }
}

pub(super) struct Entries<'a, 's> {
    scope: &'a mut Scope<'s>,
    /// With an object these are its keys, and otherwise the pairs of a `Map`.
    items: Local<'s, List>,
    object: Option<Local<'a, JsObject>>,
    place: Place<'a>,
    /// The Rust type is a map, and no struct or enum.
    is_map: bool,
    next: usize,
    key: Slot<'s>,
    value: Slot<'s>,
}

impl<'a, 's> Entries<'a, 's> {
    pub(super) fn of_object(
        scope: &'a mut Scope<'s>,
        object: Local<'a>,
        place: Place<'a>,
    ) -> Result<Self> {
        let keys = scope.attempt(|cx| cx.enumerable_own_keys(object.expect()))?;
        Self::new(scope, keys, object.cast(), place)
    }

    pub(super) fn of_map(
        scope: &'a mut Scope<'s>,
        map: Local<'_>,
        place: Place<'a>,
    ) -> Result<Self> {
        let pairs = scope.attempt(|cx| values_of(cx, map))?;
        Self::new(scope, pairs, None, place)
    }

    fn new(
        scope: &'a mut Scope<'s>,
        items: Local<'s, List>,
        object: Option<Local<'a, JsObject>>,
        place: Place<'a>,
    ) -> Result<Self> {
        let place = place.enter(scope, items.len())?;
        let [key, value] = [(); 2].map(|()| scope.cx.slot(scope.cx.undefined()));
        Ok(Self { scope, items, object, place, is_map: false, next: 0, key, value })
    }

    pub(super) fn visit<'de, V: Visitor<'de>>(self, visitor: V, is_map: bool) -> Result<V::Value> {
        visitor.visit_map(Self { is_map, ..self })
    }

    /// Reads an enum from an object whose one key names the variant.
    pub(super) fn visit_variant<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.items.len() {
            1 => visitor.visit_enum(MapAccessDeserializer::new(self)),
            length => Err(de::Error::invalid_length(length, &"an object with one property")),
        }
    }

    fn pay_for<T>(&self) -> Result<()> {
        let count = if self.next == 1 && self.is_map { SMALLEST_MAP } else { 1 };
        self.place.spend(&self.scope.cx, count * size_of::<T>())
    }

    /// Moves on to the next entry. As in JSON, a property that is `undefined` does not count.
    fn advance(&mut self) -> Result<bool> {
        while self.next < self.items.len() {
            let read = |cx: &mut Cx<'_>| {
                cx.poll()?;
                let item = self.items.get(cx, self.next);
                let (key, value) = match self.object {
                    Some(object) => (item, cx.get(object, item)?),
                    None => (cx.get_v(item, 0_u32)?, cx.get_v(item, 1_u32)?),
                };
                self.key.set(key);
                self.value.set(value);
                Ok(self.object.is_none() || !value.is_undefined())
            };
            let counts = self.scope.nested(|scope| scope.attempt(read))?;
            self.next += 1;
            if counts {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Failure;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        if !self.advance()? {
            return Ok(None);
        }
        self.pay_for::<K::Value>()?;
        let key = self.scope.nested(|scope| {
            let mut key = Deserializer { value: self.key.get(&scope.cx), scope, place: self.place };
            match self.object {
                Some(_) => seed.deserialize(PropertyName(key.text()?)),
                None => seed.deserialize(key),
            }
        });
        key.map(Some)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        self.pay_for::<T::Value>()?;
        self.scope.nested(|scope| {
            let (key, value) = (self.key.get(&scope.cx), self.value.get(&scope.cx));
            seed.deserialize(Deserializer { scope, value, place: self.place })
                .map_err(|failure| failure.within(format_args!(".{key}")))
        })
    }
}

/// The key of a property. It is text, unless the Rust type of the key asks to have it parsed.
struct PropertyName(String);

macro_rules! parsed {
    ($($method:ident => $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.0.parse() {
                Ok(value) => visitor.$visit(value),
                Err(_) => visitor.visit_string(self.0),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for PropertyName {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_string(self.0)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        StringDeserializer::new(self.0).deserialize_enum(name, variants, visitor)
    }

    parsed! {
        deserialize_bool => visit_bool deserialize_f32 => visit_f32 deserialize_f64 => visit_f64
        deserialize_i8 => visit_i64 deserialize_i16 => visit_i64 deserialize_i32 => visit_i64
        deserialize_u8 => visit_u64 deserialize_u16 => visit_u64 deserialize_u32 => visit_u64
        deserialize_i64 => visit_i64 deserialize_i128 => visit_i128
        deserialize_u64 => visit_u64 deserialize_u128 => visit_u128
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}
