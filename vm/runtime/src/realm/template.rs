//! Static descriptions of built-in objects. A realm makes an object when it is first reached, and
//! the value of each of its properties when that is first read.

use crate::*;

/// Makes a value, once in each realm.
pub type Maker<T> = for<'s> fn(&mut Cx<'s>) -> Result<Local<'s, T>>;

/// A built-in object. It must be a `static`, because its address is its identity.
pub struct Template {
    pub base: Base,
    pub properties: &'static [Property],
}

/// What an object is before it has the template's properties.
pub enum Base {
    /// An ordinary object, with this prototype.
    Object(Option<&'static Template>),
    /// A function, with this prototype.
    Function(Native, &'static Template),
    /// An empty array, with this prototype.
    Array(&'static Template),
    /// Any other object. Making it must not lead back to the template.
    Custom(Maker<JsObject>),
}

#[derive(Clone, Copy)]
pub enum StaticKey {
    Name(&'static str),
    Symbol(WellKnown),
}

pub struct Property {
    pub key: StaticKey,
    pub attributes: Attributes,
    pub recipe: Recipe,
}

pub enum Recipe {
    /// A function that is named after the key.
    Method(Native),
    Accessor {
        getter: Option<Native>,
        setter: Option<Native>,
    },
    /// An accessor with `%ThrowTypeError%` for both halves.
    ThrowingAccessor,
    Object(&'static Template),
    Number(f64),
    String(&'static str),
    Computed(Maker<Value>),
    /// No property, but the place of these.
    Include(&'static [Property]),
}

impl Template {
    pub const fn object(prototype: &'static Self, properties: &'static [Property]) -> Self {
        Self { base: Base::Object(Some(prototype)), properties }
    }

    pub const fn function(
        native: Native,
        prototype: &'static Self,
        properties: &'static [Property],
    ) -> Self {
        Self { base: Base::Function(native, prototype), properties }
    }
}

impl Property {
    /// A writable, configurable property, as most are.
    pub const fn new(name: &'static str, recipe: Recipe) -> Self {
        Self { key: StaticKey::Name(name), attributes: Attributes::HIDDEN, recipe }
    }

    pub const fn method(name: &'static str, length: u32, call: Builtin) -> Self {
        Self::new(name, Recipe::Method(Native::new(name, length, call)))
    }

    /// The `next` method of an iterator. `call` wraps the result of `step`.
    pub const fn next_method(call: Builtin, step: Step) -> Self {
        Self::new(
            "next",
            Recipe::Method(Native { step: Some(step), ..Native::new("next", 0, call) }),
        )
    }

    pub const fn getter(name: &'static str, getter: Builtin) -> Self {
        Self::new(
            name,
            Recipe::Accessor { getter: Some(Native::new(name, 0, getter)), setter: None },
        )
    }

    pub const fn accessor(name: &'static str, getter: Builtin, setter: Builtin) -> Self {
        let (getter, setter) =
            (Some(Native::new(name, 0, getter)), Some(Native::new(name, 1, setter)));
        Self::new(name, Recipe::Accessor { getter, setter })
    }

    pub const fn object(name: &'static str, template: &'static Template) -> Self {
        Self::new(name, Recipe::Object(template))
    }

    /// A number that can be neither changed nor deleted.
    pub const fn constant(name: &'static str, number: f64) -> Self {
        Self::new(name, Recipe::Number(number)).with(Attributes::empty())
    }

    /// The `prototype` of a constructor.
    pub const fn prototype(template: &'static Template) -> Self {
        Self::object("prototype", template).with(Attributes::empty())
    }

    pub const fn to_string_tag(tag: &'static str) -> Self {
        Self::new("", Recipe::String(tag)).at(WellKnown::ToStringTag).with(Attributes::CONFIGURABLE)
    }

    /// `get [Symbol.species]`, which returns its receiver.
    pub const fn species() -> Self {
        Self::getter("", super::species::get_species).at(WellKnown::Species)
    }

    pub const fn include(properties: &'static [Self]) -> Self {
        Self::new("", Recipe::Include(properties))
    }

    /// The same property under a symbol, in place of its name.
    pub const fn at(self, symbol: WellKnown) -> Self {
        Self { key: StaticKey::Symbol(symbol), ..self }
    }

    /// The same method or getter, which the optimizer knows as `inlined`.
    pub const fn inlined(mut self, inlined: optimized::Inlined) -> Self {
        match &mut self.recipe {
            Recipe::Method(native) | Recipe::Accessor { getter: Some(native), .. } => {
                native.inlined = Some(inlined);
            }
            _ => panic!("only a function can be inlined"),
        }
        self
    }

    pub const fn with(self, attributes: Attributes) -> Self {
        Self { attributes, ..self }
    }
}
