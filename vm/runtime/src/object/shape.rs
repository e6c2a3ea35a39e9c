//! Reading a shape.
//!
//! A *fast* shape lists its instances' named properties. A *dictionary* shape leaves them to a table
//! in each instance. Prototypes and the global object are dictionaries with a *unique* shape, which
//! is changed in place: whatever is cached about them is guarded by a validity cell.

use caroni_heap::Layout;

use crate::*;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct ShapeFlags: u8 {
        const CALLABLE = 1;
        const CONSTRUCTOR = 1 << 1;
        const NOT_EXTENSIBLE = 1 << 2;
        const DICTIONARY = 1 << 3;
        const UNIQUE = 1 << 4;
        /// It has its back pointer's properties, and differs in elements kind or flags.
        const VARIANT = 1 << 5;
        /// Its constructor now makes objects of a better size, so caches drop it first.
        const OBSOLETE = 1 << 6;
        const IMMUTABLE_PROTOTYPE = 1 << 7;
    }
}

impl<P: Place> Handle<'_, P, Shape> {
    #[inline(always)]
    pub fn id(self) -> u32 {
        self.isolate.heap.compress(self.address())
    }

    #[inline(always)]
    pub fn layout(self) -> Layout {
        Layout::from_bits(self.layout_bits())
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub fn has(self, flags: ShapeFlags) -> bool {
        self.flags().intersects(flags)
    }

    /// Where an instance keeps the property with these details.
    #[inline(always)]
    pub(crate) fn location(self, details: Details) -> Location {
        match (details.as_derived(), details.slot().checked_sub(self.in_object_capacity().into())) {
            (Some(which), _) => Location::Derived(which),
            (None, None) => Location::InObject(
                u32::from(self.first_property_word()) + u32::from(details.slot()),
            ),
            (None, Some(index)) => Location::OutOfLine(index.into()),
        }
    }
}

impl<'h> Raw<'h, Shape> {
    #[inline(always)]
    pub(crate) fn descriptor_table(self) -> Option<Raw<'h, PropertyTable>> {
        // SAFETY: a shape with properties is that of an object, and its descriptors are a table.
        self.descriptors()
            .filter(|_| self.property_count() > 0)
            .map(|table| unsafe { table.cast_unchecked() })
    }

    #[inline]
    pub(crate) fn find<P: Place>(self, key: Handle<'_, P, PropertyKey>) -> Option<Details> {
        let table = self.descriptor_table()?;
        let entry = table.find(key).filter(|&entry| entry < self.property_count().into())?;
        Some(table.details(entry))
    }

    pub(crate) fn property(self, index: u16) -> (Raw<'h, PropertyKey>, Details) {
        let table = self.descriptor_table().expect("the shape has that many properties");
        (
            table.key(index.into()).expect("descriptors are never deleted"),
            table.details(index.into()),
        )
    }

    /// How many of its properties have a slot in the instance.
    pub(crate) fn stored_count(self) -> u16 {
        let latest_first = (0..self.property_count()).rev().map(|index| self.property(index).1);
        latest_first
            .filter(|it| it.as_derived().is_none())
            .map(|it| it.slot() + 1)
            .next()
            .unwrap_or(0)
    }

    /// The properties of a fast shape, in order of addition.
    pub(crate) fn properties(
        self,
    ) -> impl Iterator<Item = (Raw<'h, PropertyKey>, Details)> + Clone {
        (0..self.property_count()).map(move |index| self.property(index))
    }

    /// The shape that this is a variant of, or itself.
    pub(crate) fn base(self) -> Self {
        self.back_pointer().filter(|_| self.has(ShapeFlags::VARIANT)).unwrap_or(self)
    }

    /// The empty shape from which this one descends.
    pub(crate) fn root(self) -> Self {
        std::iter::successors(Some(self), |shape| shape.back_pointer()).last().unwrap_or(self)
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.transitions().into_iter().flat_map(Raw::entries).map(Handle::expect)
    }

    pub(crate) fn prototype_info(self) -> Option<Raw<'h, PrototypeInfo>> {
        self.owner()?.cast()
    }

    /// The function that constructed the instances, where a script's function did.
    pub fn constructor_info(self) -> Option<Raw<'h, FunctionInfo>> {
        self.prototype_info().map_or_else(|| self.owner()?.cast(), |info| info.constructor())
    }
}
