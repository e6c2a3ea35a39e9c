//! `arguments` objects.

use crate::*;

impl<'s> Cx<'s> {
    /// The shape that [`new_arguments`](Self::new_arguments) fills, in this order.
    pub(crate) fn make_arguments_shape(&mut self, sloppy: bool) -> Result<Local<'s, Shape>> {
        let prototype = self.intrinsic(self.isolate.library.object_prototype)?;
        let hidden = Details::data(Attributes::HIDDEN);
        let callee = if sloppy { hidden } else { Details::accessor(Attributes::empty()) };
        let mut shape =
            self.root_shape(Some(prototype), Kind::JsArguments, 3, ShapeFlags::empty())?;
        shape = self.shape_with_property(shape, self.name_key(Name::Length), hidden)?;
        shape = self.shape_with_property(shape, self.name_key(Name::Callee), callee)?;
        shape =
            self.shape_with_property(shape, self.symbol(WellKnown::Iterator).as_key(), hidden)?;
        self.shape_variant(shape, ElementsKind::Holey, ShapeFlags::empty())
    }

    /// CreateUnmappedArgumentsObject, with a data property `callee` if `sloppy`.
    pub(crate) fn new_arguments(
        &mut self,
        function: Local<'_>,
        args: impl Arguments,
        sloppy: bool,
    ) -> Result<Local<'s, JsArguments>> {
        let callee =
            if sloppy { function } else { self.realm_value(RealmValue::ThrowingAccessor)? };
        let iterator = self.realm_value(RealmValue::ArrayValues)?;
        let shape = self.realm_shape(RealmShape::Arguments { sloppy })?;
        let object = self.instantiate::<JsArguments>(shape)?;
        for (word, value) in (1..).zip([self.value(args.count()), callee, iterator]) {
            self.raw(object).write(Location::InObject(word), value);
        }
        if args.count() > 0 {
            let store = self.allocate_array::<Elements>(args.count())?;
            // SAFETY: the store has a slot for each value.
            (0..args.count()).for_each(|index| unsafe {
                store.store(Elements::TAIL_OFFSET + index * 8, args.word(index))
            });
            object.set_first_store(store);
        }
        Ok(object)
    }

    /// Makes an element, if there is one, stand for a slot of `context`.
    pub(crate) fn alias_argument(
        &mut self,
        object: Local<'_, JsObject>,
        index: u32,
        context: Local<'_, Context>,
        slot: u32,
    ) -> Result<()> {
        if self.raw(object).find_own(self.index_key(index)).is_none() {
            return Ok(());
        }
        self.note_changing_slot(context, slot)?;
        let alias = self.allocate::<ArgumentAlias>()?;
        alias.set_context(context);
        alias.set_index(slot);
        self.put_element(object, index, alias.upcast(), Details::aliased(Attributes::DEFAULT))
    }
}
