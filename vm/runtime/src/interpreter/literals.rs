//! Object, array and template literals. A literal's site keeps the shape of its objects.

use caroni_bytecode::ConstantIndex;

use super::instructions::Running;
use crate::*;

impl<'s> Cx<'s> {
    pub(super) fn object_literal(
        &mut self,
        site: Option<Site<'_>>,
        keys: Local<'_, FixedArray>,
        values: Args<'_>,
    ) -> Result<Local<'s>> {
        let shape = match site.and_then(|site| site.entry.shape()) {
            Some(known) => self.root(known),
            None => {
                let more = self
                    .raw(keys)
                    .at(values.len())
                    .word()
                    .as_index()
                    .expect("the keys end with a count");
                let mut shape = self.literal_root_shape(values.len() + more as usize)?;
                for index in 0..values.len() {
                    let key = keys.at(self, index).to_key(self)?;
                    shape = self.shape_with_property(shape, key, Details::DEFAULT)?;
                }
                site.inspect(|site| site.keep_literal_shape(shape));
                shape
            }
        };
        assert!(
            values.len() <= shape.in_object_capacity().into(),
            "a literal has too many leading properties"
        );
        let object =
            self.allocate_at_site(site, |cx, space| cx.instantiate_in::<JsObject>(shape, space))?;
        (1..)
            .zip(values.iter())
            .for_each(|(word, value)| self.raw(object).write(Location::InObject(word), value));
        Ok(object.upcast())
    }

    /// An array of values, which may be holes, in the most general kind that the site has needed.
    pub(super) fn array_literal(
        &mut self,
        site: Option<Site<'_>>,
        values: impl Arguments,
    ) -> Result<Local<'s>> {
        let known = site.and_then(|site| site.entry.shape()).map(|shape| self.root(shape));
        let least = known.map_or(ElementsKind::PackedSmi, |shape| shape.elements_kind());
        let kind = (0..values.count())
            .fold(least, |kind, index| kind.join(ElementsKind::of(values.word(index))));
        let shape = match known.filter(|_| kind == least) {
            Some(shape) => shape,
            None => self
                .realm_shape(RealmShape::Array(kind))
                .inspect(|&shape| site.iter().for_each(|site| site.keep_literal_shape(shape)))?,
        };
        let array = self.allocate_at_site(site, |cx, space| {
            cx.allocate_js_array(shape, values.count(), space)
        })?;
        if let Some(store) = self.raw(array).fast_elements() {
            // SAFETY: the store has a slot for each value.
            (0..values.count()).for_each(|index| unsafe {
                store.store(Elements::TAIL_OFFSET + index * 8, values.word(index))
            });
        }
        Ok(array.upcast())
    }
}

impl Site<'_> {
    fn keep_literal_shape(self, shape: Local<'_, Shape>) {
        self.entry.set_literal_shape(shape);
        self.note_change();
    }
}

impl<'s> Running<'s> {
    /// GetTemplateObject. The object takes the place of its strings in the constant pool.
    pub(super) fn template_object(
        self,
        cx: &mut Cx<'s>,
        index: ConstantIndex,
    ) -> Result<Local<'s>> {
        let constant = cx.root(self.code.constant(index));
        let Some(strings) = constant.cast::<FixedArray>() else { return Ok(constant) };
        let count = strings.slot_count() / 2;
        let cooked = cx.new_array_with(count, |cx, at| cx.raw(strings).at(at).word())?;
        let raw = cx.new_array_with(count, |cx, at| cx.raw(strings).at(count + at).word())?;
        cx.set_integrity_level(raw.upcast(), IntegrityLevel::Frozen)?;
        cx.define(cooked, "raw", raw, Attributes::empty())?;
        cx.set_integrity_level(cooked.upcast(), IntegrityLevel::Frozen)?;
        self.code.set_at(index.0 as usize, cooked);
        self.code.set_is_kept(true);
        Ok(cooked.upcast())
    }
}
