//! `JSON.stringify`

use caroni_runtime::*;

use super::circle::Link;
use super::quote::quote_json_string;

const MAX_GAP: usize = 10;

/// The specification's JSON Serialization Record, with the text so far.
struct Serializer<'s> {
    replacer: Option<Local<'s>>,
    property_list: Option<Local<'s, List>>,
    gap: Vec<u16>,
    depth: usize,
    to_json: Key<'s>,
    json: StringBuilder,
}

pub fn stringify<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [value, replacer, space] = args.take();
    let is_list = !replacer.is_callable() && cx.is_array(replacer)?;
    let mut serializer = Serializer {
        replacer: replacer.is_callable().then_some(replacer),
        property_list: is_list.then(|| property_list(cx, replacer.expect())).transpose()?,
        gap: gap(cx, space)?,
        depth: 0,
        to_json: "toJSON".to_key(cx)?,
        json: StringBuilder::new(),
    };
    let (wrapper, key) = (cx.new_record(&super::WRAPPER, &[value])?, cx.name_key(Name::Empty));
    let Some(value) = serializer.resolve(cx, wrapper, key)? else { return Ok(cx.undefined()) };
    serializer.write(cx, value, key, None)?;
    serializer.json.finish(cx).map(Handle::upcast)
}

/// The primitive for a Number or String object, or else the value itself.
fn unwrap_number_or_string<'s>(cx: &mut Cx<'s>, value: Local<'s>) -> Result<Local<'s>> {
    if value.is::<JsStringWrapper>() {
        cx.to_string(value).map(Handle::upcast)
    } else if wrapped(cx, value).is_some_and(|primitive| primitive.is_number()) {
        cx.to_number(value).map(|number| cx.value(number))
    } else {
        Ok(value)
    }
}

fn wrapped<'s>(cx: &Cx<'s>, value: Local<'_>) -> Option<Local<'s>> {
    value.cast::<JsWrapper>().map(|wrapper| wrapper.primitive(cx))
}

/// The distinct keys that an array names.
fn property_list<'s>(cx: &mut Cx<'s>, array: Local<'_, JsObject>) -> Result<Local<'s, List>> {
    let (list, seen) = (cx.new_list()?, cx.object_create(None)?);
    for index in 0..cx.length_of_array_like(array)? {
        cx.scope(|cx, _| {
            cx.poll()?;
            let item = cx.get(array, index)?;
            let is_number = wrapped(cx, item).unwrap_or(item).is_number();
            if is_number || item.is::<JsString>() || item.is::<JsStringWrapper>() {
                let key = cx.to_string(item)?.to_key(cx)?;
                if !cx.has_own_property(seen, key)? {
                    cx.create_data_property_or_throw(seen, key, true)?;
                    list.push(cx, key.as_value())?;
                }
            }
            Ok(())
        })?;
    }
    Ok(list)
}

fn gap<'s>(cx: &mut Cx<'s>, space: Local<'s>) -> Result<Vec<u16>> {
    let space = unwrap_number_or_string(cx, space)?;
    Ok(match space.cast::<JsString>() {
        Some(string) => cx.flatten(string)?.chars(cx).iter().take(MAX_GAP).collect(),
        None => vec![b' '.into(); (space.as_number().unwrap_or(0.0) as usize).min(MAX_GAP)],
    })
}

impl Serializer<'_> {
    /// The first half of SerializeJSONProperty: the value to write, unless it is to be left out.
    fn resolve<'s>(
        &self,
        cx: &mut Cx<'s>,
        holder: Local<'_, JsObject>,
        key: Key<'_>,
    ) -> Result<Option<Local<'s>>> {
        cx.poll()?;
        let mut value = cx.get(holder, key)?;
        if value.is::<JsObject>() || value.is::<BigInt>() {
            let to_json = cx.get_v(value, self.to_json)?;
            if to_json.is_callable() {
                let name = key.to_value(cx)?;
                value = cx.call(to_json, value, &[name])?;
            }
        }
        if let Some(replacer) = self.replacer {
            let name = key.to_value(cx)?;
            value = cx.call(replacer, holder, &[name, value])?;
        }
        if value.is::<JsObject>() {
            value = unwrap_number_or_string(cx, value)?;
            value = wrapped(cx, value).filter(|it| !it.is::<Symbol>()).unwrap_or(value);
        }
        let is_left_out = value.is_undefined() || value.is::<Symbol>() || value.is_callable();
        Ok((!is_left_out).then_some(value))
    }

    /// The second half of SerializeJSONProperty.
    fn write(
        &mut self,
        cx: &mut Cx<'_>,
        value: Local<'_>,
        key: Key<'_>,
        parent: Option<&Link<'_>>,
    ) -> Result<()> {
        let Some(object) = value.cast::<JsObject>().filter(|object| !object.is::<JsRawJson>())
        else {
            return self.write_leaf(cx, value);
        };
        cx.check_stack()?;
        let is_array = cx.is_array(value)?;
        let link = Link { object, key, parent };
        link.refuse_circle(cx)?;
        self.push(cx, if is_array { "[" } else { "{" })?;
        let start = self.json.len();
        self.depth += 1;
        if is_array {
            self.write_elements(cx, &link)?
        } else {
            self.write_properties(cx, &link)?
        }
        self.depth -= 1;
        if self.json.len() > start {
            self.new_line(cx)?;
        }
        self.push(cx, if is_array { "]" } else { "}" })
    }

    /// Not inlined, to keep its buffers out of the frames of the recursion.
    #[inline(never)]
    fn write_leaf(&mut self, cx: &mut Cx<'_>, value: Local<'_>) -> Result<()> {
        if let Some(string) = value.cast::<JsString>() {
            let string = cx.flatten(string)?;
            quote_json_string(cx, &mut self.json, string)
        } else if let Some(integer) = value.as_smi() {
            self.push(cx, itoa::Buffer::new().format(integer))
        } else if let Some(number) = value.as_number().filter(|number| number.is_finite()) {
            self.push(cx, ryu_js::Buffer::new().format_finite(number))
        } else if let Some(boolean) = value.as_boolean() {
            self.push(cx, if boolean { "true" } else { "false" })
        } else if let Some(raw) = value.cast::<JsRawJson>() {
            let text = cx.get(raw, "rawJSON")?;
            self.json.push(cx, text.expect::<JsString>())
        } else if value.is::<BigInt>() {
            Err(cx.type_error("Do not know how to serialize a BigInt"))
        } else {
            self.push(cx, "null")
        }
    }

    /// SerializeJSONArray, between the brackets.
    fn write_elements(&mut self, cx: &mut Cx<'_>, link: &Link<'_>) -> Result<()> {
        let length = cx.length_of_array_like(link.object)?;
        cx.check_string_length(2 * length as usize)?;
        (0..length).try_for_each(|index| {
            cx.scope(|cx, _| {
                let key = index.to_key(cx)?;
                let value = self.resolve(cx, link.object, key)?.unwrap_or(cx.null());
                self.begin_member(cx, index == 0)?;
                self.write(cx, value, key, Some(link))
            })
        })
    }

    /// SerializeJSONObject, between the braces.
    fn write_properties(&mut self, cx: &mut Cx<'_>, link: &Link<'_>) -> Result<()> {
        let keys = match self.property_list {
            Some(list) => list,
            None => cx.enumerable_own_keys(link.object)?,
        };
        let start = self.json.len();
        (0..keys.len()).try_for_each(|index| {
            cx.scope(|cx, _| {
                let key = keys.get(cx, index).to_key(cx)?;
                let Some(value) = self.resolve(cx, link.object, key)? else { return Ok(()) };
                self.begin_member(cx, self.json.len() == start)?;
                let name = key.to_value(cx)?.expect();
                quote_json_string(cx, &mut self.json, name)?;
                self.push(cx, if self.gap.is_empty() { ":" } else { ": " })?;
                self.write(cx, value, key, Some(link))
            })
        })
    }

    fn begin_member(&mut self, cx: &mut Cx<'_>, is_first: bool) -> Result<()> {
        if !is_first {
            self.push(cx, ",")?;
        }
        self.new_line(cx)
    }

    #[inline]
    fn new_line(&mut self, cx: &mut Cx<'_>) -> Result<()> {
        if self.gap.is_empty() {
            return Ok(());
        }
        self.push(cx, "\n")?;
        (0..self.depth).try_for_each(|_| self.json.push_chars(cx, Chars::Utf16(&self.gap)))
    }

    #[inline]
    fn push(&mut self, cx: &mut Cx<'_>, ascii: &str) -> Result<()> {
        self.json.push_chars(cx, Chars::Latin1(ascii.as_bytes()))
    }
}
