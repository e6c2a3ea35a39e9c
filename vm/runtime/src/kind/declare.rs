//! The macros that declare types of heap object.

/// Makes `$name` a subtype of each ancestor and of `Value`. It dereferences to the first.
macro_rules! subtype {
    ($name:ident: $($ancestor:ident)*) => {
        $crate::kind::declare::subtype!(@with $name: $($ancestor)* Value);
    };
    (@with $name:ident: $parent:ident $($ancestor:ident)*) => {
        // SAFETY: the declaration lists only true supertypes.
        unsafe impl $crate::Extends<$crate::$parent> for $name {}
        $(
            // SAFETY: as above.
            unsafe impl $crate::Extends<$crate::$ancestor> for $name {}
        )*

        impl<'a, P> std::ops::Deref for $crate::Handle<'a, P, $name> {
            type Target = $crate::Handle<'a, P, $crate::$parent>;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                // SAFETY: the two are `repr(C)` and differ only in a marker, which is a supertype.
                unsafe { &*std::ptr::from_ref(self).cast() }
            }
        }
    };
}

/// Declares types that each cover a range of kinds, by default up to the last.
macro_rules! abstract_types {
    ($($(#[$doc:meta])* $name:ident $(: $parent:ident)? = $first:ident $(through $last:ident)?;)*) => {$(
        $(#[$doc])*
        pub enum $name {}

        // SAFETY: the kinds in each range share the fields that its accessors use.
        unsafe impl $crate::Type for $name {
            #[inline(always)]
            fn includes(kind: Kind) -> bool {
                kind >= Kind::$first $(&& kind <= Kind::$last)?
            }
        }

        $crate::kind::declare::subtype!($name: $($parent)?);
    )*};
}

/// Declares kinds, each laid out as `[header][raw][private][strong][weak][tail]`.
///
/// A field `x` gets `X_OFFSET`, `x()` and `set_x()`, and a slot `clear_x()` too. On a `Local` the
/// getter of a slot takes the `Cx` in which to root its result. A fresh object has raw fields of
/// zero, and slots that read as `None` or `undefined`.
///
/// Safe code in other crates must not be able to change what unsafe code here relies on. So setters,
/// and all access to a tail, have the visibility of the declaration. A `private` slot is a strong one
/// that only this crate can read or write, as it must be if it leads to an array that anyone can write.
macro_rules! kinds {
    ($(
        $(#[$doc:meta])*
        $vis:vis struct $name:ident $(: $($ancestor:ident),+)? {
            $(raw { $($(#[$raw_doc:meta])* $raw:ident: $raw_type:ty),* $(,)? })?
            $(private { $($(#[$private_doc:meta])* $private:ident: $private_type:ty),* $(,)? })?
            $(strong { $($(#[$strong_doc:meta])* $strong:ident: $strong_type:ty),* $(,)? })?
            $(weak { $($(#[$weak_doc:meta])* $weak:ident: $weak_type:ty),* $(,)? })?
            $(tail $tail:ident)?
        }
    )*) => {$(
        $(#[$doc])*
        pub enum $name {}

        // SAFETY: the accessors below are made from the same list as the layout.
        unsafe impl $crate::Type for $name {
            #[inline(always)]
            fn includes(kind: $crate::Kind) -> bool {
                kind == $crate::Kind::$name
            }
        }

        $crate::kind::declare::subtype!($name: $($($ancestor)+)?);

        #[allow(dead_code, reason = "not every field needs every accessor")]
        const _: () = {
            #[repr(C)]
            struct Fields {
                _header: u64,
                $($($raw: $raw_type,)*)?
                _raw_end: (),
                $($($private: u64,)*)?
                $($($strong: u64,)*)?
                $($($weak: u64,)*)?
            }

            impl $crate::Concrete for $name {
                const KIND: $crate::Kind = $crate::Kind::$name;
                const DESCRIPTION: $crate::Description = {
                    let strong: &[&str] = &[$($(stringify!($private),)*)? $($(stringify!($strong),)*)?];
                    let weak: &[&str] = &[$($(stringify!($weak)),*)?];
                    let tail = [$(Some(caroni_heap::Tail::$tail),)? None][0];
                    let raw_end = std::mem::offset_of!(Fields, _raw_end);
                    let raw_bytes = $crate::kind::declare::padded(raw_end, strong.len() + weak.len(), tail) - 8;
                    $crate::Description { name: stringify!($name), raw_bytes, strong, weak, tail }
                };
            }

            $($($crate::kind::declare::raw_field!($vis $name $(#[$raw_doc])* $raw: $raw_type);)*)?
            $($($crate::kind::declare::slot!(pub(crate), pub(crate) $name $(#[$private_doc])* $private: $private_type);)*)?
            $($($crate::kind::declare::slot!(pub, $vis $name $(#[$strong_doc])* $strong: $strong_type);)*)?
            $($($crate::kind::declare::slot!(pub, $vis $name $(#[$weak_doc])* $weak: $weak_type);)*)?
            $($crate::kind::declare::tail!($vis $name $tail);)?
        };
    )*};
}

macro_rules! raw_field {
    ($vis:vis $name:ident $(#[$doc:meta])* $field:ident: $type:ty) => { pastey::paste! {
        impl $name {
            pub const [<$field:upper _OFFSET>]: usize = std::mem::offset_of!(Fields, $field);
        }

        impl<P: $crate::Place> $crate::Handle<'_, P, $name> {
            $(#[$doc])*
            #[inline(always)]
            pub fn $field(self) -> $type {
                // SAFETY: the object has this field.
                unsafe { $crate::RawField::read(self.address().plus($name::[<$field:upper _OFFSET>])) }
            }

            #[inline(always)]
            $vis fn [<set_ $field>](self, value: $type) {
                // SAFETY: the object has this field.
                unsafe { $crate::RawField::write(value, self.address().plus($name::[<$field:upper _OFFSET>])) }
            }
        }
    }};
}

macro_rules! slot {
    ($read:vis, $vis:vis $name:ident $(#[$doc:meta])* $field:ident: $type:ty) => { pastey::paste! {
        impl $name {
            pub const [<$field:upper _OFFSET>]: usize = std::mem::offset_of!(Fields, $field);
        }

        impl<'h> $crate::Raw<'h, $name> {
            $(#[$doc])*
            #[inline(always)]
            $read fn $field(self) -> <$type as $crate::Field>::Handle<'h, $crate::Word> {
                // SAFETY: the object has this slot, and only its setter fills it.
                unsafe { <$type as $crate::Field>::wrap(self.load($name::[<$field:upper _OFFSET>])) }
            }
        }

        impl $crate::Local<'_, $name> {
            $(#[$doc])*
            #[inline(always)]
            $read fn $field<'s>(self, cx: &$crate::Cx<'s>) -> <$type as $crate::Field>::Handle<'s, $crate::Root> {
                <$type as $crate::Field>::root(cx, cx.raw(self).$field())
            }
        }

        impl<P: $crate::Place> $crate::Handle<'_, P, $name> {
            #[inline(always)]
            $vis fn [<set_ $field>](self, value: impl $crate::Is<<$type as $crate::Field>::Target>) {
                // SAFETY: the object has this slot, and the value is of its type.
                unsafe { self.store($name::[<$field:upper _OFFSET>], value.word_for(self.isolate)) }
            }

            #[inline(always)]
            $vis fn [<clear_ $field>](self) {
                // SAFETY: the object has this slot, and its getter checks for the hole.
                unsafe { self.store($name::[<$field:upper _OFFSET>], $crate::Word::HOLE) }
            }
        }
    }};
}

macro_rules! tail {
    ($vis:vis $name:ident Strong) => { $crate::kind::tail::slots!($vis $name, 1); };
    ($vis:vis $name:ident Weak) => { $crate::kind::tail::slots!($vis $name, 1); };
    ($vis:vis $name:ident Ephemerons) => { $crate::kind::tail::slots!($vis $name, 2); };
    ($vis:vis $name:ident $other:ident) => { impl $crate::HasTail for $name {} };
}

/// The end of the raw fields, with the padding that what follows them needs.
pub(super) const fn padded(end: usize, slots: usize, tail: Option<caroni_heap::Tail>) -> usize {
    match (slots, tail) {
        (0, Some(caroni_heap::Tail::Bytes | caroni_heap::Tail::Halfwords)) => {
            end.next_multiple_of(4)
        }
        _ => end.next_multiple_of(8),
    }
}

pub(super) use {abstract_types, kinds, raw_field, slot, subtype, tail};
