//! Telling that an object's species is the built-in one, without making what has not been read yet.

use crate::*;

/// The getter of every built-in `Symbol.species`. It is recognised by its address.
#[inline(never)]
pub(super) fn get_species<'s>(_: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    Ok(args.this())
}

impl Cx<'_> {
    /// Whether SpeciesConstructor is sure to give `default` and to run no script. That template
    /// has [`Property::species`] among its own properties.
    pub fn has_default_species(
        &self,
        object: Local<'_, JsObject>,
        default: &'static Template,
    ) -> bool {
        let (holder, outcome) = self.raw(object).lookup(self.name_key(Name::Constructor));
        let Lookup::Found(Found { details, location }) = outcome else { return false };
        let constructor = self.made_for(default);
        let is_default = match location {
            Location::Table(entry) if details.is_deferred() => {
                matches!(holder.recipe_at(entry).recipe, Recipe::Object(it) if std::ptr::eq(it, default))
                    && holder.shape().prototype_info().and_then(|info| info.realm())
                        == Some(self.raw_realm())
            }
            _ => details.is_plain() && constructor == Some(holder.read(location)),
        };
        is_default && constructor.is_none_or(|made| self.is_own_species(made.expect()))
    }

    pub(crate) fn is_own_species(&self, constructor: Raw<'_, JsObject>) -> bool {
        let found = constructor.find_own(self.symbol(WellKnown::Species).as_key());
        found.filter(|found| found.details.is_accessor()).is_some_and(|found| {
            let native = || {
                let pair = constructor.read(found.location).expect::<AccessorPair>();
                pair.getter().cast::<JsFunction>()?.shared().native()
            };
            found.details.is_deferred()
                || native().is_some_and(|it| std::ptr::fn_addr_eq(it.call, get_species as Builtin))
        })
    }
}
