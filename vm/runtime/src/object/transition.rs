//! The transition tree.
//!
//! A shape holds its parent strongly and its children weakly, in a small hash table. A child adds
//! one property, or is a *variant*, with another elements kind or flags. Variants are leaves: adding
//! a property to one goes back to its base, adds it there, and takes the same variant again.

use crate::*;

/// The flags that a root shape has, and that its descendants inherit.
const INHERITED: ShapeFlags = ShapeFlags::CALLABLE.union(ShapeFlags::CONSTRUCTOR);
/// The flags in which variants differ.
const VARYING: ShapeFlags = ShapeFlags::NOT_EXTENSIBLE.union(ShapeFlags::DICTIONARY);

impl<'h> Raw<'h, Shape> {
    #[inline(always)]
    fn find_child(self, hash: u32, is_wanted: impl Fn(Self) -> bool) -> Option<Self> {
        let table = self.transitions()?;
        let mask = table.slot_count() - 1;
        for probe in 0..=mask {
            let slot = table.slot((hash as usize + probe) & mask);
            if slot.is_hole() {
                break;
            } else if let Some(child) = slot.cast().filter(|&child| is_wanted(child)) {
                return Some(child);
            }
        }
        None
    }

    /// The existing child of a shape that is no variant, which adds this property.
    pub(crate) fn child_with<P: Place>(
        self,
        key: Handle<'_, P, PropertyKey>,
        details: Details,
    ) -> Option<Self> {
        let (count, details) = (self.property_count(), details.with_slot(self.stored_count()));
        self.find_child(key.hash(), |child| {
            child.property_count() > count && {
                let added = child.property(count);
                added.0 == key && added.1 == details
            }
        })
    }

    fn hash_in_parent(self) -> u32 {
        if self.has(ShapeFlags::VARIANT) {
            self.elements_kind() as u32
        } else {
            self.property(self.property_count() - 1).0.hash()
        }
    }
}

impl<'s> Cx<'s> {
    /// The shared empty shape for these traits.
    pub(crate) fn root_shape(
        &mut self,
        prototype: Option<Local<'_, JsObject>>,
        kind: Kind,
        in_object: u8,
        flags: ShapeFlags,
    ) -> Result<Local<'s, Shape>> {
        let info = match prototype {
            Some(prototype) => self.make_prototype(prototype)?,
            None => self.isolate.roots.null_prototype_info.local(self.isolate),
        };
        let roots = self
            .raw(info)
            .root_shapes()
            .into_iter()
            .flat_map(Raw::entries)
            .map(Handle::expect::<Shape>);
        let traits = |shape: Raw<'_, Shape>| {
            (shape.instance_kind(), shape.in_object_capacity(), shape.flags())
        };
        if let Some(known) = { roots }.find(|&shape| traits(shape) == (kind, in_object, flags)) {
            return Ok(self.root(known));
        }
        let shape = self.new_root_shape(prototype, kind, in_object)?;
        shape.set_flags(flags);
        info.set_root_shapes(self.weak_list_push(
            info.root_shapes(self),
            shape.upcast(),
            |_| true,
        )?);
        Ok(shape)
    }

    /// An empty shape that starts a tree of its own.
    pub(crate) fn new_root_shape(
        &mut self,
        prototype: Option<Local<'_, JsObject>>,
        kind: Kind,
        in_object: u8,
    ) -> Result<Local<'s, Shape>> {
        let shape = self.allocate_shape(kind, in_object)?;
        if let Some(prototype) = prototype {
            self.make_prototype(prototype)?;
            shape.set_prototype(prototype);
        }
        Ok(shape)
    }

    /// A child that is like `parent` in everything, and that `parent` does not know yet.
    fn new_child(&mut self, parent: Local<'_, Shape>) -> Result<Local<'s, Shape>> {
        let child = self.allocate_shape(parent.instance_kind(), parent.in_object_capacity())?;
        let parent = self.raw(parent);
        child.set_flags(parent.flags());
        child.set_property_count(parent.property_count());
        child.set_back_pointer(parent);
        parent.prototype().inspect(|&prototype| child.set_prototype(prototype));
        parent.descriptors().inspect(|&descriptors| child.set_descriptors(descriptors));
        parent.owner().inspect(|&owner| child.set_owner(owner));
        Ok(child)
    }

    fn link_child(&mut self, parent: Local<'_, Shape>, child: Local<'_, Shape>) -> Result<()> {
        let has_room =
            |table: &Local<'_, WeakList>| table.used() as usize * 4 < table.slot_count() * 3;
        let table = match parent.transitions(self).filter(has_room) {
            Some(table) => table,
            None => {
                let live = self.raw(parent).children().count();
                let table = self.allocate_array::<WeakList>((live * 2).next_power_of_two())?;
                let raw = self.raw(table);
                self.raw(parent)
                    .children()
                    .for_each(|other| raw.insert_hashed(other.hash_in_parent(), other));
                parent.set_transitions(table);
                table
            }
        };
        self.raw(table).insert_hashed(self.raw(child).hash_in_parent(), child);
        Ok(())
    }

    /// The fast shape with one more property.
    pub(crate) fn shape_with_property(
        &mut self,
        shape: Local<'_, Shape>,
        key: Key<'_>,
        details: Details,
    ) -> Result<Local<'s, Shape>> {
        let base = self.root(self.raw(shape).base());
        let details = details.with_slot(self.raw(base).stored_count());
        let child = match self.raw(base).child_with(key, details) {
            Some(known) => self.root(known),
            None => self.add_transition(base, key, details)?,
        };
        self.shape_variant(child, shape.elements_kind(), shape.flags())
    }

    /// The first child to extend a table of descriptors shares it with its ancestors.
    fn add_transition(
        &mut self,
        parent: Local<'_, Shape>,
        key: Key<'_>,
        details: Details,
    ) -> Result<Local<'s, Shape>> {
        let count = parent.property_count();
        let child = self.new_child(parent)?;
        let table = match self.raw(parent).descriptor_table().map(|table| self.root(table)) {
            Some(table) if table.used() == count.into() && !table.is_full() => table,
            Some(table) => self.copy_table(table, count.into())?,
            None => self.new_table(parent.in_object_capacity().clamp(2, 8).into())?,
        };
        table.append(key, Undefined, details);
        child.set_descriptors(table);
        child.set_property_count(count + 1);
        self.link_child(parent, child)?;
        self.trace_shape(ShapeChange::Transition, Some(parent), child);
        Ok(child)
    }

    /// The shared shape with the same properties, or none if `flags` ask for a dictionary.
    pub(crate) fn shape_variant(
        &mut self,
        shape: Local<'_, Shape>,
        elements: ElementsKind,
        flags: ShapeFlags,
    ) -> Result<Local<'s, Shape>> {
        let (flags, raw) = (flags & VARYING, self.raw(shape));
        let base = if flags.contains(ShapeFlags::DICTIONARY) { raw.root() } else { raw.base() };
        if elements == ElementsKind::None && flags.is_empty() {
            return Ok(self.root(base));
        }
        let is_wanted = |child: Raw<'_, Shape>| {
            child.has(ShapeFlags::VARIANT)
                && child.elements_kind() == elements
                && child.flags() & VARYING == flags
        };
        if let Some(known) = base.find_child(elements as u32, is_wanted) {
            return Ok(self.root(known));
        }
        let base = self.root(base);
        let variant = self.new_child(base)?;
        variant.set_elements_kind(elements);
        variant.set_flags(base.flags() | flags | ShapeFlags::VARIANT);
        self.link_child(base, variant)?;
        self.trace_shape(ShapeChange::Variant, Some(base), variant);
        Ok(variant)
    }

    /// The shape that has the properties of `shape`, in the same slots, with their details passed
    /// through `change`, and that descends from `root`.
    pub(crate) fn replay_shape(
        &mut self,
        shape: Local<'_, Shape>,
        root: Local<'s, Shape>,
        change: impl Fn(Key<'_>, Details) -> Details,
    ) -> Result<Local<'s, Shape>> {
        let mut replayed = root;
        for index in 0..shape.property_count() {
            // An object may come back to this shape with other values.
            self.raw(shape).note_changing_field(index);
            let (key, details) = self.raw(shape).property(index);
            let key = self.root(key);
            replayed = self.shape_with_property(replayed, key, change(key, details))?;
        }
        self.shape_variant(replayed, shape.elements_kind(), shape.flags())
    }

    pub(crate) fn shape_with_prototype(
        &mut self,
        shape: Local<'_, Shape>,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<Local<'s, Shape>> {
        let flags = shape.flags() & INHERITED;
        let root =
            self.root_shape(prototype, shape.instance_kind(), shape.in_object_capacity(), flags)?;
        self.replay_shape(shape, root, |_, details| details)
    }

    /// Gives an object another elements kind or extensibility.
    pub(crate) fn vary_shape(
        &mut self,
        object: Local<'_, JsObject>,
        elements: ElementsKind,
        flags: ShapeFlags,
    ) -> Result<()> {
        let shape = self.varied_shape(object, elements, flags)?;
        object.adopt_variant(shape, elements, flags);
        Ok(())
    }

    /// The fallible half of [`vary_shape`](Self::vary_shape), which changes nothing yet.
    pub(crate) fn varied_shape(
        &mut self,
        object: Local<'_, JsObject>,
        elements: ElementsKind,
        flags: ShapeFlags,
    ) -> Result<Local<'s, Shape>> {
        let shape = object.shape(self);
        if shape.has(ShapeFlags::UNIQUE) {
            Ok(shape)
        } else {
            self.shape_variant(shape, elements, shape.flags() | flags)
        }
    }
}

impl Local<'_, JsObject> {
    /// Takes the result of [`Cx::varied_shape`].
    pub(crate) fn adopt_variant(
        self,
        shape: Local<'_, Shape>,
        elements: ElementsKind,
        flags: ShapeFlags,
    ) {
        if shape.has(ShapeFlags::UNIQUE) {
            shape.set_elements_kind(elements);
            shape.set_flags(shape.flags() | flags);
        }
        self.set_shape(shape);
    }
}
