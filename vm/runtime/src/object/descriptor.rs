//! Attributes and descriptors of properties.

use crate::*;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Attributes: u8 {
        const WRITABLE = 1;
        const ENUMERABLE = 2;
        const CONFIGURABLE = 4;
        /// What an assignment gives.
        const DEFAULT = 7;
        /// What a built-in method has.
        const HIDDEN = 5;
    }
}

/// A property whose value is computed from its object's internal slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Derived {
    ArrayLength,
    FunctionLength,
    FunctionName,
    FunctionPrototype,
}

/// A property's attributes, how its stored value is to be read, and its slot in a fast object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Details(u32);

impl Details {
    pub(crate) const DEFAULT: Self = Self::data(Attributes::DEFAULT);

    const ATTRIBUTES: u32 = 7;
    /// The value is an `AccessorPair`.
    const ACCESSOR: u32 = 1 << 3;
    /// The value is a static recipe, to be replaced on first use. Only dictionaries have these.
    const DEFERRED: u32 = 1 << 4;
    /// There is no value, and the slot says which `Derived` this is.
    const DERIVED: u32 = 1 << 5;
    /// The value is an `ArgumentAlias`.
    const ALIASED: u32 = 1 << 6;
    pub(super) const NOT_PLAIN: u32 =
        Self::ACCESSOR | Self::DEFERRED | Self::DERIVED | Self::ALIASED;
    const SLOT_SHIFT: u32 = 8;
    pub(super) const BITS: u32 = Self::SLOT_SHIFT + u16::BITS;

    pub(crate) const fn data(attributes: Attributes) -> Self {
        Self(attributes.bits() as u32)
    }

    pub(crate) const fn accessor(attributes: Attributes) -> Self {
        Self(Self::data(attributes.difference(Attributes::WRITABLE)).0 | Self::ACCESSOR)
    }

    pub(crate) const fn derived(which: Derived, attributes: Attributes) -> Self {
        Self(Self::data(attributes).0 | Self::DERIVED | (which as u32) << Self::SLOT_SHIFT)
    }

    pub(crate) const fn aliased(attributes: Attributes) -> Self {
        Self(Self::data(attributes).0 | Self::ALIASED)
    }

    pub(crate) const fn with_deferred(self, deferred: bool) -> Self {
        Self(self.0 & !Self::DEFERRED | if deferred { Self::DEFERRED } else { 0 })
    }

    pub(crate) const fn with_attributes(self, attributes: Attributes) -> Self {
        Self(self.0 & !Self::ATTRIBUTES | attributes.bits() as u32)
    }

    pub(crate) const fn with_slot(self, slot: u16) -> Self {
        if self.0 & Self::DERIVED != 0 {
            self
        } else {
            Self(self.0 & 0xFF | (slot as u32) << Self::SLOT_SHIFT)
        }
    }

    pub(crate) const fn slot(self) -> u16 {
        (self.0 >> Self::SLOT_SHIFT) as u16
    }

    pub(crate) const fn attributes(self) -> Attributes {
        Attributes::from_bits_truncate(self.0 as u8)
    }

    pub(crate) const fn has(self, attribute: Attributes) -> bool {
        self.attributes().contains(attribute)
    }

    /// Whether the stored value is the property's value.
    pub(crate) const fn is_plain(self) -> bool {
        self.0 & Self::NOT_PLAIN == 0
    }

    pub(crate) const fn is_accessor(self) -> bool {
        self.0 & Self::ACCESSOR != 0
    }

    pub(crate) const fn is_deferred(self) -> bool {
        self.0 & Self::DEFERRED != 0
    }

    pub(crate) const fn is_aliased(self) -> bool {
        self.0 & Self::ALIASED != 0
    }

    pub(crate) const fn as_derived(self) -> Option<Derived> {
        use Derived::*;
        if self.0 & Self::DERIVED == 0 {
            return None;
        }
        Some([ArrayLength, FunctionLength, FunctionName, FunctionPrototype][self.slot() as usize])
    }

    pub(crate) const fn to_smi(self) -> i32 {
        self.0 as i32
    }

    pub(crate) const fn from_word(word: Word) -> Self {
        Self(word.0 as u32 & ((1 << Self::BITS) - 1))
    }
}

/// The specification's Property Descriptor. A getter or setter is callable or `undefined`.
#[derive(Clone, Copy, Default)]
pub struct PropertyDescriptor<'s> {
    pub value: Option<Local<'s>>,
    pub get: Option<Local<'s>>,
    pub set: Option<Local<'s>>,
    pub writable: Option<bool>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl<'s> PropertyDescriptor<'s> {
    pub fn data(value: Local<'s>, attributes: Attributes) -> Self {
        let writable = Some(attributes.contains(Attributes::WRITABLE));
        Self { value: Some(value), writable, ..Self::accessor(None, None, attributes) }
    }

    pub fn accessor(
        get: Option<Local<'s>>,
        set: Option<Local<'s>>,
        attributes: Attributes,
    ) -> Self {
        Self {
            get,
            set,
            enumerable: Some(attributes.contains(Attributes::ENUMERABLE)),
            configurable: Some(attributes.contains(Attributes::CONFIGURABLE)),
            ..Self::default()
        }
    }

    /// IsAccessorDescriptor
    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    /// IsDataDescriptor
    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// The attributes that are present and true.
    pub fn attributes(&self) -> Attributes {
        let mut attributes = Attributes::empty();
        attributes.set(Attributes::WRITABLE, self.writable == Some(true));
        attributes.set(Attributes::ENUMERABLE, self.enumerable == Some(true));
        attributes.set(Attributes::CONFIGURABLE, self.configurable == Some(true));
        attributes
    }

    /// This descriptor, with what it leaves out taken from `current` where that is of its sort.
    pub(super) fn over(&self, current: &Self) -> Self {
        let changes_sort = if current.is_accessor() { self.is_data() } else { self.is_accessor() };
        let kept = if changes_sort { &Self::default() } else { current };
        Self {
            value: self.value.or(kept.value),
            get: self.get.or(kept.get),
            set: self.set.or(kept.set),
            writable: self.writable.or(kept.writable),
            enumerable: self.enumerable.or(current.enumerable),
            configurable: self.configurable.or(current.configurable),
        }
    }
}

impl Cx<'_> {
    /// IsCompatiblePropertyDescriptor
    pub fn is_compatible_descriptor(
        &mut self,
        extensible: bool,
        descriptor: &PropertyDescriptor<'_>,
        current: Option<&PropertyDescriptor<'_>>,
    ) -> Result<bool> {
        let Some(current) = current else { return Ok(extensible) };
        if current.configurable == Some(true) {
            return Ok(true);
        }
        let mut differs = |new: Option<Local<'_>>, old: Option<Local<'_>>| match (new, old) {
            (Some(new), Some(old)) => self.same_value(new, old).map(|same| !same),
            _ => Ok(false),
        };
        let refused = descriptor.configurable == Some(true)
            || descriptor
                .enumerable
                .is_some_and(|enumerable| Some(enumerable) != current.enumerable)
            || if current.is_accessor() {
                descriptor.is_data()
                    || differs(descriptor.get, current.get)?
                    || differs(descriptor.set, current.set)?
            } else {
                descriptor.is_accessor()
                    || (current.writable == Some(false)
                        && (descriptor.writable == Some(true)
                            || differs(descriptor.value, current.value)?))
            };
        Ok(!refused)
    }
}
