//! Defining classes and methods.

use crate::*;

impl<'s> Cx<'s> {
    /// Links a constructor to its heritage, which is the hole without `extends`, and gives the
    /// class's prototype object.
    pub(super) fn define_class(
        &mut self,
        constructor: Local<'_, JsFunction>,
        heritage: Local<'_>,
    ) -> Result<Local<'s>> {
        let prototype = self.function_prototype(constructor)?;
        if heritage.is_null() {
            self.change_prototype(prototype.expect(), None)?;
        } else if heritage.is_constructor() {
            let parent = self.get_v(heritage, Name::Prototype)?;
            if !parent.is_null() && !parent.is::<JsObject>() {
                return Err(self.type_error(format_args!(
                    "Class extends value does not have valid prototype property {parent}"
                )));
            }
            self.change_prototype(prototype.expect(), parent.cast())?;
            self.change_prototype(constructor.upcast(), heritage.cast())?;
        } else if !heritage.is_hole() {
            return Err(self.type_error(format_args!(
                "Class extends value {heritage} is not a constructor or null"
            )));
        }
        Ok(prototype)
    }

    /// Defines one half of an accessor, from the arguments of its intrinsic.
    pub(super) fn define_accessor(&mut self, args: Args<'_>, is_getter: bool) -> Result<()> {
        let [object, key, function, enumerable] = args.take();
        let attributes =
            if enumerable.to_boolean() { Attributes::DEFAULT } else { Attributes::HIDDEN };
        let descriptor = PropertyDescriptor::accessor(
            is_getter.then_some(function),
            (!is_getter).then_some(function),
            attributes,
        );
        self.define_property_or_throw(object.expect(), key, &descriptor)
    }

    /// `super[key] = value`, where `base` is the home object's prototype.
    pub(super) fn set_super_property(&mut self, args: Args<'_>, strict: bool) -> Result<()> {
        let [base, key, receiver, value] = args.take();
        let base = base.cast().ok_or_else(|| {
            self.type_error(format_args!("Cannot set properties of {base} (setting '{key}')"))
        })?;
        let key = self.to_property_key(key)?;
        if self.set_with_receiver(base, key, value, receiver)? || !strict {
            Ok(())
        } else {
            Err(self.refused_assignment(receiver, key))
        }
    }
}
