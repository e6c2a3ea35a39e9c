//! Objects that serve as prototypes, and the validity cells that guard what is cached about them.

use crate::*;

impl<'h> Raw<'h, JsObject> {
    fn prototype_info(self) -> Option<Raw<'h, PrototypeInfo>> {
        self.shape().prototype_info()
    }

    /// Invalidates whatever relies on which properties this object has, or where it keeps them.
    pub(crate) fn invalidate(self) {
        let Some(info) = self.prototype_info() else { return };
        self.isolate.recheck(self.shape().id());
        let mut pending = Vec::from_iter(info.validity());
        info.clear_validity();
        while let Some(cell) = pending.pop() {
            cell.set_is_invalid(true);
            pending.extend(
                cell.dependents()
                    .into_iter()
                    .flat_map(Raw::entries)
                    .map(Handle::expect::<ValidityCell>),
            );
            cell.clear_dependents();
        }
    }

    fn valid_cell(self) -> Option<Raw<'h, ValidityCell>> {
        self.prototype_info()?.validity().filter(|cell| !cell.is_invalid())
    }

    /// Whether an array index can be found in this object, or be trapped by it.
    fn may_have_elements(self) -> bool {
        match self.cast::<JsStringWrapper>() {
            Some(wrapper) if !wrapper.primitive().is_empty() => true,
            None if self.is_exotic() => true,
            _ => {
                self.elements_kind() == ElementsKind::Dictionary
                    || self.fast_elements().is_some_and(|store| store.slot_count() > 0)
            }
        }
    }
}

impl<'s> Cx<'s> {
    /// Gives an object a unique shape, unless it has one.
    pub(crate) fn make_prototype(
        &mut self,
        object: Local<'_, JsObject>,
    ) -> Result<Local<'s, PrototypeInfo>> {
        self.make_prototype_with_room(object, 2)
    }

    pub(crate) fn make_prototype_with_room(
        &mut self,
        object: Local<'_, JsObject>,
        more: usize,
    ) -> Result<Local<'s, PrototypeInfo>> {
        if let Some(info) = self.raw(object).prototype_info() {
            return Ok(self.root(info));
        }
        let info = self.make_unique(object, more)?;
        if self.raw(object).may_have_elements() {
            self.isolate.note_prototype_with_elements();
        }
        Ok(info)
    }

    /// Gives an object a unique shape, and room for `more` properties.
    fn make_unique(
        &mut self,
        object: Local<'_, JsObject>,
        more: usize,
    ) -> Result<Local<'s, PrototypeInfo>> {
        let shared = object.shape(self);
        let info = self.allocate::<PrototypeInfo>()?;
        let unique = self.allocate_shape(shared.instance_kind(), shared.in_object_capacity())?;
        let kept = shared.flags() - ShapeFlags::VARIANT - ShapeFlags::OBSOLETE;
        unique.set_flags(kept | ShapeFlags::UNIQUE | ShapeFlags::DICTIONARY);
        unique.set_elements_kind(shared.elements_kind());
        unique.set_owner(info);
        info.set_object(object);
        self.raw(shared).prototype().inspect(|&prototype| unique.set_prototype(prototype));
        self.raw(shared)
            .constructor_info()
            .inspect(|&constructor| info.set_constructor(constructor));
        if shared.has(ShapeFlags::DICTIONARY) {
            object.set_shape(unique);
        } else {
            self.convert_to_dictionary(object, unique, more)?;
        }
        Ok(info)
    }

    /// A cell that stays valid while neither this object, whose shape is unique, nor any of its
    /// prototypes gains, loses, moves or reconfigures a property, or changes its prototype.
    pub(crate) fn validity_cell(
        &mut self,
        object: Local<'_, JsObject>,
    ) -> Result<Local<'s, ValidityCell>> {
        if let Some(cell) = self.raw(object).valid_cell() {
            return Ok(self.root(cell));
        }
        // A valid cell depends on a valid cell of its prototype, so cells are made from the top down.
        let (unguarded, mut link) = (self.new_list()?, Some(self.root(object)));
        while let Some(holder) = link.filter(|&holder| self.raw(holder).valid_cell().is_none()) {
            unguarded.push(self, holder)?;
            link = self.raw(holder).direct_prototype().map(|prototype| self.root(prototype));
        }
        while let Some(holder) = unguarded.pop(self) {
            self.scope(|cx, _| cx.guard_prototype(holder.expect()))?;
        }
        Ok(self.root(self.raw(object).valid_cell().expect("it was just made")))
    }

    /// Gives an object a new cell. Its prototype, if any, has a valid one.
    fn guard_prototype(&mut self, object: Local<'_, JsObject>) -> Result<()> {
        let (info, cell) = (self.make_prototype(object)?, self.allocate::<ValidityCell>()?);
        if let Some(parent) = self.raw(object).direct_prototype().and_then(Raw::valid_cell) {
            let parent = self.root(parent);
            let is_valid = |cell: Raw<'_>| !cell.expect::<ValidityCell>().is_invalid();
            parent.set_dependents(self.weak_list_push(
                parent.dependents(self),
                cell.upcast(),
                is_valid,
            )?);
        }
        info.set_validity(cell);
        Ok(())
    }

    /// Changes the prototype without the specification's checks.
    pub(crate) fn change_prototype(
        &mut self,
        object: Local<'_, JsObject>,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<()> {
        let shape = object.shape(self);
        if !shape.has(ShapeFlags::UNIQUE) {
            object.set_shape(self.shape_with_prototype(shape, prototype)?);
            return Ok(());
        }
        match prototype {
            Some(prototype) => {
                self.make_prototype(prototype)?;
                shape.set_prototype(prototype);
            }
            None => shape.clear_prototype(),
        }
        self.raw(object).invalidate();
        Ok(())
    }
}
