//! What `%DebugPrint` says of a value.

use std::fmt::{self, Display, Formatter};

use crate::*;

/// The most properties, elements or transitions that are listed.
const MAX_LISTED: usize = 100;

pub(super) struct DebugPrint<'h>(pub(super) Raw<'h>);

impl Display for DebugPrint<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let value = self.0;
        let Some(kind) = value.kind() else {
            let sort = if value.word().is_smi() {
                "Smi"
            } else if value.is_number() {
                "Double"
            } else {
                "Constant"
            };
            return write!(f, "DebugPrint: {sort} {value}\n - size: 0 bytes, held in its slot");
        };
        write!(f, "DebugPrint: [{kind:?}] {}", brief(value))?;
        let Some(object) = value.cast::<JsObject>() else {
            return write!(f, "\n - size: {} bytes", size(value));
        };
        write_shape(f, object.shape())?;
        let stores =
            [object.named_store(), object.element_store()].map(|store| store.map_or(0, store_size));
        let [named, elements] = stores;
        let (own, total) = (size(value), size(value) + named + elements);
        write!(
            f,
            "\n - size: {total} bytes (object {own}, properties {named}, elements {elements})"
        )?;
        write_properties(f, object)?;
        write_elements(f, object)?;
        value.cast::<JsFunction>().map_or(Ok(()), |function| write_function(f, function.shared()))
    }
}

fn size(object: Raw<'_>) -> usize {
    // SAFETY: callers pass heap objects, and a handle is to a live one.
    unsafe { object.isolate.heap.size_of(object.address()) }
}

fn store_size(store: Raw<'_>) -> usize {
    let index = store.cast::<PropertyTable>().and_then(|table| table.index());
    let items = store.cast::<ElementQueue>().map(|queue| queue.items().upcast());
    size(store) + index.map(Handle::upcast).or(items).map_or(0, size)
}

fn brief(value: Raw<'_>) -> String {
    match (value.cast::<JsFunction>(), value.cast::<JsArray>()) {
        (Some(function), _) => format!("#<Function {}>", function.shared().debug_name()),
        (_, Some(array)) => format!("#<Array({})>", array.length()),
        _ if value.is_hole() => "<hole>".into(),
        _ => value.quoted(),
    }
}

fn write_list(f: &mut Formatter<'_>, mut items: impl Iterator<Item = impl Display>) -> fmt::Result {
    items.by_ref().take(MAX_LISTED).try_for_each(|item| write!(f, "\n     {item}"))?;
    match items.count() {
        0 => Ok(()),
        more => write!(f, "\n     ...{more} more"),
    }
}

fn write_shape(f: &mut Formatter<'_>, shape: Raw<'_, Shape>) -> fmt::Result {
    write!(f, "\n - map: {}", shape.summary())?;
    let parent = shape.back_pointer().map_or("none".into(), |parent| parent.summary().to_string());
    write!(f, "\n - back pointer: {parent}")?;
    if shape.children().next().is_some() {
        f.write_str("\n - transitions:")?;
        write_list(f, shape.children().map(Raw::summary))?;
    }
    let prototype = shape.prototype().map_or("null".into(), |prototype| brief(prototype.upcast()));
    write!(f, "\n - prototype: {prototype}")
}

fn write_properties(f: &mut Formatter<'_>, object: Raw<'_, JsObject>) -> fmt::Result {
    let shape = object.shape();
    if let Some(table) = object.property_table() {
        let sort = if shape.has(ShapeFlags::UNIQUE) { "prototype table" } else { "dictionary" };
        write!(f, "\n - properties: {sort}, {} of {} entries", table.live(), table.capacity())?;
        return write_list(f, table.keys().filter_map(|(_, key)| property(object, key)));
    }
    let (stored, slots) = (shape.stored_count(), u16::from(shape.in_object_capacity()));
    write!(f, "\n - properties: fast, {} of {slots} in-object slots", stored.min(slots))?;
    if let Some(array) = object.property_array() {
        write!(f, ", {} of {} out-of-line", stored.saturating_sub(slots), array.slot_count())?;
    }
    write_list(f, shape.properties().filter_map(|(key, _)| property(object, key)))
}

/// `x: 1 (in-object)`. A property that is computed from the object's own fields takes no room.
fn property(object: Raw<'_, JsObject>, key: Raw<'_, PropertyKey>) -> Option<impl Display> {
    let Found { details, location } = object.find_own(key)?;
    let place = match location {
        Location::Derived(_) => return None,
        Location::InObject(_) => " (in-object)",
        Location::OutOfLine(_) => " (out-of-line)",
        _ => "",
    };
    Some(fmt::from_fn(move |f| {
        let value = match details {
            _ if details.is_plain() => brief(object.read(location)),
            _ if details.is_deferred() => "<built-in, not made yet>".into(),
            _ if details.is_accessor() => "<accessor>".into(),
            _ => "<parameter>".into(),
        };
        write!(f, "{}: {value}{place}", key.as_value())
    }))
}

fn write_elements(f: &mut Formatter<'_>, object: Raw<'_, JsObject>) -> fmt::Result {
    let queue = object.element_queue();
    write!(f, "\n - elements: {}", queue.map_or(object.elements_kind(), Handle::held_kind))?;
    let length = object.cast::<JsArray>().map(|array| array.length() as usize);
    length.map(|length| write!(f, ", length {length}")).transpose()?;
    if let Some(table) = object.element_table() {
        write!(f, ", {} of {} entries", table.live(), table.capacity())?;
        return write_list(f, table.keys().filter_map(|(_, key)| property(object, key)));
    }
    let Some(store) = object.fast_elements().or(queue.map(|it| it.items())) else { return Ok(()) };
    write!(f, ", capacity {}", store.slot_count())?;
    queue.map(|queue| write!(f, ", a queue from slot {}", queue.start())).transpose()?;
    let element = |index| store.slot(queue.map_or(0, |it| it.start()) as usize + index);
    let (mut start, end) = (0, length.unwrap_or(store.slot_count()));
    let runs = std::iter::from_fn(|| {
        let (first, value) = (start, (start < end).then(|| element(start))?);
        start += (first..end).take_while(|&at| element(at).word() == value.word()).count();
        let last = start - 1;
        Some(fmt::from_fn(move |f| match last - first {
            0 => write!(f, "{first}: {}", brief(value)),
            _ => write!(f, "{first}-{last}: {}", brief(value)),
        }))
    });
    write_list(f, runs)
}

fn write_function(f: &mut Formatter<'_>, info: Raw<'_, FunctionInfo>) -> fmt::Result {
    write!(f, "\n - function: {}\n - tier: {:?}", info.place(info.source_start()), info.tier())?;
    let Some(code) = info.code() else {
        return f.write_str("\n - bytecode: none\n - feedback vector: not allocated");
    };
    write!(f, "\n - bytecode: {} bytes", code.bytecode().tail_len())?;
    let Some(feedback) = code.feedback() else {
        return f.write_str("\n - feedback vector: not allocated");
    };
    write!(f, "\n - feedback vector: {} slots", feedback.tail_len())?;
    let sites = code.site_uses().filter_map(|site| {
        let (state, known) = site.state()?;
        let at = info.script()?.locate(code.position_at(site.offset).offset);
        let (title, line, column) = (site.title(), at.line + 1, at.column + 1);
        let separator = if known.is_empty() { "" } else { ": " };
        Some(format!("#{} {title} at {line}:{column}: {state}{separator}{known}", site.slot.0))
    });
    write_list(f, sites)
}
