//! What each node is, and what it is called.

use std::fmt;

use super::Node;
use crate::*;

/// The sorts of node that the tools tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    /// An internal object of fixed size.
    Hidden,
    /// An internal array or table.
    Array,
    String,
    Object,
    Code,
    Closure,
    RegExp,
    /// The owner of memory outside the heap.
    Native,
    Rope,
    Slice,
    Symbol,
    BigInt,
    Shape,
}

/// The name of a node or an edge. None is copied until it is displayed.
#[derive(Clone, Copy)]
pub enum Label<'g> {
    Fixed(&'g str),
    /// The [text](Node::text) of this string.
    Text(Node<'g>),
    /// A symbol with this description, as a key.
    Symbol(Raw<'g, JsString>),
    /// A string that is not flat.
    Rope(Raw<'g, JsString>),
    Class(Class<'g>),
    /// The name that starts at this offset of a script's source.
    Identifier(Raw<'g, Script>, u32),
}

/// A name that takes some finding, and is the same for all objects of one shape.
#[derive(Clone, Copy)]
pub struct Class<'g>(Node<'g>);

impl<'g> Node<'g> {
    pub fn category(self) -> Category {
        match self.shape().instance_kind() {
            Kind::Latin1String | Kind::Utf16String => Category::String,
            Kind::SlicedString => Category::Slice,
            Kind::Latin1Rope | Kind::Utf16Rope => Category::Rope,
            Kind::Symbol => Category::Symbol,
            Kind::BigInt => Category::BigInt,
            Kind::Shape => Category::Shape,
            Kind::Foreign => Category::Native,
            Kind::Script
            | Kind::FunctionInfo
            | Kind::Code
            | Kind::MachineCode
            | Kind::OptimizedCode => Category::Code,
            Kind::JsFunction | Kind::JsBoundFunction => Category::Closure,
            Kind::JsRegExp => Category::RegExp,
            kind if kind.is_object() || kind == Kind::Context => Category::Object,
            kind if kind.description().tail.is_some() => Category::Array,
            _ => Category::Hidden,
        }
    }

    pub fn label(self) -> Label<'g> {
        let object = self.object;
        let name = match self.shape().instance_kind() {
            Kind::Latin1String | Kind::Utf16String => return Label::Text(self),
            Kind::JsFunction | Kind::FunctionInfo | Kind::Script | Kind::JsRegExp
                if self.is_half_made() =>
            {
                return Label::Class(Class(self));
            }
            Kind::JsFunction => {
                return self.string_label(object.expect::<JsFunction>().shared().debug_name());
            }
            Kind::FunctionInfo => {
                return self.string_label(object.expect::<FunctionInfo>().debug_name());
            }
            Kind::Script => return self.string_label(object.expect::<Script>().name()),
            Kind::JsRegExp => {
                return self.string_label(object.expect::<JsRegExp>().pattern().source().upcast());
            }
            Kind::SlicedString => "(sliced string)",
            Kind::Latin1Rope | Kind::Utf16Rope => "(concatenated string)",
            Kind::Symbol => "symbol",
            Kind::BigInt => "bigint",
            Kind::Shape => "system / Map",
            Kind::Elements => "(object elements)",
            Kind::PropertyArray => "(object properties)",
            Kind::Foreign if object.expect::<Foreign>().is_buffer_data() => {
                "system / JSArrayBufferData"
            }
            Kind::Foreign if let Some(name) = object.expect::<Foreign>().name() => name,
            Kind::JsBoundFunction => "native_bind",
            Kind::JsArguments => "Arguments",
            Kind::JsProxy => "Proxy",
            Kind::JsCoroutine => "Generator",
            _ => return Label::Class(Class(self)),
        };
        Label::Fixed(name)
    }

    /// Whether it still lacks the field that names it. The heap can be shown inside any allocation.
    fn is_half_made(self) -> bool {
        let offset = match self.shape().instance_kind() {
            Kind::JsFunction => JsFunction::SHARED_OFFSET,
            Kind::FunctionInfo => FunctionInfo::NAME_OFFSET,
            Kind::Script => Script::NAME_OFFSET,
            Kind::JsRegExp => JsRegExp::PATTERN_OFFSET,
            _ => return false,
        };
        // SAFETY: each of those kinds has that field.
        unsafe { self.target(offset) }.is_none()
    }

    fn string_label(self, string: Raw<'g, JsString>) -> Label<'g> {
        string.as_flat().and_then(|flat| self.beside(flat)).map_or(Label::Rope(string), Label::Text)
    }

    pub(super) fn key_label(self, key: Raw<'g, PropertyKey>) -> Label<'g> {
        let Some(symbol) = key.as_symbol() else { return self.string_label(key.expect()) };
        match symbol.description() {
            Some(name) if symbol.is_private() => self.string_label(name),
            Some(description) => Label::Symbol(description),
            None => Label::Fixed("<symbol>"),
        }
    }
}

impl Class<'_> {
    /// Equal keys have equal names.
    pub fn key(self) -> u32 {
        self.0.shape().id()
    }
}

impl Raw<'_, JsObject> {
    /// The prototype of a subclass inherits from its base class, but is no instance of that.
    fn is_class_prototype(self) -> bool {
        let key = self.isolate.roots.names[Name::Constructor as usize].local(self.isolate);
        let key = self.beside::<Value>(key).as_key();
        self.shape_has(ShapeFlags::UNIQUE) && key.is_some_and(|key| self.find_own(key).is_some())
    }
}

impl fmt::Display for Class<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(node) = *self;
        let Some(object) = node.object.cast::<JsObject>() else {
            return write!(formatter, "system / {}", node.description().name);
        };
        if object == node.graph.global_object().object {
            return formatter.write_str("global");
        }
        let is_instance =
            object.shape().constructor_info().is_some() || !object.is_class_prototype();
        let name = is_instance.then(|| object.constructor_name()).flatten();
        formatter.write_str(name.as_deref().unwrap_or("Object"))
    }
}

/// Long text is cut short.
impl fmt::Display for Label<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(name) => formatter.write_str(name),
            Self::Text(string) => string.object.fmt(formatter),
            Self::Symbol(description) => write!(formatter, "<symbol {description}>"),
            Self::Rope(string) => string.fmt(formatter),
            Self::Class(class) => class.fmt(formatter),
            &Self::Identifier(script, start) => {
                let source = script.source().chars();
                let rest = source.slice(source.len().min(start as usize)..source.len());
                char::decode_utf16(rest.iter())
                    .map_while(Result::ok)
                    .take_while(|&it| it.is_alphanumeric() || matches!(it, '$' | '_'))
                    .try_for_each(|character| character.fmt(formatter))
            }
        }
    }
}
