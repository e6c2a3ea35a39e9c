//! From JavaScript to Rust.

use std::cell::{Cell, OnceCell};

use caroni_runtime::{
    BigInt, Cx, ElementType, JsArrayBuffer, JsDate, JsMap, JsObject, JsPromise, JsSet, JsString,
    JsTypedArray, Local,
};
use serde::de::value::StringDeserializer;
use serde::de::{self, DeserializeOwned, Expected, Unexpected, Visitor};

use super::access::{Bytes, Elements, Entries};
use super::{Failure, MAX_SAFE_INTEGER, to_rust_string};
use crate::Scope;

pub(super) type Result<T> = std::result::Result<T, Failure>;

/// As in `serde_json`. It also ends a cycle.
const MAX_DEPTH: u32 = 128;

pub(crate) fn deserialize<T: DeserializeOwned>(
    scope: &mut Scope<'_>,
    value: Local<'_>,
) -> crate::Result<T> {
    let place = Place { budget: &Budget::default(), depth: 0 };
    T::deserialize(Deserializer { scope, value, place }).map_err(Failure::into_error)
}

/// Bounds the copy by the heap's limit. A sparse array, or one that holds the same value many
/// times, can be far larger than the memory that it takes.
#[derive(Default)]
struct Budget {
    spent: Cell<usize>,
    limit: OnceCell<usize>,
}

/// How far a conversion has come.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    budget: &'a Budget,
    depth: u32,
}

impl Place<'_> {
    pub(super) fn spend(self, cx: &Cx<'_>, bytes: usize) -> Result<()> {
        let Budget { spent, limit } = self.budget;
        spent.update(|spent| spent.saturating_add(bytes));
        if spent.get() > *limit.get_or_init(|| cx.heap().statistics().limit) {
            return Err(Failure::new("a copy of the value would exceed the heap's limit"));
        }
        Ok(())
    }

    /// The place of the items of a container that has `count` of them. Each costs a byte here, so that
    /// a vast one is refused at once, and the size of its Rust type when it is read.
    pub(super) fn enter(self, scope: &mut Scope<'_>, count: usize) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            let message = format_args!("the value is cyclic, or more than {MAX_DEPTH} levels deep");
            return Err(Failure::new(message));
        }
        scope.attempt(|cx| cx.check_stack())?;
        self.spend(&scope.cx, count)?;
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

pub(super) struct Deserializer<'a, 's> {
    pub(super) scope: &'a mut Scope<'s>,
    pub(super) value: Local<'a>,
    pub(super) place: Place<'a>,
}

impl Deserializer<'_, '_> {
    fn mismatch(&self, expected: &dyn Expected) -> Failure {
        let found = match self.value {
            promise if promise.is::<JsPromise>() => "promise".into(),
            null if null.is_null() => "null".into(),
            other => other.with_type(),
        };
        de::Error::invalid_type(Unexpected::Other(&found), expected)
    }

    /// As `deserialize_any`, with an error that calls `null` and `undefined` by their names.
    fn deserialize_present<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.is_nullish() {
            true => Err(self.mismatch(&visitor)),
            false => de::Deserializer::deserialize_any(self, visitor),
        }
    }

    pub(super) fn text(&mut self) -> Result<String> {
        let text = self.scope.attempt(|cx| to_rust_string(cx, self.value))?;
        self.place.spend(&self.scope.cx, text.len()).map(|()| text)
    }

    /// The contents of an `ArrayBuffer` or a `Uint8Array`.
    fn bytes(&self) -> Result<Option<Vec<u8>>> {
        let (cx, value) = (&self.scope.cx, self.scope.cx.raw(self.value));
        let array =
            value.cast::<JsTypedArray>().filter(|it| it.element_type() == ElementType::Uint8);
        let of_buffer = || Some(value.cast::<JsArrayBuffer>()?.bytes());
        let Some(bytes) = array.map(|array| array.elements().bytes()).or_else(of_buffer) else {
            return Ok(None);
        };
        self.place.spend(cx, bytes.len())?;
        let mut copy = vec![0; bytes.len()];
        bytes.read(&mut copy);
        Ok(Some(copy))
    }

    fn visit_object<'de, V: Visitor<'de>>(
        self,
        object: Local<'_, JsObject>,
        visitor: V,
        is_struct: bool,
    ) -> Result<V::Value> {
        if let Some(bytes) = self.bytes()? {
            return Bytes::new(&self.scope.cx, bytes, self.place).visit(visitor);
        }
        if object.is_callable() || object.is::<JsPromise>() {
            return Err(self.mismatch(&visitor));
        }
        let Self { scope, value, place } = self;
        if object.is::<JsDate>() {
            let value = scope.attempt(|cx| cx.invoke(value, "toJSON", &[]))?;
            let place = place.enter(scope, 1)?;
            de::Deserializer::deserialize_any(Deserializer { scope, value, place }, visitor)
        } else if object.is::<JsSet>() {
            Elements::of_iterable(scope, value, place)?.visit(visitor)
        } else if object.is::<JsMap>() {
            Entries::of_map(scope, value, place)?.visit(visitor, !is_struct)
        } else if object.is::<JsTypedArray>() || scope.attempt(|cx| cx.is_array(value))? {
            Elements::of_array(scope, value, place)?.visit(visitor)
        } else {
            Entries::of_object(scope, value, place)?.visit(visitor, !is_struct)
        }
    }
}

fn visit_number<'de, V: Visitor<'de>>(number: f64, visitor: V) -> Result<V::Value> {
    match number {
        _ if number.fract() != 0.0 || number.abs() > MAX_SAFE_INTEGER as f64 => {
            visitor.visit_f64(number)
        }
        ..0.0 => visitor.visit_i64(number as i64),
        _ => visitor.visit_u64(number as u64),
    }
}

fn visit_bigint<'de, V: Visitor<'de>>(integer: Local<'_, BigInt>, visitor: V) -> Result<V::Value> {
    match (integer.bits() <= 128).then(|| integer.to_big()).as_ref() {
        Some(exact) if let Ok(value) = exact.try_into() => visitor.visit_u64(value),
        Some(exact) if let Ok(value) = exact.try_into() => visitor.visit_i64(value),
        Some(exact) if let Ok(value) = exact.try_into() => visitor.visit_u128(value),
        Some(exact) if let Ok(value) = exact.try_into() => visitor.visit_i128(value),
        _ => Err(Failure::new("the BigInt does not fit in 128 bits")),
    }
}

macro_rules! forward_to_present {
    ($($method:ident($($hint:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $hint,)* visitor: V) -> Result<V::Value> {
            self.deserialize_present(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Deserializer<'_, '_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        match self.value {
            value if let Some(number) = value.as_number() => visit_number(number, visitor),
            value if let Some(boolean) = value.as_boolean() => visitor.visit_bool(boolean),
            value if value.is::<JsString>() => visitor.visit_string(self.text()?),
            value if let Some(object) = value.cast() => self.visit_object(object, visitor, false),
            value if let Some(integer) = value.cast() => visit_bigint(integer, visitor),
            value if value.is_nullish() => visitor.visit_unit(),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    /// Keeps the sign of zero, which an integer would lose.
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.as_number() {
            Some(number) => visitor.visit_f64(number),
            None => self.deserialize_present(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.bytes()? {
            Some(bytes) => visitor.visit_byte_buf(bytes),
            None => self.deserialize_present(visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.value.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.value.cast() {
            Some(object) => self.visit_object(object, visitor, true),
            None => self.deserialize_present(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.value.is::<JsString>() {
            return visitor.visit_enum(StringDeserializer::new(self.text()?));
        }
        if !self.value.is::<JsObject>() {
            return Err(self.mismatch(&visitor));
        }
        Entries::of_object(self.scope, self.value, self.place)?.visit_variant(visitor)
    }

    forward_to_present! {
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_seq() deserialize_map() deserialize_identifier() deserialize_tuple(usize)
        deserialize_tuple_struct(&str, usize)
    }
}
