//! The parser of the URL standard.

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_heap::Charge;
use caroni_runtime::*;
use url::{Url, quirks};

/// The most that a code unit takes while it is parsed: three bytes, each with a percent sign, in a
/// string that doubles as it grows.
const BYTES_PER_UNIT: usize = 21;

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("parse", 2, parse),
        Property::method("change", 3, change),
        Property::method("origin", 1, |cx, args| {
            convert(cx, args, |href| {
                Url::parse(href).map_or("null".into(), |it| quirks::origin(&it))
            })
        }),
        Property::method("domainToASCII", 1, |cx, args| convert(cx, args, quirks::domain_to_ascii)),
        Property::method("domainToUnicode", 1, |cx, args| {
            convert(cx, args, quirks::domain_to_unicode)
        }),
    ],
);

static COMPONENTS: Record = Record {
    keys: &[
        "href", "protocol", "username", "password", "host", "hostname", "port", "pathname",
        "search", "hash",
    ],
};

/// A string, with a charge for what becomes of it.
fn text(cx: &mut Cx<'_>, value: Local<'_>) -> Result<(String, Charge)> {
    let string = cx.to_string(value)?;
    let charge = cx.charge(string.len() as usize * BYTES_PER_UNIT)?;
    Ok((string.to_rust_string(), charge))
}

fn components<'s>(cx: &mut Cx<'s>, url: Option<Url>) -> Result<Local<'s>> {
    use quirks::*;
    let Some(url) = url else { return Ok(cx.undefined()) };
    let getters =
        [href, protocol, username, password, host, hostname, port, pathname, search, hash];
    let values = getters.iter().map(|get| cx.new_string(get(&url)).map(Handle::upcast));
    let values = values.collect::<Result<Vec<_>>>()?;
    cx.new_record(&COMPONENTS, &values).map(Handle::upcast)
}

/// `parse(input, base)` gives the components, or undefined.
fn parse<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (input, _charge) = text(cx, args.get(0))?;
    let base = (!args.get(1).is_undefined()).then(|| text(cx, args.get(1))).transpose()?;
    let url = match &base {
        Some((base, _)) => Url::parse(base).and_then(|base| base.join(&input)),
        None => Url::parse(&input),
    };
    components(cx, url.ok())
}

/// `change(href, component, value)` gives the components after an assignment to one.
fn change<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [href, component, value] = args.take().map(|value| text(cx, value));
    let (href, component, (value, _charge)) = (href?, component?, value?);
    let url = Url::parse(&href.0).ok().map(|mut url| {
        // The standard has a setter ignore what it cannot take.
        match &*component.0 {
            "protocol" => quirks::set_protocol(&mut url, &value).unwrap_or(()),
            "username" => quirks::set_username(&mut url, &value).unwrap_or(()),
            "password" => quirks::set_password(&mut url, &value).unwrap_or(()),
            "host" => quirks::set_host(&mut url, &value).unwrap_or(()),
            "hostname" => quirks::set_hostname(&mut url, &value).unwrap_or(()),
            "port" => quirks::set_port(&mut url, &value).unwrap_or(()),
            "pathname" => quirks::set_pathname(&mut url, &value),
            "search" => quirks::set_search(&mut url, &value),
            _ => quirks::set_hash(&mut url, &value),
        }
        url
    });
    components(cx, url)
}

fn convert<'s>(cx: &mut Cx<'s>, args: Args<'s>, how: fn(&str) -> String) -> Result<Local<'s>> {
    let (input, _charge) = text(cx, args.get(0))?;
    cx.new_string(&how(&input)).map(Handle::upcast)
}
