//! Shapes in words, and the trace of their changes. Users know them by V8's name, *maps*.

use std::fmt::{self, Display};

use crate::*;

/// A shape with more properties shows its first and last few.
const MAX_SHOWN_KEYS: usize = 8;

/// V8's names.
impl Display for ElementsKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "NO_ELEMENTS",
            Self::PackedSmi => "PACKED_SMI_ELEMENTS",
            Self::HoleySmi => "HOLEY_SMI_ELEMENTS",
            Self::PackedDouble => "PACKED_DOUBLE_ELEMENTS",
            Self::HoleyDouble => "HOLEY_DOUBLE_ELEMENTS",
            Self::Packed => "PACKED_ELEMENTS",
            Self::Holey => "HOLEY_ELEMENTS",
            Self::Dictionary => "DICTIONARY_ELEMENTS",
        })
    }
}

impl Raw<'_, Shape> {
    /// `0x1a48 Point {x, y}`. The number is the shape's own while it lives.
    pub(crate) fn summary(self) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{:#x} ", self.id())?;
            let class = self.constructor_info().map(Raw::debug_name).filter(|it| !it.is_empty());
            match (class, self.instance_kind()) {
                (Some(name), _) => name.fmt(f)?,
                (None, Kind::PlainObject) => f.write_str("Object")?,
                (None, kind) => f.write_str(kind.description().name.trim_start_matches("Js"))?,
            }
            if self.has(ShapeFlags::UNIQUE) {
                f.write_str(" (prototype)")?;
            } else if self.has(ShapeFlags::DICTIONARY) {
                f.write_str(" (dictionary)")?;
            } else {
                write!(f, " {{{}}}", self.key_list())?;
            }
            if self.has(ShapeFlags::NOT_EXTENSIBLE) {
                f.write_str(" not extensible")?;
            }
            match self.elements_kind() {
                ElementsKind::None => Ok(()),
                kind => write!(f, " {kind}"),
            }
        })
    }

    fn key_list(self) -> String {
        let stored = self.properties().filter(|(_, details)| details.as_derived().is_none());
        let mut keys: Vec<_> = stored.map(|(key, _)| key.as_value().to_string()).collect();
        if keys.len() > MAX_SHOWN_KEYS {
            let hidden = MAX_SHOWN_KEYS / 2..keys.len() - MAX_SHOWN_KEYS / 2;
            keys.splice(hidden.clone(), [format!("...{} more", hidden.len())]);
        }
        keys.join(", ")
    }
}

/// Why a shape was made, or why one object left its shape.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ShapeChange {
    /// The first shape of a constructor's objects.
    InitialMap,
    /// The same, with as many in-object slots as the first objects needed.
    SlackTrimmed,
    Transition,
    /// Another elements kind, or no more extensibility.
    Variant,
    /// An object's properties moved to a table.
    Normalize,
    /// An object's elements moved to a table.
    NormalizeElements,
    /// An object's elements left their table.
    FastElements,
}

impl Cx<'_> {
    #[inline]
    pub(crate) fn trace_shape(
        &self,
        change: ShapeChange,
        from: Option<Local<'_, Shape>>,
        to: Local<'_, Shape>,
    ) {
        if self.isolate.tracer.topics.contains(Topics::SHAPES) {
            self.print_shape_change(change, from.map(|from| self.raw(from)), self.raw(to));
        }
    }

    /// The engine's own shapes for functions and built-ins, which store nothing, are left out.
    #[cold]
    fn print_shape_change(
        &self,
        change: ShapeChange,
        from: Option<Raw<'_, Shape>>,
        to: Raw<'_, Shape>,
    ) {
        let tracer = &self.isolate.tracer;
        let Some((code, offset)) = self.frames().find_map(|frame| frame.code_and_offset()) else {
            return;
        };
        let is_internal = match change {
            ShapeChange::Transition => to.stored_count() == 0,
            ShapeChange::Variant => {
                to.has(ShapeFlags::DICTIONARY) || to.instance_kind() == Kind::JsArray
            }
            _ => false,
        };
        if is_internal || !tracer.follows(Topics::SHAPES, code.info()) {
            return;
        }
        let from = from.map(|from| format!("{} -> ", from.summary())).unwrap_or_default();
        let slots = match change {
            ShapeChange::InitialMap | ShapeChange::SlackTrimmed => {
                format!(", {} in-object slots", to.in_object_capacity())
            }
            _ => String::new(),
        };
        let place = code.place_of(offset);
        (tracer.output)(format_args!("[map {change:?} in {place}: {from}{}{slots}]", to.summary()));
    }
}
