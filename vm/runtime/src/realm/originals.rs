//! Telling that a script has left some properties of a built-in object alone.

use crate::*;

impl Cx<'_> {
    /// Whether `object`, whose template begins with `properties`, still has each as this realm
    /// makes it. It makes nothing and hashes nothing, and may miss an original that has moved.
    pub fn has_originals(
        &self,
        object: Raw<'_, JsObject>,
        properties: &'static [Property],
    ) -> bool {
        let Some(table) = object.property_table() else { return false };
        let is_original = |(entry, property): (u32, &'static Property)| {
            let (value, details) = (table.value(entry), table.details(entry));
            match table.key(entry) {
                None => false,
                Some(_) if details.is_deferred() => value.word() == Word::from_static(property),
                Some(key) => {
                    self.is_key_of(key, property) && self.is_made_by(value, &property.recipe)
                }
            }
        };
        properties.len() <= table.used() as usize && (0..).zip(properties).all(is_original)
    }

    fn is_key_of(&self, key: Raw<'_, PropertyKey>, property: &Property) -> bool {
        match property.key {
            StaticKey::Symbol(symbol) => key == self.symbol(symbol),
            StaticKey::Name(name) => {
                key.as_string().is_some_and(|key| key.chars() == Chars::Latin1(name.as_bytes()))
            }
        }
    }

    fn is_made_by(&self, value: Raw<'_>, recipe: &'static Recipe) -> bool {
        let runs = |function: Raw<'_>, native: Option<&Native>| {
            let Some(native) = native else { return function.is_undefined() };
            function.cast::<JsFunction>().map(|function| function.shared()).is_some_and(|info| {
                info.native().is_some_and(|own| std::ptr::eq(own, native))
                    && info.realm() == self.raw_realm()
            })
        };
        match recipe {
            Recipe::Object(template) => self.is_intrinsic(value, template),
            Recipe::Method(native) => runs(value, Some(native)),
            Recipe::Accessor { getter, setter } => {
                value.cast::<AccessorPair>().is_some_and(|pair| {
                    runs(pair.getter(), getter.as_ref()) && runs(pair.setter(), setter.as_ref())
                })
            }
            _ => false,
        }
    }
}
