//! Where generated code came from, by the source map that a host has given its script.

use caroni_heap::Charge;

use crate::*;

/// How far from a function's start its name may stand, as in `async function* f` or `f = (`.
const NAME_REACH: usize = 20;

/// A place in an original file.
pub struct Original<'m> {
    pub file: &'m str,
    pub position: LineAndColumn,
    /// What the author called the identifier that starts exactly here.
    pub name: Option<&'m str>,
    /// The whole file, if the map has it.
    pub text: Option<&'m str>,
}

pub trait SourceMap: Send + 'static {
    fn original(&self, generated: LineAndColumn) -> Option<Original<'_>>;
}

impl Cx<'_> {
    /// The map lives as long as the script.
    pub fn set_source_map(
        &mut self,
        script: Local<'_, Script>,
        map: impl SourceMap,
        charge: Charge,
    ) -> Result<()> {
        // Lines are indexed now, since those who ask for an original may not allocate.
        self.locate(script, 0)?;
        let map: Box<dyn SourceMap> = Box::new(map);
        self.new_named_foreign("source map", map, charge).map(|map| script.set_source_map(map))
    }
}

impl<'h> Raw<'h, Script> {
    /// What an offset in the source was generated from.
    pub fn original(self, offset: u32) -> Option<Original<'h>> {
        self.source_map()?.get::<Box<dyn SourceMap>>()?.original(self.locate(offset))
    }
}

impl<'h> Raw<'h, FunctionInfo> {
    /// The name that the function had before a minifier changed it.
    pub fn original_name(self) -> Option<&'h str> {
        let script = self.script().filter(|script| script.source_map().is_some())?;
        let name = self.name().as_flat().filter(|name| !name.is_empty())?.chars();
        let (source, start) = (script.source().chars(), self.source_start() as usize);
        let after = start..start + NAME_REACH;
        let before = (start.saturating_sub(name.len() + NAME_REACH)..start).rev();
        let is_name =
            |&at: &usize| (at..).zip(name.iter()).all(|(at, it)| source.get(at) == Some(it));
        // A name before the function is its own only if none is inside: `f = function g() {}`.
        let parameters = after.clone().find(|&at| source.get(at) == Some(u16::from(b'(')));
        let inside = start..parameters.unwrap_or(after.end);
        inside.chain(before).filter(is_name).find_map(|at| script.original(at as u32)?.name)
    }
}
