//! The methods of Annex B that wrap a string in an HTML element.

use caroni_runtime::*;

use super::{find, this_string};

macro_rules! methods {
    ($($name:literal => $tag:literal $($attribute:literal)?,)*) => {&[$({
        const ATTRIBUTE: Option<&str> = [$(Some($attribute),)? None][0];
        Property::method($name, ATTRIBUTE.is_some() as u32, |cx, args| {
            create_html(cx, args, $tag, ATTRIBUTE)
        })
    }),*]};
}

pub static METHODS: &[Property] = methods! {
    "anchor" => "a" "name",
    "big" => "big",
    "blink" => "blink",
    "bold" => "b",
    "fixed" => "tt",
    "fontcolor" => "font" "color",
    "fontsize" => "font" "size",
    "italics" => "i",
    "link" => "a" "href",
    "small" => "small",
    "strike" => "strike",
    "sub" => "sub",
    "sup" => "sup",
};

/// CreateHTML
fn create_html<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    tag: &str,
    attribute: Option<&str>,
) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    let mut html = StringBuilder::new();
    html.push_str(cx, &format!("<{tag}"))?;
    if let Some(attribute) = attribute {
        let value = cx.to_flat_string(args.get(0))?;
        html.push_str(cx, &format!(" {attribute}=\""))?;
        let mut copied = 0;
        while let Some(quote) = find::find_unit(value.chars(cx), b'"'.into(), copied) {
            html.push_slice(cx, value, copied..quote)?;
            html.push_str(cx, "&quot;")?;
            copied = quote + 1;
        }
        html.push_slice(cx, value, copied..value.len() as usize)?;
        html.push_str(cx, "\"")?;
    }
    html.push_str(cx, ">")?;
    html.push(cx, string)?;
    html.push_str(cx, &format!("</{tag}>"))?;
    html.finish(cx).map(Handle::upcast)
}
