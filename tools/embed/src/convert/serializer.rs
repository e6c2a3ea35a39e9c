//! From Rust to JavaScript. The shapes are those of `serde_json`, but for bytes and large integers.

use caroni_builtins::binary;
use caroni_runtime::{self as engine, Cx, ElementType, Is, JsArray, JsObject, Local};
use num_bigint::BigInt;
use serde::ser::{self, Serialize};

use super::{Failure, MAX_SAFE_INTEGER};
use crate::Scope;

type Result<T> = std::result::Result<T, Failure>;

pub(crate) fn serialize<'s>(
    scope: &mut Scope<'s>,
    value: &impl Serialize,
) -> crate::Result<Local<'s>> {
    value.serialize(Serializer(scope)).map_err(Failure::into_error)
}

struct Serializer<'a, 's>(&'a mut Scope<'s>);

/// An array or an object that is being filled.
struct Container<'a, 's, T> {
    scope: &'a mut Scope<'s>,
    target: Local<'s, T>,
    /// The variant of an enum whose contents it is.
    variant: Option<&'static str>,
}

/// An object, and the key whose value comes next.
struct Entries<'a, 's>(Container<'a, 's, JsObject>, engine::Slot<'s>);

impl<'a, 's> Serializer<'a, 's> {
    fn immediate(self, value: impl Is<engine::Value>) -> Result<Local<'s>> {
        Ok(self.0.cx.value(value))
    }

    fn large_integer(
        self,
        magnitude: u128,
        number: f64,
        exact: impl Into<BigInt>,
    ) -> Result<Local<'s>> {
        if magnitude <= MAX_SAFE_INTEGER.into() {
            return self.immediate(number);
        }
        Ok(self.0.attempt(|cx| cx.new_bigint(&exact.into()))?.upcast())
    }

    fn open<T>(
        self,
        variant: Option<&'static str>,
        make: impl FnOnce(&mut Cx<'s>) -> engine::Result<Local<'s, T>>,
    ) -> Result<Container<'a, 's, T>> {
        let target = self.0.attempt(|cx| cx.check_stack().and_then(|()| make(cx)))?;
        Ok(Container { scope: self.0, target, variant })
    }

    fn array(self, variant: Option<&'static str>) -> Result<Container<'a, 's, JsArray>> {
        self.open(variant, |cx| cx.new_array(&[]))
    }

    fn object(
        self,
        variant: Option<&'static str>,
        size: usize,
    ) -> Result<Container<'a, 's, JsObject>> {
        self.open(variant, |cx| cx.new_object_with_capacity(size))
    }
}

impl<'s, T> Container<'_, 's, T> {
    /// Converts `value` in a scope of its own, for `put` to store.
    fn add(
        &mut self,
        value: &(impl Serialize + ?Sized),
        put: impl FnOnce(&mut Cx<'_>, Local<'_, T>, Local<'_>) -> engine::Result<()>,
    ) -> Result<()> {
        self.scope.nested(|scope| {
            let value = value.serialize(Serializer(scope))?;
            Ok(scope.attempt(|cx| put(cx, self.target, value))?)
        })
    }

    fn finish(self) -> Result<Local<'s>> {
        let contents = self.target.as_value();
        let Some(variant) = self.variant else { return Ok(contents) };
        let tagged = Serializer(self.scope).object(None, 1)?;
        tagged
            .scope
            .attempt(|cx| cx.create_data_property_or_throw(tagged.target, variant, contents))?;
        Ok(tagged.target.upcast())
    }
}

impl Container<'_, '_, JsObject> {
    fn add_field(&mut self, key: &str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.add(value, |cx, object, value| cx.create_data_property_or_throw(object, key, value))
            .map_err(|failure| failure.within(format_args!(".{key}")))
    }
}

macro_rules! immediates {
    ($($method:ident: $type:ty as $wider:ty,)*) => {$(
        fn $method(self, value: $type) -> Result<Local<'s>> {
            self.immediate(<$wider>::from(value))
        }
    )*};
}

impl<'a, 's> ser::Serializer for Serializer<'a, 's> {
    type Ok = Local<'s>;
    type Error = Failure;
    type SerializeSeq = Container<'a, 's, JsArray>;
    type SerializeTuple = Self::SerializeSeq;
    type SerializeTupleStruct = Self::SerializeSeq;
    type SerializeTupleVariant = Self::SerializeSeq;
    type SerializeMap = Entries<'a, 's>;
    type SerializeStruct = Container<'a, 's, JsObject>;
    type SerializeStructVariant = Self::SerializeStruct;

    immediates! {
        serialize_bool: bool as bool,
        serialize_i8: i8 as i32,
        serialize_i16: i16 as i32,
        serialize_i32: i32 as i32,
        serialize_u8: u8 as u32,
        serialize_u16: u16 as u32,
        serialize_u32: u32 as u32,
        serialize_f32: f32 as f64,
        serialize_f64: f64 as f64,
    }

    fn serialize_i64(self, value: i64) -> Result<Local<'s>> {
        self.large_integer(value.unsigned_abs().into(), value as f64, value)
    }

    fn serialize_u64(self, value: u64) -> Result<Local<'s>> {
        self.large_integer(value.into(), value as f64, value)
    }

    fn serialize_i128(self, value: i128) -> Result<Local<'s>> {
        self.large_integer(value.unsigned_abs(), value as f64, value)
    }

    fn serialize_u128(self, value: u128) -> Result<Local<'s>> {
        self.large_integer(value, value as f64, value)
    }

    fn serialize_char(self, value: char) -> Result<Local<'s>> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Result<Local<'s>> {
        Ok(self.0.attempt(|cx| cx.new_string(value))?.upcast())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Local<'s>> {
        let array =
            self.0.attempt(|cx| binary::new_typed_array(cx, ElementType::Uint8, bytes.len()))?;
        array.elements(&self.0.cx).bytes().write(bytes);
        Ok(array.upcast())
    }

    fn serialize_none(self) -> Result<Local<'s>> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Local<'s>> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Local<'s>> {
        self.immediate(engine::Null)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<Local<'s>> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Local<'s>> {
        Ok(self.0.attempt(|cx| cx.intern_str(variant))?.upcast())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<Local<'s>> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result<Local<'s>> {
        let mut tagged = self.object(None, 1)?;
        tagged.add_field(variant, value)?;
        tagged.finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self::SerializeSeq> {
        self.array(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self::SerializeSeq> {
        self.array(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self::SerializeSeq> {
        self.array(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self::SerializeSeq> {
        self.array(Some(variant))
    }

    fn serialize_map(self, size: Option<usize>) -> Result<Self::SerializeMap> {
        let key = self.0.cx.slot(self.0.cx.undefined());
        Ok(Entries(self.object(None, size.unwrap_or(0))?, key))
    }

    fn serialize_struct(self, _: &str, size: usize) -> Result<Self::SerializeStruct> {
        self.object(None, size)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        size: usize,
    ) -> Result<Self::SerializeStruct> {
        self.object(Some(variant), size)
    }
}

macro_rules! sequences {
    ($($trait:ident::$method:ident)*) => {$(
        impl<'s> ser::$trait for Container<'_, 's, JsArray> {
            type Ok = Local<'s>;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.add(value, |cx, array, value| array.push(cx, value))
                    .map_err(|failure| failure.within(format_args!("[{}]", self.target.length())))
            }

            fn end(self) -> Result<Local<'s>> {
                self.finish()
            }
        }
    )*};
}

sequences! {
    SerializeSeq::serialize_element
    SerializeTuple::serialize_element
    SerializeTupleStruct::serialize_field
    SerializeTupleVariant::serialize_field
}

macro_rules! structs {
    ($($trait:ident)*) => {$(
        impl<'s> ser::$trait for Container<'_, 's, JsObject> {
            type Ok = Local<'s>;
            type Error = Failure;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<()> {
                self.add_field(key, value)
            }

            fn end(self) -> Result<Local<'s>> {
                self.finish()
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);

impl<'s> ser::SerializeMap for Entries<'_, 's> {
    type Ok = Local<'s>;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.0.scope.nested(|scope| {
            let key = key.serialize(Serializer(scope))?;
            if key.is::<JsObject>() || key.is_null() {
                return Err(Failure::new("the key of a map must be a string, number or boolean"));
            }
            self.1.set(key);
            Ok(())
        })
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let Self(object, key) = self;
        object.add(value, |cx, object, value| {
            cx.create_data_property_or_throw(object, key.get(cx), value)
        })
    }

    fn end(self) -> Result<Local<'s>> {
        self.0.finish()
    }
}
