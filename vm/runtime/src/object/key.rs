//! Property keys.

use std::fmt;

use crate::*;

/// An array index as a number, any other string interned, or a symbol. Equal keys are identical.
pub enum PropertyKey {}

pub type Key<'s> = Local<'s, PropertyKey>;

impl<'a, P: Place> Handle<'a, P, PropertyKey> {
    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.word().as_index()
    }

    /// The string, unless the key is a symbol or an array index.
    #[inline]
    pub fn as_string(self) -> Option<Handle<'a, P, FlatString>> {
        self.cast()
    }

    #[inline]
    pub fn as_symbol(self) -> Option<Handle<'a, P, Symbol>> {
        self.cast()
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(|symbol| symbol.is_private())
    }

    #[inline]
    pub fn is_name(self, name: Name) -> bool {
        self.word() == self.isolate.roots.names[name as usize].word()
    }

    #[inline(always)]
    pub(crate) fn hash(self) -> u32 {
        if self.word().is_number() {
            let seed = self.isolate.roots.names[0].local(self.isolate).hash();
            let folded = self.word().0 ^ self.word().0 >> 32 ^ u64::from(seed);
            return (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33) as u32;
        }
        // SAFETY: interned strings have their hash where symbols do.
        unsafe { self.cast_unchecked::<Symbol>() }.hash_field() >> 1
    }
}

impl<'h> Raw<'h> {
    /// This value as a key, if it needs no conversion.
    #[inline(always)]
    pub fn as_key(self) -> Option<Raw<'h, PropertyKey>> {
        let word = match self.kind() {
            None => Word::unsigned(self.word().as_index()?),
            Some(Kind::Symbol) => self.word(),
            Some(_) => {
                let string = self.cast::<FlatString>().filter(|string| string.is_interned())?;
                string.chars().as_array_index().map_or(self.word(), Word::unsigned)
            }
        };
        // SAFETY: each of the three forms was just checked.
        Some(unsafe { Raw::from_word(self.isolate, word) })
    }
}

impl Key<'_> {
    /// The string or symbol that a script sees.
    pub fn to_value<'s>(self, cx: &mut Cx<'s>) -> Result<Local<'s>> {
        match self.as_index() {
            Some(index) => Ok(cx.number_to_string(index.into())?.upcast()),
            None => Ok(cx.root(self.as_value())),
        }
    }
}

/// The key as an error message names it.
impl<P: Place> fmt::Display for Handle<'_, P, PropertyKey> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.as_value())
    }
}

/// What names a property. A [`Value`] is converted by ToPropertyKey, which may run a script.
pub trait ToKey {
    /// It is one of the engine's own few names, which are worth their entries in the shared cache.
    const IS_CONSTANT: bool = false;

    fn to_key<'s>(self, cx: &mut Cx<'s>) -> Result<Key<'s>>;
}

macro_rules! keys {
    ($($type:ty $(as $is_constant:ident)?: |$value:ident, $cx:ident| $key:expr;)*) => {$(
        impl ToKey for $type {
            $(const $is_constant: bool = true;)?

            #[inline]
            fn to_key<'s>(self, $cx: &mut Cx<'s>) -> Result<Key<'s>> {
                let $value = self;
                $key
            }
        }
    )*};
}

keys! {
    Key<'_>: |key, cx| Ok(cx.root(key));
    Name as IS_CONSTANT: |name, cx| Ok(cx.name_key(name));
    WellKnown as IS_CONSTANT: |symbol, cx| Ok(cx.symbol(symbol).as_key());
    Local<'_, Symbol>: |symbol, cx| Ok(cx.root(symbol).as_key());
    Local<'_, JsString>: |string, cx| cx.string_to_key(string);
    Local<'_, FlatString>: |string, cx| cx.string_to_key(string.upcast());
    Local<'_, Value>: |value, cx| cx.to_property_key(value);
    &str: |text, cx| cx.intern_str(text).and_then(|string| cx.string_to_key(string.upcast()));
    u32: |index, cx| cx.to_property_key(index);
    u64: |index, cx| cx.to_property_key(index);
    usize: |index, cx| cx.to_property_key(index);
}

impl<'s> Local<'s, Symbol> {
    pub fn as_key(self) -> Key<'s> {
        // SAFETY: a symbol is a key.
        unsafe { self.cast_unchecked() }
    }
}

impl<'s> Cx<'s> {
    #[inline(always)]
    pub fn name_key(&self, name: Name) -> Key<'s> {
        // SAFETY: names are interned, and none is an index.
        unsafe { self.name(name).cast_unchecked() }
    }

    /// The key of an array index, which must be below 2^32 - 1.
    #[inline(always)]
    pub(crate) fn index_key(&self, index: u32) -> Key<'s> {
        assert!(index != u32::MAX, "that is no array index");
        // SAFETY: an index is a key.
        unsafe { self.root_word(Word::unsigned(index)) }
    }

    /// ToPropertyKey
    #[inline]
    pub fn to_property_key(&mut self, value: impl Is<Value>) -> Result<Key<'s>> {
        let value = self.value(value);
        match self.raw(value).as_key() {
            Some(key) => Ok(self.root(key)),
            None => self.convert_to_key(value),
        }
    }

    fn convert_to_key(&mut self, value: Local<'s>) -> Result<Key<'s>> {
        let primitive = self.to_primitive(value, PreferredType::String)?;
        if let Some(symbol) = primitive.cast::<Symbol>() {
            return Ok(symbol.as_key());
        }
        let string = self.to_string(primitive)?;
        self.string_to_key(string)
    }

    fn string_to_key(&mut self, string: Local<'_, JsString>) -> Result<Key<'s>> {
        let flat = self.flatten(string)?;
        match flat.chars(self).as_array_index() {
            Some(index) => Ok(self.index_key(index)),
            // SAFETY: it is interned, and no index.
            None => Ok(unsafe { self.intern(flat)?.cast_unchecked() }),
        }
    }
}
