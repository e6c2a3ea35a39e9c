//! Type conversion.

use crate::*;

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PreferredType {
    Default,
    Number,
    String,
}

impl<P: Place> Handle<'_, P, Value> {
    /// ToBoolean
    #[inline]
    pub fn to_boolean(self) -> bool {
        match self.kind() {
            None => {
                self.word() == Word::TRUE
                    || self.as_number().is_some_and(|number| number.abs() > 0.0)
            }
            Some(Kind::BigInt) => self.expect::<BigInt>().tail_len() > 0,
            Some(_) => self.cast::<JsString>().is_none_or(|string| !string.is_empty()),
        }
    }

    /// The result of `typeof`.
    #[inline]
    pub fn type_name(self) -> Name {
        match self.kind() {
            None if self.is_number() => Name::Number,
            None if self.is_null() => Name::Object,
            None if self.as_boolean().is_some() => Name::Boolean,
            None => Name::Undefined,
            Some(Kind::Symbol) => Name::Symbol,
            Some(Kind::BigInt) => Name::BigInt,
            Some(kind) if JsString::includes(kind) => Name::String,
            Some(_) if self.is_callable() => Name::Function,
            Some(_) => Name::Object,
        }
    }
}

impl<'s> Cx<'s> {
    /// ToPrimitive
    #[inline]
    pub fn to_primitive(
        &mut self,
        value: impl Is<Value>,
        preferred: PreferredType,
    ) -> Result<Local<'s>> {
        let value = self.value(value);
        value.cast().map_or(Ok(value), |object| self.object_to_primitive(object, preferred))
    }

    fn object_to_primitive(
        &mut self,
        object: Local<'_, JsObject>,
        preferred: PreferredType,
    ) -> Result<Local<'s>> {
        let Some(method) = self.get_method(object, WellKnown::ToPrimitive)? else {
            return self.ordinary_to_primitive(object, preferred);
        };
        let hint = [Name::Default, Name::Number, Name::String][preferred as usize];
        match self.call(method, object, &[self.name(hint).upcast()])? {
            result if result.is::<JsObject>() => {
                Err(self.type_error("Cannot convert object to primitive value"))
            }
            result => Ok(result),
        }
    }

    /// OrdinaryToPrimitive
    pub fn ordinary_to_primitive(
        &mut self,
        object: Local<'_, JsObject>,
        preferred: PreferredType,
    ) -> Result<Local<'s>> {
        let names = if preferred == PreferredType::String {
            [Name::ToString, Name::ValueOf]
        } else {
            [Name::ValueOf, Name::ToString]
        };
        for name in names {
            let method = self.get(object, name)?;
            if method.is_callable() {
                let result = self.call(method, object, &[])?;
                if !result.is::<JsObject>() {
                    return Ok(result);
                }
            }
        }
        Err(self.type_error("Cannot convert object to primitive value"))
    }

    /// ToNumeric
    pub fn to_numeric(&mut self, value: Local<'_>) -> Result<Local<'s>> {
        let primitive = self.to_primitive(value, PreferredType::Number)?;
        if primitive.is_number() || primitive.is::<BigInt>() {
            return Ok(primitive);
        }
        self.to_number(primitive).map(|number| self.value(number))
    }

    /// ToNumber
    #[inline]
    pub fn to_number(&mut self, value: Local<'_>) -> Result<f64> {
        value.as_number().map_or_else(|| self.convert_to_number(value), Ok)
    }

    fn convert_to_number(&mut self, value: Local<'_>) -> Result<f64> {
        let value = self.to_primitive(value, PreferredType::Number)?;
        match value.kind() {
            None if value.is_undefined() => Ok(f64::NAN),
            None => Ok(value.as_number().unwrap_or(u8::from(value.to_boolean()).into())),
            Some(Kind::Symbol) => Err(self.type_error("Cannot convert a Symbol value to a number")),
            Some(Kind::BigInt) => Err(self.type_error("Cannot convert a BigInt value to a number")),
            Some(_) => {
                self.flatten(value.expect::<JsString>()).map(|flat| parse_number(flat.chars(self)))
            }
        }
    }

    /// ToIntegerOrInfinity
    #[inline]
    pub fn to_integer_or_infinity(&mut self, value: Local<'_>) -> Result<f64> {
        if let Some(integer) = value.as_smi() {
            return Ok(integer.into());
        }
        self.to_number(value).map(|number| if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
    }

    /// ToInt32
    #[inline]
    pub fn to_int32(&mut self, value: Local<'_>) -> Result<i32> {
        value.as_smi().map_or_else(|| self.to_number(value).map(to_int32), Ok)
    }

    /// ToUint32
    #[inline]
    pub fn to_uint32(&mut self, value: Local<'_>) -> Result<u32> {
        self.to_int32(value).map(i32::cast_unsigned)
    }

    /// ToLength
    #[inline]
    pub fn to_length(&mut self, value: Local<'_>) -> Result<u64> {
        self.to_integer_or_infinity(value).map(|length| length.min(MAX_SAFE_INTEGER) as u64)
    }

    /// ToIndex, with the message of its `RangeError`.
    pub fn to_index(&mut self, value: Local<'_>, message: &str) -> Result<u64> {
        match self.to_integer_or_infinity(value)? {
            index @ 0.0..=MAX_SAFE_INTEGER => Ok(index as u64),
            _ => Err(self.range_error(message)),
        }
    }

    /// An index that counts from the end if negative, clamped to `0..=length`; `default` for
    /// `undefined`.
    #[inline]
    pub fn to_relative_index(
        &mut self,
        value: Local<'_>,
        length: u64,
        default: u64,
    ) -> Result<u64> {
        if value.is_undefined() {
            return Ok(default);
        }
        let relative = self.to_integer_or_infinity(value)?;
        Ok(if relative < 0.0 {
            (length as f64 + relative) as u64
        } else {
            length.min(relative as u64)
        })
    }

    /// ToString
    #[inline]
    pub fn to_string(&mut self, value: impl Is<Value>) -> Result<Local<'s, JsString>> {
        let value = self.value(value);
        value.cast().map_or_else(|| self.convert_to_string(value), Ok)
    }

    /// ToString, flattened.
    #[inline]
    pub fn to_flat_string(&mut self, value: impl Is<Value>) -> Result<Local<'s, FlatString>> {
        let string = self.to_string(value)?;
        self.flatten(string)
    }

    fn convert_to_string(&mut self, value: Local<'_>) -> Result<Local<'s, JsString>> {
        let value = self.to_primitive(value, PreferredType::String)?;
        let flat = match (value.kind(), value.word()) {
            (Some(Kind::Symbol), _) => {
                return Err(self.type_error("Cannot convert a Symbol value to a string"));
            }
            (Some(Kind::BigInt), _) => self.bigint_to_string(value.expect(), 10)?,
            (Some(_), _) => return Ok(value.expect()),
            (_, Word::NULL) => self.name(Name::Null),
            (_, Word::TRUE) => self.name(Name::True),
            (_, Word::FALSE) => self.name(Name::False),
            (_, word) => word
                .as_number()
                .map_or(Ok(self.name(Name::Undefined)), |number| self.number_to_string(number))?,
        };
        Ok(flat.upcast())
    }

    /// ToObject
    #[inline]
    pub fn to_object(&mut self, value: impl Is<Value>) -> Result<Local<'s, JsObject>> {
        let value = self.value(value);
        value.cast().map_or_else(|| self.wrap_primitive(value), Ok)
    }

    fn wrap_primitive(&mut self, value: Local<'_>) -> Result<Local<'s, JsObject>> {
        let Some(prototype) = self.lookup_start(value)? else {
            return Err(self.type_error("Cannot convert undefined or null to object"));
        };
        if let Some(string) = value.cast() {
            return self.string_create(string, prototype).map(Handle::upcast);
        }
        let wrapper = self.create_with_prototype::<JsWrapper>(Some(prototype))?;
        wrapper.set_primitive(value);
        Ok(wrapper.upcast())
    }

    /// Throws "… is not a function" unless it is one.
    #[inline]
    pub fn require_callable<'a>(&mut self, value: Local<'a>) -> Result<Local<'a, JsObject>> {
        if value.is_callable() {
            Ok(value.expect())
        } else {
            Err(self.type_error(format_args!("{} is not a function", value.with_type())))
        }
    }
}
