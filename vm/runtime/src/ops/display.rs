//! Values as error messages show them. Nothing here runs a script or allocates in the heap.

use std::fmt::{self, Display};

use crate::*;

/// Longer text is cut short.
const MAX_SHOWN: usize = 512;

impl<'h> Raw<'h, JsObject> {
    /// The name of the object's class, as far as it can be told without running a script.
    pub fn constructor_name(self) -> Option<String> {
        let of_info = |info: Raw<'h, FunctionInfo>| {
            Some(info.debug_name().to_string()).filter(|name| !name.is_empty())
        };
        let key = self
            .beside::<Value>(
                self.isolate.roots.names[Name::Constructor as usize].local(self.isolate),
            )
            .as_key()?;
        let of_prototype = |link: Self| match link.find_own(key)? {
            Found { details, location: Location::Table(entry) } if details.is_deferred() => {
                match link.recipe_at(entry).recipe {
                    Recipe::Object(Template { base: Base::Function(native, _), .. }) => {
                        Some(native.name.to_owned())
                    }
                    _ => None,
                }
            }
            _ => of_info(link.peek_own(key)?.cast::<JsFunction>()?.shared()),
        };
        let mut prototypes =
            std::iter::successors(self.direct_prototype(), |link| link.direct_prototype());
        self.shape()
            .constructor_info()
            .and_then(of_info)
            .or_else(|| prototypes.find_map(of_prototype))
    }
}

fn write_string(string: Raw<'_, JsString>, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut start = string;
    while let Some(rope) = start.cast::<Rope>().filter(|rope| rope.len() as usize > MAX_SHOWN) {
        start = rope.halves().0;
    }
    match start.as_flat() {
        Some(flat) => flat.chars().slice(0..MAX_SHOWN.min(flat.len() as usize)).fmt(formatter)?,
        None => formatter.write_str(&start.to_rust_string())?,
    }
    formatter.write_str(if string.len() as usize > MAX_SHOWN { "..." } else { "" })
}

impl<P: Place> Display for Handle<'_, P, JsString> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_string(self.peek(), formatter)
    }
}

impl<P: Place> Display for Handle<'_, P, Value> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.peek();
        if let Some(number) = value.as_number() {
            formatter.write_str(ryu_js::Buffer::new().format(number))
        } else if let Some(boolean) = value.as_boolean() {
            boolean.fmt(formatter)
        } else if let Some(string) = value.cast::<JsString>() {
            string.fmt(formatter)
        } else if let Some(symbol) = value.cast::<Symbol>() {
            match symbol.description() {
                Some(name) if symbol.is_private() => name.fmt(formatter),
                Some(description) => write!(formatter, "Symbol({description})"),
                None => formatter.write_str("Symbol()"),
            }
        } else if let Some(integer) = value.cast::<BigInt>() {
            if integer.tail_len() > MAX_SHOWN {
                formatter.write_str("a very large BigInt")
            } else {
                integer.to_big().fmt(formatter)
            }
        } else if let Some(function) = value.cast::<JsFunction>() {
            match function.shared().source_text() {
                Some(text) => text.slice(0..text.len().min(MAX_SHOWN)).fmt(formatter),
                None => {
                    write!(formatter, "function {}() {{ [native code] }}", function.shared().name())
                }
            }
        } else if value.is::<JsArray>() {
            formatter.write_str("[object Array]")
        } else if let Some(name) = value.cast::<JsObject>().and_then(Raw::constructor_name) {
            write!(formatter, "#<{name}>")
        } else {
            formatter.write_str(match value.word() {
                Word::NULL => "null",
                Word::UNDEFINED => "undefined",
                _ => "#<Object>",
            })
        }
    }
}

impl<P: Place> Handle<'_, P, Value> {
    /// Its type, followed by the value of a primitive: `number 3`.
    pub fn with_type(self) -> String {
        match self.type_name().text() {
            type_name if self.is::<JsObject>() || self.is_undefined() => type_name.into(),
            type_name => format!("{type_name} {}", self.quoted()),
        }
    }

    /// As its `Display`, but a string stands in double quotes.
    pub fn quoted(self) -> String {
        if self.is::<JsString>() { format!("\"{self}\"") } else { self.to_string() }
    }
}
