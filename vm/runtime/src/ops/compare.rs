//! Equality, order and `instanceof`.

use std::cmp::Ordering;

use crate::*;

impl Raw<'_> {
    /// IsStrictlyEqual, unless that takes flattening a string.
    #[inline]
    pub fn try_strict_equals(self, other: Raw<'_>) -> Option<bool> {
        if let Some((left, right)) = self.as_number().zip(other.as_number()) {
            return Some(left == right);
        }
        if self == other || !self.word().is_pointer() || !other.word().is_pointer() {
            return Some(self == other);
        }
        if let Some((left, right)) = self.cast::<JsString>().zip(other.cast::<JsString>()) {
            return Some(left.len() == right.len() && left.as_flat()?.equals(right.as_flat()?));
        }
        Some(
            self.cast::<BigInt>()
                .zip(other.cast::<BigInt>())
                .is_some_and(|(left, right)| left.equals(right)),
        )
    }
}

impl Cx<'_> {
    /// IsStrictlyEqual
    #[inline]
    pub fn strict_equals(&mut self, lhs: Local<'_>, rhs: Local<'_>) -> Result<bool> {
        match self.raw(lhs).try_strict_equals(self.raw(rhs)) {
            Some(equal) => Ok(equal),
            None => self.scope(|cx, _| {
                Ok(cx
                    .flatten(lhs.expect::<JsString>())?
                    .equals(cx.flatten(rhs.expect::<JsString>())?))
            }),
        }
    }

    /// SameValue
    pub fn same_value(&mut self, lhs: Local<'_>, rhs: Local<'_>) -> Result<bool> {
        match lhs.as_number().zip(rhs.as_number()) {
            Some((left, right)) => Ok(Word::number(left) == Word::number(right)),
            None => self.strict_equals(lhs, rhs),
        }
    }

    /// SameValueZero
    pub fn same_value_zero(&mut self, lhs: Local<'_>, rhs: Local<'_>) -> Result<bool> {
        let is_nan = |value: Local<'_>| value.as_number().is_some_and(f64::is_nan);
        Ok((is_nan(lhs) && is_nan(rhs)) || self.strict_equals(lhs, rhs)?)
    }

    /// IsLooselyEqual
    pub fn loose_equals(&mut self, lhs: Local<'_>, rhs: Local<'_>) -> Result<bool> {
        if lhs.is_nullish() || rhs.is_nullish() {
            return Ok(lhs.is_nullish() && rhs.is_nullish());
        }
        if lhs.is::<JsObject>() && rhs.is::<JsObject>() {
            return Ok(lhs == rhs);
        }
        let lhs = self.to_primitive(lhs, PreferredType::Default)?;
        let rhs = self.to_primitive(rhs, PreferredType::Default)?;
        if lhs.is_nullish()
            || rhs.is_nullish()
            || lhs.is::<Symbol>()
            || rhs.is::<Symbol>()
            || lhs.type_name() == rhs.type_name()
        {
            return self.strict_equals(lhs, rhs);
        }
        Ok(self.compare(lhs, rhs)? == Some(Ordering::Equal))
    }

    /// The order that IsLessThan gives, with the left operand converted first.
    pub fn compare(&mut self, lhs: Local<'_>, rhs: Local<'_>) -> Result<Option<Ordering>> {
        let lhs = self.to_primitive(lhs, PreferredType::Number)?;
        let rhs = self.to_primitive(rhs, PreferredType::Number)?;
        if let Some((left, right)) = lhs.cast::<JsString>().zip(rhs.cast::<JsString>()) {
            let (left, right) = (self.flatten(left)?, self.flatten(right)?);
            return Ok(Some(left.chars(self).cmp(&right.chars(self))));
        }
        match (lhs.cast::<BigInt>(), rhs.cast::<BigInt>()) {
            (Some(integer), _) => self.compare_bigint(integer, rhs),
            (_, Some(integer)) => Ok(self.compare_bigint(integer, lhs)?.map(Ordering::reverse)),
            _ => Ok(self.to_number(lhs)?.partial_cmp(&self.to_number(rhs)?)),
        }
    }

    fn compare_bigint(
        &mut self,
        integer: Local<'_, BigInt>,
        primitive: Local<'_>,
    ) -> Result<Option<Ordering>> {
        let other = match (primitive.cast(), primitive.cast::<BigInt>()) {
            (Some(string), _) => self.string_to_bigint(string)?,
            (_, None) => {
                return Ok(integer.compare_with_number(self.to_number(primitive)?));
            }
            (_, other) => other,
        };
        Ok(other.map(|other| self.raw(integer).compare(self.raw(other))))
    }

    /// InstanceofOperator
    pub fn instance_of(&mut self, value: Local<'_>, target: Local<'_>) -> Result<bool> {
        self.check_stack()?;
        if !target.is::<JsObject>() {
            return Err(self.type_error("Right-hand side of 'instanceof' is not an object"));
        }
        match self.get_method(target, WellKnown::HasInstance)? {
            Some(handler) => Ok(self.call(handler, target, &[value])?.to_boolean()),
            None if target.is_callable() => self.ordinary_has_instance(target, value),
            None => Err(self.type_error("Right-hand side of 'instanceof' is not callable")),
        }
    }

    /// OrdinaryHasInstance
    pub fn ordinary_has_instance(
        &mut self,
        constructor: Local<'_>,
        value: Local<'_>,
    ) -> Result<bool> {
        if let Some(bound) = constructor.cast::<JsBoundFunction>() {
            return self.instance_of(value, bound.bound_function(self).upcast());
        }
        let Some(object) = value.cast::<JsObject>().filter(|_| constructor.is_callable()) else {
            return Ok(false);
        };
        let prototype = self.get_v(constructor, Name::Prototype)?;
        match prototype.cast() {
            Some(prototype) => self.inherits_from(object, prototype),
            None => Err(self.type_error(format_args!(
                "Function has non-object prototype '{prototype}' in instanceof check"
            ))),
        }
    }

    /// Whether `prototype` is in the prototype chain of `object`, which proxies can make endless.
    pub fn inherits_from(
        &mut self,
        object: Local<'_, JsObject>,
        prototype: Local<'_, JsObject>,
    ) -> Result<bool> {
        let link = self.slot(object);
        loop {
            let answer = self.scope(|cx, _| {
                cx.poll()?;
                let Some(next) = cx.get_prototype_of(link.get(cx))? else { return Ok(Some(false)) };
                link.set(next);
                Ok((next == prototype).then_some(true))
            })?;
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
    }
}
