//! The front end's output as bytes, and back. Reading survives any input.

use std::ops::Range;

use caroni_syntax::{StackLimit, varint};

use crate::{
    Constant, FunctionBody, FunctionCode, FunctionKind, FunctionTemplate, Handler, ImportEntry,
    IndirectExport, LocalExport, ModuleDescription, ModuleRequest, Unit,
};

pub(super) struct Input<'a> {
    bytes: &'a [u8],
    stack_limit: StackLimit,
}

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a [u8], stack_limit: StackLimit) -> Self {
        Self { bytes, stack_limit }
    }

    pub(super) fn rest(self) -> &'a [u8] {
        self.bytes
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.bytes.split_off(..count)
    }

    /// The length of a sequence whose items take a byte or more each.
    fn length(&mut self) -> Option<usize> {
        u32::read(self).map(|length| length as usize).filter(|&length| length <= self.bytes.len())
    }
}

pub(super) trait Codec: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(input: &mut Input<'_>) -> Option<Self>;

    fn write_all(items: &[Self], out: &mut Vec<u8>) {
        items.iter().for_each(|item| item.write(out));
    }

    /// Every recursion of the format passes through here.
    fn read_many(count: usize, input: &mut Input<'_>) -> Option<Vec<Self>> {
        const MAX_RESERVED: usize = 1024;
        if input.stack_limit.is_reached() {
            return None;
        }
        let mut items = Vec::with_capacity(count.min(MAX_RESERVED));
        for _ in 0..count {
            items.push(Self::read(input)?);
        }
        Some(items)
    }
}

impl Codec for u8 {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        input.bytes.split_off_first().copied()
    }
    fn write_all(items: &[Self], out: &mut Vec<u8>) {
        out.extend_from_slice(items);
    }
    fn read_many(count: usize, input: &mut Input<'_>) -> Option<Vec<Self>> {
        input.take(count).map(Vec::from)
    }
}

impl Codec for u16 {
    fn write(&self, out: &mut Vec<u8>) {
        u32::from(*self).write(out);
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        u32::read(input)?.try_into().ok()
    }
    fn read_many(count: usize, input: &mut Input<'_>) -> Option<Vec<Self>> {
        if input.bytes.get(..count)?.is_ascii() {
            return Some(input.take(count)?.iter().map(|&byte| byte.into()).collect());
        }
        (0..count).map(|_| Self::read(input)).collect()
    }
}

impl Codec for u32 {
    fn write(&self, out: &mut Vec<u8>) {
        varint::write(out, *self);
    }
    #[inline]
    fn read(input: &mut Input<'_>) -> Option<Self> {
        (!input.bytes.is_empty()).then(|| varint::read(&mut input.bytes))
    }
}

impl Codec for bool {
    fn write(&self, out: &mut Vec<u8>) {
        out.push((*self).into());
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        u8::read(input).map(|byte| byte != 0)
    }
}

impl Codec for f64 {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.to_le_bytes());
    }
    /// Any other NaN could pass for a boxed pointer.
    fn read(input: &mut Input<'_>) -> Option<Self> {
        let number = Self::from_le_bytes(input.take(8)?.try_into().ok()?);
        Some(if number.is_nan() { Self::NAN } else { number })
    }
}

impl Codec for FunctionKind {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(*self as u8);
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        Self::ALL.get(usize::from(u8::read(input)?)).copied()
    }
}

fn write_slice<T: Codec>(items: &[T], out: &mut Vec<u8>) {
    (items.len() as u32).write(out);
    T::write_all(items, out);
}

impl<T: Codec> Codec for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        write_slice(self, out);
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        T::read_many(input.length()?, input)
    }
}

impl<T: Codec> Codec for Box<[T]> {
    fn write(&self, out: &mut Vec<u8>) {
        write_slice(self, out);
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        Vec::read(input).map(Self::from)
    }
}

impl Codec for Box<str> {
    fn write(&self, out: &mut Vec<u8>) {
        write_slice(self.as_bytes(), out);
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        String::from_utf8(Vec::read(input)?).ok().map(Self::from)
    }
}

impl<T: Codec> Codec for Box<T> {
    fn write(&self, out: &mut Vec<u8>) {
        T::write(self, out);
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        T::read(input).map(Self::new)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        self.iter().for_each(|value| value.write(out));
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        if bool::read(input)? { T::read(input).map(Some) } else { Some(None) }
    }
}

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }
    fn read(input: &mut Input<'_>) -> Option<Self> {
        Some((A::read(input)?, B::read(input)?))
    }
}

/// Encodes structs as their fields in order. The compiler sees that none is left out.
macro_rules! structs {
    ($($name:ty { $($field:ident),* })*) => {$(
        impl Codec for $name {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }
            fn read(input: &mut Input<'_>) -> Option<Self> {
                Some(Self { $($field: Codec::read(input)?),* })
            }
        }
    )*};
}

/// Encodes enums as a tag and the variant's fields.
macro_rules! enums {
    ($($name:ty { $($tag:literal => $variant:ident { $($field:tt: $value:ident),* },)* })*) => {$(
        impl Codec for $name {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant { $($field: $value),* } => {
                        out.push($tag);
                        $($value.write(out);)*
                    }
                )*}
            }
            fn read(input: &mut Input<'_>) -> Option<Self> {
                match u8::read(input)? {
                    $($tag => {
                        $(let $value = Codec::read(input)?;)*
                        Some(Self::$variant { $($field: $value),* })
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

structs! {
    Range<u32> { start, end }
    Unit { template, module }
    FunctionTemplate { name, inferred_name, kind, strict, length, source, expected_properties, body }
    FunctionCode { bytecode, constants, handlers, positions, parameter_count, register_count, cache_count }
    Handler { start, end, target }
    ModuleDescription {
        requests, imports, local_exports, indirect_exports, star_exports, cell_count, has_top_level_await
    }
    ModuleRequest { specifier, attributes, position }
    ImportEntry { request, import_name, cell, position }
    LocalExport { export_name, cell }
    IndirectExport { export_name, request, import_name, position }
}

enums! {
    FunctionBody {
        0 => Compiled { 0: code },
        1 => Lazy { 0: data },
    }
    Constant {
        0 => Number { 0: number },
        1 => String { 0: text },
        2 => BigInt { digits: digits, radix: radix },
        3 => Function { 0: template },
        4 => Scope { 0: description },
        5 => Keys { names: names, more: more },
        6 => Elements { 0: elements },
        7 => Template { cooked: cooked, raw: raw },
        8 => Registers { 0: numbers },
    }
}
