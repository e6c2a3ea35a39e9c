//! Inline caches in words, and the trace of their changes.

use std::fmt::{self, Display};

use caroni_bytecode::{CacheSlot, Instruction};

use crate::*;

const UNINITIALIZED: &str = "uninitialized";

/// An instruction that has a place in the feedback vector.
#[derive(Clone, Copy)]
pub(super) struct SiteUse<'h> {
    code: Raw<'h, Code>,
    instruction: Instruction,
    pub(super) offset: u32,
    pub(super) slot: CacheSlot,
}

impl<'h> Raw<'h, Code> {
    pub(super) fn site_uses(self) -> impl Iterator<Item = SiteUse<'h>> {
        let instructions = caroni_bytecode::instructions(self.bytecode().bytes());
        instructions.filter_map(move |(offset, instruction, _)| {
            Some(SiteUse {
                code: self,
                instruction,
                offset: offset as u32,
                slot: instruction.cache_slot()?,
            })
        })
    }
}

impl SiteUse<'_> {
    /// `LoadIC x`, after V8.
    pub(super) fn title(self) -> String {
        use Instruction::*;
        let (kind, name) = match self.instruction {
            GetNamed { name, .. } => ("LoadIC", Some(name)),
            SetNamed { name, .. } => ("StoreIC", Some(name)),
            DefineNamed { name, .. } => ("DefineNamedOwnIC", Some(name)),
            LoadGlobal { name, .. } | LoadGlobalForTypeof { name, .. } => {
                ("LoadGlobalIC", Some(name))
            }
            StoreGlobal { name, .. } => ("StoreGlobalIC", Some(name)),
            GetKeyed { .. } => ("KeyedLoadIC", None),
            SetKeyed { .. } => ("KeyedStoreIC", None),
            DefineKeyed { .. } => ("DefineKeyedOwnIC", None),
            InstanceOf { .. } => ("InstanceOfIC", None),
            Call { .. } | CallMethod { .. } => ("CallIC", None),
            Construct { .. } => ("Construct", None),
            _ => ("Literal", None),
        };
        name.map_or(kind.into(), |name| format!("{kind} {}", self.code.constant(name)))
    }

    /// The state, and what the site knows in it.
    pub(super) fn state(self) -> Option<(&'static str, String)> {
        use Instruction::*;
        let site = self.code.site(self.slot)?;
        Some(match self.instruction {
            GetKeyed { .. } | SetKeyed { .. } | DefineKeyed { .. } => keyed_state(site),
            Construct { .. }
            | CreateObject { .. }
            | CreateArray { .. }
            | CreateArrayFromConstant { .. } => {
                let is_old = site.entry.high_bits() & caroni_heap::PRETENURE != 0;
                let shape = site.entry.shape().map(|shape| shape.summary().to_string());
                (
                    if is_old { "allocates old" } else { "allocates young" },
                    shape.unwrap_or_default(),
                )
            }
            _ => shape_state(site),
        })
    }
}

fn shape_state(site: Site<'_>) -> (&'static str, String) {
    let entries: Vec<_> = match site.overflow() {
        _ if site.is_megamorphic() => return ("megamorphic", String::new()),
        Some(overflow) => overflow.cache_entries().collect(),
        None => vec![site.entry],
    };
    let filled = entries.into_iter().filter(|entry| entry.handler().access() != Access::Empty);
    let known: Vec<_> = filled.map(|entry| entry.summary().to_string()).collect();
    (state_of_count(known.len()), known.join("; "))
}

/// Elements are told apart by their kind alone, so only the sort of receiver makes a difference.
fn keyed_state(site: Site<'_>) -> (&'static str, String) {
    let (seen, mut receivers) = (site.keyed_feedback(), Vec::new());
    if seen.contains(KeyedFeedback::MANY_NAMES) {
        return ("megamorphic", "many keys".into());
    }
    if let Some((key, named)) = site.entry.weak().zip(site.named_site()) {
        let (state, known) = shape_state(named);
        let known = format!("key {key} {known}").trim_end().to_owned();
        if seen == KeyedFeedback::NAME || named.is_megamorphic() {
            return (state, known);
        }
        receivers.push(known);
    }
    if seen.intersects(KeyedFeedback::ELEMENT | KeyedFeedback::ABSENT) {
        let is_absent = seen.contains(KeyedFeedback::ABSENT);
        receivers.push(
            if is_absent { "fast elements, also absent ones" } else { "fast elements" }.into(),
        );
    }
    if seen.contains(KeyedFeedback::STRING) {
        receivers.push("characters".into());
    }
    let typed = ElementType::ALL.iter().filter(|&&it| seen.contains(KeyedFeedback::typed(it)));
    receivers.extend(typed.map(|element_type| format!("{element_type:?}Array")));
    (state_of_count(receivers.len()), receivers.join("; "))
}

fn state_of_count(receivers: usize) -> &'static str {
    [UNINITIALIZED, "monomorphic", "polymorphic"][receivers.min(2)]
}

impl CacheEntry<'_> {
    fn summary(self) -> impl Display {
        fmt::from_fn(move |f| {
            self.shape().map(|shape| write!(f, "{} ", shape.summary())).transpose()?;
            f.write_str(match self.handler().access() {
                _ if self.handler().is_accessor() => "(accessor)",
                Access::InObject => "(in-object)",
                Access::OutOfLine => "(out-of-line)",
                Access::Table if self.shape().is_none() => "(global)",
                Access::Table => "(prototype chain)",
                Access::StringTable => "any string (prototype chain)",
                Access::Missing => "(absent)",
                Access::Dictionary => "(table lookup)",
                Access::ArrayLength => "any array (length)",
                Access::StringLength => "any string (length)",
                Access::FunctionPrototype => "(prototype slot)",
                Access::AddInObject => "(adds in-object)",
                Access::AddOutOfLine => "(adds out-of-line)",
                Access::OrdinaryInstanceOf => "(ordinary)",
                Access::Empty | Access::Polymorphic | Access::Megamorphic => "",
            })
        })
    }
}

/// A traced site as it was before a change.
pub(crate) struct SiteTrace<'h> {
    site: SiteUse<'h>,
    before: (&'static str, String),
}

impl<'h> Site<'h> {
    /// Call this before a change, and [`SiteTrace::finish`] after it.
    #[inline]
    pub(crate) fn start_trace(self) -> Option<SiteTrace<'h>> {
        let is_tracing = self.code.isolate.tracer.topics.contains(Topics::INLINE_CACHES);
        if is_tracing { self.observe() } else { None }
    }

    #[cold]
    fn observe(self) -> Option<SiteTrace<'h>> {
        let code = self.code;
        if !code.isolate.tracer.follows(Topics::INLINE_CACHES, code.info()) {
            return None;
        }
        let is_this = |other: Site<'_>| {
            let mut entries = [other.entry].into_iter().chain(other.entry.named_entry());
            entries.any(|entry| entry.address() == self.entry.address())
        };
        let site = code.site_uses().find(|it| code.site(it.slot).is_some_and(is_this))?;
        Some(SiteTrace { site, before: site.state()? })
    }
}

impl SiteTrace<'_> {
    #[cold]
    pub(crate) fn finish(self) {
        let Self { site, before } = self;
        let Some((state, known)) =
            site.state().filter(|after| *after != before && after.0 != UNINITIALIZED)
        else {
            return;
        };
        let (title, place) = (site.title(), site.code.place_of(site.offset));
        let known = if known.is_empty() { known } else { format!(": {known}") };
        (site.code.isolate.tracer.output)(format_args!(
            "[{title} in {place}: {} -> {state}{known}]",
            before.0
        ));
    }
}
