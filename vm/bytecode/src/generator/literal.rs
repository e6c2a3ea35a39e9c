//! Array, object and template literals.

use caroni_syntax::Name;
use caroni_syntax::ast::{
    Expr, ExpressionKind as Kind, Function, FunctionForm, Property, PropertyKey, Template,
};

use super::Generator;
use super::closure::Naming;
use super::emit::Value;
use super::folding::constant_number;
use crate::Instruction::*;
use crate::{Constant, Hint, Intrinsic, Register, RegisterList};

/// How many values of a literal are gathered in registers. The others are added one by one.
const MAX_GATHERED: usize = 64;

impl<'a> Generator<'a> {
    pub(super) fn array_literal(&mut self, elements: &'a [Expr<'a>], position: u32) {
        let site = self.frame.cache();
        if elements.len() > MAX_GATHERED
            && !self.has_room_for(elements.len() * size_of::<Constant>())
        {
            return;
        }
        if let Some(constants) = self.constant_elements(elements) {
            let elements = self.frame.constant(Constant::Elements(constants));
            return self.emit_at(position, CreateArrayFromConstant { elements, site });
        }
        let gathered = elements
            .iter()
            .take(MAX_GATHERED)
            .take_while(|element| !matches!(element.kind, Kind::Spread(_)));
        let (gathered, others) = elements.split_at(gathered.count());
        self.scoped(|g| {
            let values = g.register_list(gathered);
            g.emit_at(position, CreateArray { values, site });
        });
        if others.is_empty() {
            return;
        }
        self.scoped(|g| {
            let array = g.spill();
            for element in others {
                if let Kind::Spread(iterable) = element.kind {
                    let value = g.value_anywhere(iterable, 0);
                    g.at_subject(iterable.span.start, iterable.span);
                    g.intrinsic(Intrinsic::AppendSpread, &[Value::In(array), value]);
                } else {
                    g.value(element);
                    g.emit_at(position, AppendElement { array });
                }
            }
            g.load(array);
        });
    }

    fn constant_elements(&self, elements: &[Expr<'a>]) -> Option<Vec<Constant>> {
        let constant = |&element: &Expr<'a>| match element.kind {
            Kind::String(value) => Some(Constant::String(self.text(value))),
            _ => constant_number(element).map(Constant::Number),
        };
        if elements.is_empty() { None } else { elements.iter().map(constant).collect() }
    }

    pub(super) fn object_literal(&mut self, properties: &'a [Property<'a>], position: u32) {
        let names = self.leading_names(properties);
        let (gathered, others) = properties.split_at(names.len());
        self.scoped(|g| {
            let values = RegisterList { first: g.frame.top, count: names.len() as u32 };
            for (property, &name) in gathered.iter().zip(&names) {
                let value = match *property {
                    Property::Value(_, value)
                        if let Some(register) = g.variable_register(value, 0) =>
                    {
                        Value::In(register)
                    }
                    Property::Value(_, value) => {
                        g.named_value(value, Naming::Name(name));
                        Value::Accumulator
                    }
                    Property::Method(_, function) => {
                        g.closure(function, Naming::Name(name));
                        Value::Accumulator
                    }
                    Property::Prototype(_) | Property::Spread(_) => unreachable!("it has no name"),
                };
                g.register_with(value);
            }
            let more = others
                .iter()
                .filter(|property| matches!(property, Property::Value(..) | Property::Method(..)));
            let keys = Constant::Keys {
                names: names.iter().map(|&name| g.text(name)).collect(),
                more: more.count() as u32,
            };
            let (keys, site) = (g.frame.constant(keys), g.frame.cache());
            g.emit_at(position, CreateObject { keys, values, site });
        });
        if !others.is_empty() {
            let object = self.spill();
            others.iter().for_each(|property| self.scoped(|g| g.define_property(object, property)));
            self.load(object);
        }
    }

    /// The names of the first properties, as far as they can be evaluated before the object exists.
    fn leading_names(&self, properties: &[Property<'a>]) -> Vec<Name> {
        let mut names = Vec::new();
        for property in properties.iter().take(MAX_GATHERED) {
            let name = match *property {
                Property::Value(PropertyKey::Name(name), _) => name,
                Property::Method(PropertyKey::Name(name), function)
                    if function.head.form == FunctionForm::Method
                        && !function.facts.needs_home_object =>
                {
                    name
                }
                _ => break,
            };
            if names.contains(&name) || self.is_array_index(name) {
                break;
            }
            names.push(name);
        }
        names
    }

    fn define_property(&mut self, object: Register, property: &'a Property<'a>) {
        match *property {
            Property::Value(key, value) => {
                self.define_data(object, key, |g, naming| g.named_value(value, naming))
            }
            Property::Method(key, function) if function.head.form == FunctionForm::Method => {
                self.define_data(object, key, |g, naming| {
                    g.method_closure(function, naming, object)
                });
            }
            Property::Method(key, accessor) => self.define_method(object, key, accessor, true),
            Property::Prototype(value) => {
                self.value(value);
                self.intrinsic(
                    Intrinsic::SetLiteralPrototype,
                    &[Value::In(object), Value::Accumulator],
                );
            }
            Property::Spread(source) => {
                let value = self.value_anywhere(source, 0);
                self.at(source.span.start);
                self.intrinsic(Intrinsic::CopyDataProperties, &[Value::In(object), value]);
            }
        }
    }

    /// Evaluates a key into a new register, and gives the name of a function defined under it.
    pub(super) fn property_key(&mut self, key: PropertyKey<'a>) -> (Register, Naming<'a>) {
        match key {
            PropertyKey::Name(name) => {
                (self.register_with(Value::String(name)), Naming::Name(name))
            }
            PropertyKey::Private(name) => {
                self.load_internal(name);
                (self.spill(), Naming::Name(name))
            }
            PropertyKey::Computed(expression) => {
                self.value(expression);
                if !matches!(expression.kind, Kind::Number(_) | Kind::String(_)) {
                    self.at(expression.span.start);
                    self.emit(ToPropertyKey {});
                }
                let key = self.spill();
                (key, Naming::Key(key))
            }
        }
    }

    /// Defines a data property or a field with the value that `evaluate` loads.
    pub(super) fn define_data(
        &mut self,
        object: Register,
        key: PropertyKey<'a>,
        evaluate: impl FnOnce(&mut Self, Naming<'a>),
    ) {
        if let PropertyKey::Name(name) = key
            && !self.is_array_index(name)
        {
            evaluate(self, Naming::Name(name));
            let (name, cache) = (self.string(name), self.frame.cache());
            return self.emit(DefineNamed { object, name, cache });
        }
        let (key, naming) = self.property_key(key);
        evaluate(self, naming);
        self.define_keyed(object, key);
    }

    /// Defines an accessor, or a method that is not enumerable.
    pub(super) fn define_method(
        &mut self,
        object: Register,
        key: PropertyKey<'a>,
        function: &'a Function<'a>,
        enumerable: bool,
    ) {
        let target = self.register_with(Value::In(object));
        let (key, naming) = self.property_key(key);
        self.method_closure(function, naming, object);
        let values =
            [Value::In(target), Value::In(key), Value::Accumulator, Value::Boolean(enumerable)];
        match function.head.form {
            FunctionForm::Getter => self.intrinsic(Intrinsic::DefineGetter, &values),
            FunctionForm::Setter => self.intrinsic(Intrinsic::DefineSetter, &values),
            _ => self.intrinsic(Intrinsic::DefineMethod, &values[..3]),
        }
    }

    pub(super) fn template_literal(&mut self, template: &'a Template<'a>, position: u32) {
        let mut is_empty = true;
        let mut append = |g: &mut Self, load: &dyn Fn(&mut Self)| {
            if std::mem::take(&mut is_empty) {
                return load(g);
            }
            g.scoped(|g| {
                let lhs = g.spill();
                load(g);
                g.emit_at(position, Add { hint: Hint::default(), lhs });
            });
        };
        for (index, part) in template.parts.iter().enumerate() {
            let text = part.cooked.unwrap_or(Name::EMPTY);
            if text != Name::EMPTY || template.substitutions.is_empty() {
                append(self, &|g| g.load_value(Value::String(text)));
            }
            if let Some(substitution) = template.substitutions.get(index) {
                append(self, &|g| {
                    g.value(substitution);
                    g.at(substitution.span.start);
                    g.emit(ToString {});
                });
            }
        }
    }
}
