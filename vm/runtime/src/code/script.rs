//! Source text, and positions in it.

use std::ops::Range;

use crate::*;

/// Both count from 0, and a column is a UTF-16 code unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineAndColumn {
    pub line: u32,
    pub column: u32,
}

fn is_line_terminator(unit: u16) -> bool {
    matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029)
}

impl<'h> Raw<'h, Script> {
    /// Where each line but the first starts.
    pub fn later_line_starts(self) -> impl Iterator<Item = u32> + Clone + 'h {
        let chars = self.source().chars();
        let ends_line = move |&(index, unit): &(usize, u16)| {
            is_line_terminator(unit) && (unit != 0x0D || chars.get(index + 1) != Some(0x0A))
        };
        chars.iter().enumerate().filter(ends_line).map(|(index, _)| index as u32 + 1)
    }

    /// Finds an offset, by a search of the source unless [`Cx::locate`] has indexed it.
    pub fn locate(self, offset: u32) -> LineAndColumn {
        let (line, start) = self.line_and_its_start(offset);
        let indent = if line == 0 { self.column_offset() } else { 0 };
        LineAndColumn {
            line: line.saturating_add_signed(self.line_offset()),
            column: (offset - start).saturating_add_signed(indent),
        }
    }

    fn line_and_its_start(self, offset: u32) -> (u32, u32) {
        match self.line_starts() {
            Some(starts) => {
                let (starts, _) = starts.bytes().as_chunks::<4>();
                let line = starts.partition_point(|&start| u32::from_ne_bytes(start) <= offset);
                (
                    line as u32,
                    line.checked_sub(1).map_or(0, |previous| u32::from_ne_bytes(starts[previous])),
                )
            }
            None => (1..)
                .zip(self.later_line_starts().take_while(|&start| start <= offset))
                .last()
                .unwrap_or_default(),
        }
    }

    /// The line that includes `offset`, without its terminator.
    pub fn line_around(self, offset: u32) -> Range<usize> {
        let (chars, start) = (self.source().chars(), self.line_and_its_start(offset).1 as usize);
        start
            ..start
                + chars
                    .slice(start..chars.len())
                    .iter()
                    .take_while(|&unit| !is_line_terminator(unit))
                    .count()
    }
}

impl Local<'_, Script> {
    /// Keeps the module, or whatever the host needs to resolve this script's imports.
    pub fn define_for_host(self, value: impl Is<Value>) {
        self.set_host_defined(value);
    }

    /// Has positions reported as if the text started so far into its file.
    pub fn shift_positions(self, lines: i32, columns: i32) {
        self.set_line_offset(lines);
        self.set_column_offset(columns);
    }
}

impl<'s> Cx<'s> {
    pub fn new_script(
        &mut self,
        source: Local<'_, JsString>,
        name: Local<'_, JsString>,
    ) -> Result<Local<'s, Script>> {
        let source = self.flatten(source)?;
        let script = self.allocate::<Script>()?;
        self.isolate.last_script_id.update(|id| id.wrapping_add(1));
        script.set_id(self.isolate.last_script_id.get());
        script.set_source(source);
        script.set_name(name);
        Ok(script)
    }

    /// The line and column of an offset. The first call for a script indexes its lines.
    pub fn locate(&mut self, script: Local<'_, Script>, offset: u32) -> Result<LineAndColumn> {
        if script.line_starts(self).is_none() {
            let count = self.raw(script).later_line_starts().count();
            let starts = self.allocate_array::<ByteArray>(count * 4)?;
            // SAFETY: the array has just been made.
            unsafe { self.raw(starts).fill_with_u32s(self.raw(script).later_line_starts()) };
            script.set_line_starts(starts);
        }
        Ok(self.raw(script).locate(offset))
    }
}
