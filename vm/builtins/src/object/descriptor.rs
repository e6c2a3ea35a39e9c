//! Property descriptors as scripts see them, and the functions of `Object` that take or give them.

use caroni_runtime::*;

use super::{for_each_key, require_object};

static DATA: Record = Record { keys: &["value", "writable", "enumerable", "configurable"] };
static ACCESSOR: Record = Record { keys: &["get", "set", "enumerable", "configurable"] };

/// The fields of a descriptor, in the order in which its object lists them.
const FIELDS: [Name; 6] =
    [Name::Value, Name::Writable, Name::Get, Name::Set, Name::Enumerable, Name::Configurable];

type Fields<'s> = [Option<Local<'s>>; FIELDS.len()];

fn fields_of<'a, 's: 'a>(cx: &Cx<'s>, descriptor: &PropertyDescriptor<'a>) -> Fields<'a> {
    let flag = |flag: Option<bool>| flag.map(|flag| cx.value(flag));
    let &PropertyDescriptor { value, get, set, writable, enumerable, configurable } = descriptor;
    [value, flag(writable), get, set, flag(enumerable), flag(configurable)]
}

fn with_fields(fields: Fields<'_>) -> PropertyDescriptor<'_> {
    let [value, writable, get, set, enumerable, configurable] = fields;
    let [writable, enumerable, configurable] =
        [writable, enumerable, configurable].map(|flag| flag.map(Handle::to_boolean));
    PropertyDescriptor { value, get, set, writable, enumerable, configurable }
}

/// FromPropertyDescriptor
pub(crate) fn from_property_descriptor<'s>(
    cx: &mut Cx<'s>,
    descriptor: Option<&PropertyDescriptor<'_>>,
) -> Result<Local<'s>> {
    let Some(descriptor) = descriptor else { return Ok(cx.undefined()) };
    let object = match fields_of(cx, descriptor) {
        [Some(value), Some(writable), _, _, Some(enumerable), Some(configurable)] => {
            cx.new_record(&DATA, &[value, writable, enumerable, configurable])?
        }
        [_, _, Some(get), Some(set), Some(enumerable), Some(configurable)] => {
            cx.new_record(&ACCESSOR, &[get, set, enumerable, configurable])?
        }
        partial => {
            let object = cx.new_object()?;
            for (name, field) in FIELDS.into_iter().zip(partial) {
                field.map_or(Ok(()), |field| {
                    cx.create_data_property_or_throw(object, name, field)
                })?;
            }
            object
        }
    };
    Ok(object.upcast())
}

/// ToPropertyDescriptor
pub(crate) fn to_property_descriptor<'s>(
    cx: &mut Cx<'s>,
    source: Local<'_>,
) -> Result<PropertyDescriptor<'s>> {
    let object = source.cast::<JsObject>().ok_or_else(|| {
        cx.type_error(format_args!("Property description must be an object: {source}"))
    })?;
    let field = |cx: &mut Cx<'s>, name: Name| {
        cx.has_property(object, name)?.then(|| cx.get(object, name)).transpose()
    };
    let function = |cx: &mut Cx<'s>, name: Name, role: &str| match field(cx, name)? {
        Some(value) if !value.is_callable() && !value.is_undefined() => {
            Err(cx.type_error(format_args!("{role} must be a function: {value}")))
        }
        function => Ok(function),
    };
    let descriptor = PropertyDescriptor {
        enumerable: field(cx, Name::Enumerable)?.map(Handle::to_boolean),
        configurable: field(cx, Name::Configurable)?.map(Handle::to_boolean),
        value: field(cx, Name::Value)?,
        writable: field(cx, Name::Writable)?.map(Handle::to_boolean),
        get: function(cx, Name::Get, "Getter")?,
        set: function(cx, Name::Set, "Setter")?,
    };
    if descriptor.is_accessor() && descriptor.is_data() {
        return Err(cx.type_error(
            "Invalid property descriptor. Cannot both specify accessors and a value or writable \
             attribute",
        ));
    }
    Ok(descriptor)
}

/// ObjectDefineProperties
pub(super) fn object_define_properties(
    cx: &mut Cx<'_>,
    object: Local<'_, JsObject>,
    properties: Local<'_>,
) -> Result<()> {
    let properties = cx.to_object(properties)?;
    // Every descriptor is read before any is applied. Each waits here: its fields, then its key.
    let pending = cx.new_list()?;
    cx.for_each_enumerable(
        properties,
        |_| true,
        |cx, key, source| {
            let descriptor = to_property_descriptor(cx, source)?;
            let entry = cx.allocate_array::<FixedArray>(FIELDS.len() + 1)?;
            for (index, field) in fields_of(cx, &descriptor).into_iter().enumerate() {
                field.inspect(|&field| entry.set_at(index, field));
            }
            entry.set_at(FIELDS.len(), key.as_value());
            pending.push(cx, entry)
        },
    )?;
    (0..pending.len()).try_for_each(|index| {
        cx.scope(|cx, _| {
            let entry = cx.raw(pending).get(index).expect::<FixedArray>();
            let fields = std::array::from_fn(|field| Some(cx.root(entry.try_at(field)?)));
            let key = cx.root(entry.at(FIELDS.len()));
            cx.define_property_or_throw(object, key, &with_fields(fields))
        })
    })
}

pub(super) fn define_properties<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = require_object(cx, args.get(0), "Object.defineProperties")?;
    object_define_properties(cx, object, args.get(1))?;
    Ok(object.upcast())
}

pub(super) fn define_property<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let object = require_object(cx, args.get(0), "Object.defineProperty")?;
    let key = cx.to_property_key(args.get(1))?;
    let descriptor = to_property_descriptor(cx, args.get(2))?;
    cx.define_property_or_throw(object, key, &descriptor)?;
    Ok(object.upcast())
}

pub(super) fn get_own_property_descriptor<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    let object = cx.to_object(args.get(0))?;
    let descriptor = cx.get_own_property(object, args.get(1))?;
    from_property_descriptor(cx, descriptor.as_ref())
}

pub(super) fn get_own_property_descriptors<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    let object = cx.to_object(args.get(0))?;
    let (keys, descriptors) = (cx.own_keys(object)?, cx.new_object()?);
    for_each_key(cx, keys, |cx, key| {
        let Some(descriptor) = cx.get_own_property(object, key)? else { return Ok(()) };
        let descriptor = from_property_descriptor(cx, Some(&descriptor))?;
        cx.create_data_property_or_throw(descriptors, key, descriptor)
    })?;
    Ok(descriptors.upcast())
}
