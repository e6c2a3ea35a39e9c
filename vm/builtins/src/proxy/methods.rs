//! The internal methods of a proxy. Each asks its trap, and checks the answer against the target.

use caroni_runtime::*;

use super::trap::Trap;
use crate::object::{from_property_descriptor, to_property_descriptor};

pub(crate) struct ProxyMethods;

impl Exotic for ProxyMethods {
    fn get_prototype_of<'s>(
        &self,
        cx: &mut Cx<'s>,
        proxy: Local<'_, JsObject>,
    ) -> Result<Option<Local<'s, JsObject>>> {
        let (target, trap) = Trap::find(cx, proxy, "getPrototypeOf")?;
        let Some(trap) = trap else { return cx.get_prototype_of(target) };
        let answer = trap.call(cx, &[])?;
        if !answer.is_null() && !answer.is::<JsObject>() {
            return trap.violation(cx, "trap returned neither object nor null");
        }
        if !cx.is_extensible(target)? && cx.get_prototype_of(target)? != answer.cast::<JsObject>() {
            let complaint =
                "proxy target is non-extensible but the trap did not return its actual prototype";
            return trap.violation(cx, complaint);
        }
        Ok(answer.cast())
    }

    fn set_prototype_of(
        &self,
        cx: &mut Cx<'_>,
        proxy: Local<'_, JsObject>,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<bool> {
        let (target, trap) = Trap::find(cx, proxy, "setPrototypeOf")?;
        let Some(trap) = trap else { return cx.set_prototype_of(target, prototype) };
        let done = trap.call(cx, &[prototype.map_or(cx.null(), Handle::upcast)])?.to_boolean();
        if done && !cx.is_extensible(target)? && cx.get_prototype_of(target)? != prototype {
            let complaint = "trap returned truish for setting a new prototype on the \
                             non-extensible proxy target";
            return trap.violation(cx, complaint);
        }
        Ok(done)
    }

    fn is_extensible(&self, cx: &mut Cx<'_>, proxy: Local<'_, JsObject>) -> Result<bool> {
        let (target, trap) = Trap::find(cx, proxy, "isExtensible")?;
        let Some(trap) = trap else { return cx.is_extensible(target) };
        let (answer, actual) = (trap.call(cx, &[])?.to_boolean(), cx.is_extensible(target)?);
        if answer != actual {
            let complaint = format_args!(
                "trap result does not reflect extensibility of proxy target (which is '{actual}')"
            );
            return trap.violation(cx, complaint);
        }
        Ok(answer)
    }

    fn prevent_extensions(&self, cx: &mut Cx<'_>, proxy: Local<'_, JsObject>) -> Result<bool> {
        let (target, trap) = Trap::find(cx, proxy, "preventExtensions")?;
        let Some(trap) = trap else { return cx.prevent_extensions(target) };
        let done = trap.call(cx, &[])?.to_boolean();
        if done && cx.is_extensible(target)? {
            return trap.violation(cx, "trap returned truish but the proxy target is extensible");
        }
        Ok(done)
    }

    fn get_own_property<'s>(
        &self,
        cx: &mut Cx<'s>,
        proxy: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<Option<PropertyDescriptor<'s>>> {
        let (target, trap) = Trap::find(cx, proxy, "getOwnPropertyDescriptor")?;
        let Some(trap) = trap else { return cx.get_own_property(target, key) };
        let answer = trap.call_with_key(cx, key, &[])?;
        if answer.is_undefined() {
            return check_absence(cx, trap, target, key, "undefined").map(|()| None);
        }
        if !answer.is::<JsObject>() {
            let complaint =
                format_args!("trap returned neither object nor undefined for property '{key}'");
            return trap.violation(cx, complaint);
        }
        let (actual, extensible) = (cx.get_own_property(target, key)?, cx.is_extensible(target)?);
        let claimed = to_property_descriptor(cx, answer)?;
        let claimed = complete_property_descriptor(cx, claimed);
        check_descriptor(cx, trap, key, &claimed, actual, extensible).map(|()| Some(claimed))
    }

    fn define_own_property(
        &self,
        cx: &mut Cx<'_>,
        proxy: Local<'_, JsObject>,
        key: Key<'_>,
        descriptor: &PropertyDescriptor<'_>,
    ) -> Result<bool> {
        let (target, trap) = Trap::find(cx, proxy, "defineProperty")?;
        let Some(trap) = trap else { return cx.define_own_property(target, key, descriptor) };
        let described = from_property_descriptor(cx, Some(descriptor))?;
        if !trap.call_with_key(cx, key, &[described])?.to_boolean() {
            return Ok(false);
        }
        let (actual, extensible) = (cx.get_own_property(target, key)?, cx.is_extensible(target)?);
        check_descriptor(cx, trap, key, descriptor, actual, extensible).map(|()| true)
    }

    fn has_property(
        &self,
        cx: &mut Cx<'_>,
        proxy: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<bool> {
        let (target, trap) = Trap::find(cx, proxy, "has")?;
        let Some(trap) = trap else { return cx.has_property(target, key) };
        if trap.call_with_key(cx, key, &[])?.to_boolean() {
            return Ok(true);
        }
        check_absence(cx, trap, target, key, "falsish").map(|()| false)
    }

    fn get<'s>(
        &self,
        cx: &mut Cx<'s>,
        proxy: Local<'_, JsObject>,
        key: Key<'_>,
        receiver: Local<'_>,
    ) -> Result<Local<'s>> {
        let (target, trap) = Trap::find(cx, proxy, "get")?;
        let Some(trap) = trap else { return cx.get_with_receiver(target, key, receiver) };
        let value = trap.call_with_key(cx, key, &[receiver])?;
        match fixed_property(cx, target, key)? {
            Some(PropertyDescriptor { value: Some(actual), writable: Some(false), .. })
                if !cx.same_value(value, actual)? =>
            {
                let complaint = format_args!(
                    "property '{key}' is a read-only and non-configurable data property on the \
                     proxy target but the proxy did not return its actual value (expected \
                     '{actual}' but got '{value}')"
                );
                trap.violation(cx, complaint)
            }
            Some(PropertyDescriptor { get: Some(getter), .. })
                if getter.is_undefined() && !value.is_undefined() =>
            {
                let complaint = format_args!(
                    "property '{key}' is a non-configurable accessor property on the proxy target \
                     and does not have a getter function, but the trap did not return 'undefined' \
                     (got '{value}')"
                );
                trap.violation(cx, complaint)
            }
            _ => Ok(value),
        }
    }

    fn set(
        &self,
        cx: &mut Cx<'_>,
        proxy: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        receiver: Local<'_>,
    ) -> Result<bool> {
        let (target, trap) = Trap::find(cx, proxy, "set")?;
        let Some(trap) = trap else { return cx.set_with_receiver(target, key, value, receiver) };
        if !trap.call_with_key(cx, key, &[value, receiver])?.to_boolean() {
            return Ok(false);
        }
        let obstacle = match fixed_property(cx, target, key)? {
            Some(PropertyDescriptor { value: Some(actual), writable: Some(false), .. })
                if !cx.same_value(value, actual)? =>
            {
                "data property with a different value"
            }
            Some(PropertyDescriptor { set: Some(setter), .. }) if setter.is_undefined() => {
                "accessor property without a setter"
            }
            _ => return Ok(true),
        };
        let complaint = format_args!(
            "trap returned truish for property '{key}' which exists in the proxy target as a \
             non-configurable and non-writable {obstacle}"
        );
        trap.violation(cx, complaint)
    }

    fn delete(&self, cx: &mut Cx<'_>, proxy: Local<'_, JsObject>, key: Key<'_>) -> Result<bool> {
        let (target, trap) = Trap::find(cx, proxy, "deleteProperty")?;
        let Some(trap) = trap else { return cx.delete(target, key) };
        if !trap.call_with_key(cx, key, &[])?.to_boolean() {
            return Ok(false);
        }
        check_absence(cx, trap, target, key, "truish").map(|()| true)
    }

    fn own_keys<'s>(&self, cx: &mut Cx<'s>, proxy: Local<'_, JsObject>) -> Result<Local<'s, List>> {
        super::own_keys::own_keys(cx, proxy)
    }
}

/// The target's own property, if it is not configurable.
fn fixed_property<'s>(
    cx: &mut Cx<'s>,
    target: Local<'_, JsObject>,
    key: Key<'_>,
) -> Result<Option<PropertyDescriptor<'s>>> {
    Ok(cx.get_own_property(target, key)?.filter(|own| own.configurable == Some(false)))
}

/// A trap may deny a property of the target only if that could be deleted and added again.
fn check_absence(
    cx: &mut Cx<'_>,
    trap: Trap<'_>,
    target: Local<'_, JsObject>,
    key: Key<'_>,
    answer: &str,
) -> Result<()> {
    let reason = match cx.own_attributes(target, key)? {
        Some(own) if !own.contains(Attributes::CONFIGURABLE) => {
            "which is non-configurable in the proxy target"
        }
        Some(_) if !cx.is_extensible(target)? => "which exists in the non-extensible proxy target",
        _ => return Ok(()),
    };
    trap.violation(cx, format_args!("trap returned {answer} for property '{key}' {reason}"))
}

/// A trap may report or accept a descriptor only if the target could take it, and one that promises
/// never to change only if the target keeps that promise.
fn check_descriptor(
    cx: &mut Cx<'_>,
    trap: Trap<'_>,
    key: Key<'_>,
    claimed: &PropertyDescriptor<'_>,
    actual: Option<PropertyDescriptor<'_>>,
    extensible: bool,
) -> Result<()> {
    let fixed = actual.filter(|actual| actual.configurable == Some(false));
    let reason = match fixed {
        _ if !cx.is_compatible_descriptor(extensible, claimed, actual.as_ref())? => {
            "is incompatible with the proxy target"
        }
        None if claimed.configurable == Some(false) => {
            "is non-configurable, but the property is either non-existent or configurable in the \
             proxy target"
        }
        Some(fixed) if fixed.writable == Some(true) && claimed.writable == Some(false) => {
            "is non-writable, but the property is non-configurable and writable in the proxy target"
        }
        _ => return Ok(()),
    };
    trap.violation(cx, format_args!("the trap's descriptor for property '{key}' {reason}"))
}

/// CompletePropertyDescriptor
fn complete_property_descriptor<'s>(
    cx: &Cx<'s>,
    partial: PropertyDescriptor<'s>,
) -> PropertyDescriptor<'s> {
    let (undefined, attributes) = (cx.undefined(), partial.attributes());
    if partial.is_accessor() {
        let [get, set] = [partial.get, partial.set].map(|half| half.or(Some(undefined)));
        PropertyDescriptor::accessor(get, set, attributes)
    } else {
        PropertyDescriptor::data(partial.value.unwrap_or(undefined), attributes)
    }
}
