//! Copies of values, for `returnByValue`. Unlike `JSON.stringify`, this calls no `toJSON`.

use caroni_runtime::*;

use super::{Mirror, NODE_BYTES};
use crate::protocol::{Failure, Json, Outcome};

/// It also ends a cycle.
const MAX_DEPTH: u32 = 100;

impl Mirror<'_> {
    pub(super) fn copy(&self, cx: &mut Cx<'_>, value: Local<'_>) -> Outcome<Json> {
        self.copy_at(cx, value, 0)
    }

    fn copy_at(&self, cx: &mut Cx<'_>, value: Local<'_>, depth: u32) -> Outcome<Json> {
        self.spend(NODE_BYTES)?;
        if let Some(object) = value.cast::<JsObject>() {
            if depth == MAX_DEPTH {
                return Err(Failure::new("Object reference chain is too long"));
            }
            cx.check_stack().and_then(|()| cx.poll())?;
            return match object.cast::<JsArray>() {
                Some(array) => self.copy_elements(cx, array, depth + 1),
                None => self.copy_properties(cx, object, depth + 1),
            };
        }
        match value.as_number() {
            Some(number) if number as i64 as f64 == number && number.abs() < 1e18 => {
                Ok((number as i64).into())
            }
            Some(number) => Ok(number.into()),
            None if value.is::<JsString>() => Ok(self.text(value)?.into()),
            None if value.is_nullish() => Ok(Json::Null),
            None => (value.as_boolean().map(Json::from))
                .ok_or_else(|| Failure::new("Object couldn't be returned by value")),
        }
    }

    fn copy_elements(
        &self,
        cx: &mut Cx<'_>,
        array: Local<'_, JsArray>,
        depth: u32,
    ) -> Outcome<Json> {
        let copy = |index| {
            cx.scope(|cx, _| {
                let element = cx.get(array, index)?;
                self.copy_at(cx, element, depth)
            })
        };
        (0..array.length()).map(copy).collect()
    }

    fn copy_properties(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        depth: u32,
    ) -> Outcome<Json> {
        let (keys, mut copy) = (cx.enumerable_own_keys(object)?, serde_json::Map::new());
        for index in 0..keys.len() {
            cx.scope(|cx, _| -> Outcome<()> {
                let key = keys.get(cx, index);
                let value = cx.get(object, key)?;
                if !value.is_undefined() {
                    copy.insert(self.text(key)?, self.copy_at(cx, value, depth)?);
                }
                Ok(())
            })?;
        }
        Ok(copy.into())
    }
}
