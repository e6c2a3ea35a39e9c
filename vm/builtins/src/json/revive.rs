//! Passing parsed values through a reviver.

use std::ops::Range;

use caroni_runtime::*;

static CONTEXT_WITH_SOURCE: Record = Record { keys: &["source"] };

/// A JSON Parse Record: the value, and then either where its text starts and ends, or an array or
/// object with the records of its members.
#[derive(Clone, Copy)]
pub struct ParseRecord<'s>(pub Local<'s, FixedArray>);

impl<'s> ParseRecord<'s> {
    pub fn of_leaf(cx: &mut Cx<'s>, value: Local<'_>, source: Range<usize>) -> Result<Self> {
        cx.new_fixed_array(&[value, cx.value(source.start), cx.value(source.end)]).map(Self)
    }

    pub fn of_container(cx: &mut Cx<'s>, value: Local<'_>, members: Local<'_>) -> Result<Self> {
        cx.new_fixed_array(&[value, members]).map(Self)
    }

    fn value(self, cx: &Cx<'s>) -> Local<'s> {
        self.0.at(cx, 0)
    }

    fn source(self, cx: &Cx<'_>) -> Option<Range<usize>> {
        let position = |index| cx.raw(self.0).at(index).as_smi().map(|smi| smi as usize);
        Some(position(1)?..position(2)?)
    }

    fn member<'i>(self, cx: &Cx<'i>, key: Key<'_>) -> Option<ParseRecord<'i>> {
        let members = cx.raw(self.0).at(1).cast::<JsObject>()?;
        Some(ParseRecord(cx.root(members.peek_own(key)?.expect())))
    }
}

struct Reviver<'s> {
    text: Local<'s, FlatString>,
    function: Local<'s>,
}

pub fn parse<'s>(
    cx: &mut Cx<'s>,
    text: Local<'s, FlatString>,
    function: Local<'s>,
) -> Result<Local<'s>> {
    let record = super::parse::parse_with_record(cx, text)?;
    let root = cx.new_record(&super::WRAPPER, &[record.value(cx)])?;
    Reviver { text, function }.internalize(cx, root, cx.name_key(Name::Empty), Some(record))
}

impl Reviver<'_> {
    /// InternalizeJSONProperty
    fn internalize<'s>(
        &self,
        cx: &mut Cx<'s>,
        holder: Local<'_, JsObject>,
        key: Key<'_>,
        record: Option<ParseRecord<'s>>,
    ) -> Result<Local<'s>> {
        cx.check_stack()?;
        let value = cx.get(holder, key)?;
        let record = match record {
            Some(record) if cx.same_value(record.value(cx), value)? => Some(record),
            _ => None,
        };
        let mut source = None;
        match value.cast::<JsObject>() {
            None => source = record.and_then(|record| record.source(cx)),
            Some(array) if cx.is_array(value)? => {
                for index in 0..cx.length_of_array_like(array)? {
                    cx.scope(|cx, _| self.revive_member(cx, array, index, record))?;
                }
            }
            Some(object) => {
                let keys = cx.enumerable_own_keys(object)?;
                for index in 0..keys.len() {
                    cx.scope(|cx, _| self.revive_member(cx, object, keys.get(cx, index), record))?;
                }
            }
        }
        let context = match source.map(|range| cx.substring(self.text, range)).transpose()? {
            Some(source) => cx.new_record(&CONTEXT_WITH_SOURCE, &[source.upcast()])?,
            None => cx.new_object()?,
        };
        let name = key.to_value(cx)?;
        cx.call(self.function, holder, &[name, value, context.upcast()])
    }

    fn revive_member(
        &self,
        cx: &mut Cx<'_>,
        holder: Local<'_, JsObject>,
        key: impl ToKey,
        record: Option<ParseRecord<'_>>,
    ) -> Result<()> {
        let key = key.to_key(cx)?;
        let record = record.and_then(|record| record.member(cx, key));
        match self.internalize(cx, holder, key, record)? {
            revived if revived.is_undefined() => cx.delete(holder, key).map(drop),
            revived => cx.create_data_property(holder, key, revived).map(drop),
        }
    }
}
