//! What stands before an object's entries: its class, or what a function, error or date is.

use caroni_runtime::*;

use super::{entries, primitive};

/// Longer stacks, patterns and messages are cut short.
const MAX_TEXT: usize = 1 << 20;

pub(super) struct Heading {
    /// Empty for a plain object or array.
    text: String,
    /// What stands for the object when it is too deep to be opened.
    pub(super) collapsed: String,
    /// It has entries besides its properties.
    pub(super) has_items: bool,
    /// The text says all that there is to say of an object without properties.
    is_complete: bool,
    is_list: bool,
}

impl Heading {
    pub(super) fn of(
        cx: &mut Cx<'_>,
        object: Local<'_, JsObject>,
        indentation: usize,
    ) -> Result<Self> {
        let size = entries::item_count(cx, object)?;
        let class = Class::of(cx, object)?;
        let is_list = entries::is_list(object);
        let description = describe(cx, object, &class, indentation)?;
        let is_complete = description.is_some();
        let text = description.unwrap_or_else(|| match (object.kind(), size) {
            (Some(Kind::JsArguments), _) => "[Arguments]".into(),
            (Some(Kind::JsArray), _) if class.is("Array") => String::new(),
            (_, Some(size)) => class.title(&format!("({size})")),
            _ if class.is("Object") => String::new(),
            _ => class.title(""),
        });
        let has_items = size.is_some_and(|size| size > 0) || entries::has_state(object);
        let collapsed =
            if class.has_prototype { format!("[{}]", class.title("")) } else { class.title("") };
        Ok(Self { text, collapsed, has_items, is_complete, is_list })
    }

    pub(super) fn alone(self) -> String {
        if self.is_complete { self.text } else { format!("{}{}", self.opening(), self.closing()) }
    }

    pub(super) fn opening(&self) -> String {
        let space = if self.text.is_empty() { "" } else { " " };
        format!("{}{space}{}", self.text, if self.is_list { '[' } else { '{' })
    }

    pub(super) fn closing(&self) -> char {
        if self.is_list { ']' } else { '}' }
    }
}

struct Class {
    name: String,
    has_prototype: bool,
    /// `Symbol.toStringTag`, if it adds to the name.
    tag: Option<String>,
}

impl Class {
    fn of(cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<Self> {
        let has_prototype = cx.raw(object).direct_prototype().is_some();
        let fallback = if object.is::<JsArray>() { "Array" } else { "Object" };
        let name = cx.raw(object).constructor_name().unwrap_or_else(|| fallback.into());
        let tag = cx.get(object, WellKnown::ToStringTag)?.cast::<JsString>();
        let tag = tag.map(|tag| tag.to_string()).filter(|tag| !tag.is_empty() && *tag != name);
        Ok(Self { name, has_prototype, tag })
    }

    fn is(&self, name: &str) -> bool {
        self.has_prototype && self.tag.is_none() && self.name == name
    }

    fn title(&self, size: &str) -> String {
        let name = &self.name;
        let tag = self.tag.as_ref().map(|tag| format!(" [{tag}]")).unwrap_or_default();
        match self.has_prototype {
            true => format!("{name}{size}{tag}"),
            false => format!("[{name}{size}: null prototype]{tag}"),
        }
    }
}

/// The text of an object that is more than a container.
fn describe(
    cx: &mut Cx<'_>,
    object: Local<'_, JsObject>,
    class: &Class,
    indentation: usize,
) -> Result<Option<String>> {
    let wrapper = |cx: &mut Cx<'_>, value: Local<'_>| {
        Ok(format!("[{}: {}]", class.name, primitive::show(cx, value, indentation)?))
    };
    let description = match object.kind() {
        _ if object.is_callable() => function(cx, object, class),
        _ if !class.has_prototype => return Ok(None),
        Some(Kind::JsError) => error(cx, object, indentation),
        Some(Kind::JsRegExp) => text_of(cx, object.upcast()),
        Some(Kind::JsDate) if object.expect::<JsDate>().time().is_nan() => {
            Ok("Invalid Date".into())
        }
        Some(Kind::JsDate) => cx.invoke(object, "toISOString", &[]).and_then(|it| text_of(cx, it)),
        Some(Kind::JsWrapper) => {
            let value = object.expect::<JsWrapper>().primitive(cx);
            wrapper(cx, value)
        }
        Some(Kind::JsStringWrapper) => {
            let value = object.expect::<JsStringWrapper>().primitive(cx);
            wrapper(cx, value.upcast())
        }
        _ => return Ok(None),
    };
    description.map(Some)
}

fn text_of(cx: &mut Cx<'_>, value: Local<'_>) -> Result<String> {
    let text = cx.to_flat_string(value)?.chars(cx);
    Ok(text.slice(0..text.len().min(MAX_TEXT)).to_string())
}

fn function_name(cx: &mut Cx<'_>, function: Local<'_, JsObject>) -> Result<Option<String>> {
    let name = cx.get(function, "name")?.cast::<JsString>();
    Ok(name.filter(|name| !name.is_empty()).map(|name| name.to_string()))
}

fn function(cx: &mut Cx<'_>, function: Local<'_, JsObject>, class: &Class) -> Result<String> {
    let name = function_name(cx, function)?;
    let source = cx.raw(function).cast::<JsFunction>().and_then(|it| it.shared().source_text());
    let says_class = source.is_some_and(|text| text.slice(0..text.len().min(5)) == "class");
    if !(says_class && function.is_constructor()) {
        let name = name.map_or(" (anonymous)".into(), |name| format!(": {name}"));
        let kind = if class.name.ends_with("Function") { &class.name } else { "Function" };
        return Ok(format!("[{kind}{name}]"));
    }
    let parent = cx.get_prototype_of(function)?.map_or(Ok(None), |it| function_name(cx, it))?;
    let extends = parent.map(|parent| format!(" extends {parent}")).unwrap_or_default();
    Ok(format!("[class {}{extends}]", name.as_deref().unwrap_or("(anonymous)")))
}

fn error(cx: &mut Cx<'_>, error: Local<'_, JsObject>, indentation: usize) -> Result<String> {
    let stack = cx.get(error, "stack")?;
    let has_stack = stack.cast::<JsString>().is_some_and(|stack| !stack.is_empty());
    let text = text_of(cx, if has_stack { stack } else { error.upcast() })?;
    let text = if text.contains("\n    at ") { text } else { format!("[{text}]") };
    Ok(text.replace('\n', &format!("\n{:indentation$}", "")))
}
