//! Where a function, or an object's constructor, stands in its source.

use foldhash::HashMap;

use super::Node;
use crate::*;

pub struct SourceLocation<'g> {
    pub script: Node<'g>,
    pub script_id: u32,
    pub position: LineAndColumn,
}

/// Finds locations. It indexes each script's lines outside the heap, which must not change.
#[derive(Default)]
pub struct Locator {
    later_line_starts: HashMap<u32, Vec<u32>>,
}

impl Locator {
    pub fn locate<'g>(&mut self, node: Node<'g>) -> Option<SourceLocation<'g>> {
        let info = match node.object.cast::<JsFunction>() {
            Some(function) => function.shared(),
            None => node.object.cast::<JsObject>()?.shape().constructor_info()?,
        };
        let script = info.script()?;
        let position = self.position(script, info.source_start());
        Some(SourceLocation { script: node.beside(script)?, script_id: script.id(), position })
    }

    pub fn position(&mut self, script: Raw<'_, Script>, offset: u32) -> LineAndColumn {
        let starts = (self.later_line_starts.entry(script.id()))
            .or_insert_with(|| script.later_line_starts().collect());
        let line = starts.partition_point(|&start| start <= offset);
        LineAndColumn { line: line as u32, column: offset - starts[..line].last().unwrap_or(&0) }
    }
}
