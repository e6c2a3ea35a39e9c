//! Objects with internal methods of their own. Arrays and `arguments` need none: their properties'
//! details say what is special about them.

use crate::*;

/// The internal methods of a kind of exotic object. The defaults are the ordinary ones.
///
/// A method that takes a key is called only for the keys that the kind intercepts: for a proxy or a
/// module namespace all but private ones, for a string wrapper the array indexes, and for a typed
/// array those and whatever else starts like a number.
pub trait Exotic: Sync {
    fn get_prototype_of<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
    ) -> Result<Option<Local<'s, JsObject>>> {
        Ok(cx.raw(object).direct_prototype().map(|prototype| cx.root(prototype)))
    }

    fn set_prototype_of(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<bool> {
        cx.ordinary_set_prototype_of(object, prototype)
    }

    fn is_extensible(&self, _: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<bool> {
        Ok(!object.shape_has(ShapeFlags::NOT_EXTENSIBLE))
    }

    fn prevent_extensions(&self, cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<bool> {
        cx.ordinary_prevent_extensions(object).map(|()| true)
    }

    fn get_own_property<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<Option<PropertyDescriptor<'s>>> {
        cx.ordinary_get_own_property(object, key)
    }

    fn define_own_property(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<bool> {
        cx.ordinary_define_own_property(object, key, descriptor)
    }

    fn has_property(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<bool> {
        cx.ordinary_has_property(object, key)
    }

    fn get<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        receiver: Local<'_>,
    ) -> Result<Local<'s>> {
        cx.ordinary_get(object, key, receiver)
    }

    fn set(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        receiver: Local<'_>,
    ) -> Result<bool> {
        cx.ordinary_set(object, key, value, receiver)
    }

    fn delete(&self, cx: &mut Cx<'_>, object: Local<'_, JsObject>, key: Key<'_>) -> Result<bool> {
        cx.ordinary_delete(object, key)
    }

    /// The keys, as [`Cx::own_keys`] gives them.
    fn own_keys<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
    ) -> Result<Local<'s, List>> {
        cx.ordinary_own_keys(object, 0)
    }
}

impl Kind {
    #[inline(always)]
    fn is_exotic(self) -> bool {
        use Kind::*;
        matches!(self, JsProxy | JsModuleNamespace | JsStringWrapper | JsTypedArray)
    }

    #[inline(always)]
    pub(crate) fn intercepts<Q: Place>(self, key: Handle<'_, Q, PropertyKey>) -> bool {
        let starts_like_number = |name: Raw<'_, FlatString>| {
            name.chars()
                .get(0)
                .is_some_and(|first| matches!(first as u8, b'0'..=b'9' | b'-' | b'I' | b'N'))
        };
        self.is_exotic()
            && match self {
                Kind::JsStringWrapper => key.word().is_number(),
                Kind::JsTypedArray => {
                    key.word().is_number() || key.peek().as_string().is_some_and(starts_like_number)
                }
                _ => !key.is_private(),
            }
    }
}

impl<P: Place> Handle<'_, P, JsObject> {
    #[inline(always)]
    pub fn is_exotic(self) -> bool {
        self.peek().shape().instance_kind().is_exotic()
    }

    #[inline(always)]
    pub(crate) fn intercepts<Q: Place>(self, key: Handle<'_, Q, PropertyKey>) -> bool {
        self.peek().shape().instance_kind().intercepts(key)
    }

    /// The internal methods of an exotic object.
    pub(crate) fn exotic(self) -> &'static dyn Exotic {
        match self.peek().shape().instance_kind() {
            Kind::JsStringWrapper => &StringMethods,
            kind => (self.isolate.library.exotic)(kind),
        }
    }
}

struct StringMethods;

/// StringGetOwnProperty
fn character_property<'s>(
    cx: &mut Cx<'s>,
    object: Local<'_, JsObject>,
    key: Key<'_>,
) -> Result<Option<PropertyDescriptor<'s>>> {
    let string = object.expect::<JsStringWrapper>().primitive(cx);
    let Some(index) = key.as_index().filter(|&index| index < string.len()) else { return Ok(None) };
    let character = cx.character_at(string, index)?;
    Ok(Some(PropertyDescriptor::data(character.upcast(), Attributes::ENUMERABLE)))
}

impl Exotic for StringMethods {
    fn get_own_property<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<Option<PropertyDescriptor<'s>>> {
        match character_property(cx, object, key)? {
            None => cx.ordinary_get_own_property(object, key),
            character => Ok(character),
        }
    }

    fn define_own_property(
        &self,
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<bool> {
        match character_property(cx, object, key)? {
            None => cx.ordinary_define_own_property(object, key, descriptor),
            character => cx.is_compatible_descriptor(false, descriptor, character.as_ref()),
        }
    }

    fn delete(&self, cx: &mut Cx<'_>, object: Local<'_, JsObject>, key: Key<'_>) -> Result<bool> {
        Ok(character_property(cx, object, key)?.is_none() && cx.ordinary_delete(object, key)?)
    }

    fn own_keys<'s>(
        &self,
        cx: &mut Cx<'s>,
        object: Local<'_, JsObject>,
    ) -> Result<Local<'s, List>> {
        let length = object.expect::<JsStringWrapper>().primitive(cx).len();
        cx.ordinary_own_keys(object, length as usize)
    }
}
