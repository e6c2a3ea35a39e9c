//! The names and places of functions, copied out of the heap when each is first met.

use caroni_runtime::LineAndColumn;
use caroni_runtime::inspect::Locator;
use caroni_runtime::probe::{FunctionKey, SourceFrame};
use foldhash::HashMap;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;

/// What cannot stand for itself in the path of a URL.
const NOT_IN_PATH: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'}');

#[derive(Default)]
pub(crate) struct Function {
    pub(crate) name: String,
    /// 0, with no name and no start, for a built-in.
    pub(crate) script_id: u32,
    pub(crate) script_name: String,
    pub(crate) start: Option<LineAndColumn>,
    /// What a profile shows in its place, if its script has a source map. A snapshot does not, as its
    /// reader applies the maps.
    original: Option<Box<Function>>,
}

/// Numbers functions from 1 on. 0 is `(root)`.
pub(crate) struct Functions {
    list: Vec<Function>,
    numbers: HashMap<FunctionKey, u32>,
    positions: HashMap<(FunctionKey, Option<u32>), Option<LineAndColumn>>,
    locator: Locator,
}

/// The inspector protocol's `Runtime.CallFrame`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CallFrame {
    function_name: String,
    script_id: String,
    url: String,
    line_number: i64,
    column_number: i64,
}

impl Default for Functions {
    fn default() -> Self {
        let (list, numbers, positions, locator) = Default::default();
        let mut functions = Self { list, numbers, positions, locator };
        functions.invent("(root)");
        functions
    }
}

impl Functions {
    /// Numbers something that is no function but is shown as one.
    pub(crate) fn invent(&mut self, name: &str) -> u32 {
        self.list.push(Function { name: name.into(), ..Function::default() });
        self.list.len() as u32 - 1
    }

    pub(crate) fn number(&mut self, frame: SourceFrame<'_>) -> u32 {
        *self.numbers.entry(frame.function()).or_insert_with(|| {
            let (script, name) = (frame.script(), frame.name().to_string());
            let script_id = script.map_or(0, |script| script.id());
            let original = frame.original_start().map(|start| Function {
                name: start.name.unwrap_or(&name).into(),
                script_id,
                script_name: start.file.into(),
                start: Some(start.position),
                original: None,
            });
            self.list.push(Function {
                name,
                script_id,
                original: original.map(Box::new),
                script_name: script.map(|it| it.name().to_rust_string()).unwrap_or_default(),
                start: frame.start(&mut self.locator),
            });
            self.list.len() as u32 - 1
        })
    }

    /// Where the frame's running expression is.
    pub(crate) fn position(&mut self, frame: SourceFrame<'_>) -> Option<LineAndColumn> {
        let key = (frame.function(), frame.instruction());
        *self.positions.entry(key).or_insert_with(|| frame.position(&mut self.locator))
    }

    pub(crate) fn get(&self, number: u32) -> &Function {
        &self.list[number as usize]
    }
}

impl Function {
    pub(crate) fn call_frame(&self) -> CallFrame {
        if let Some(original) = &self.original {
            return original.call_frame();
        }
        let url = match &self.script_name {
            path if path.starts_with('/') => {
                format!("file://{}", utf8_percent_encode(path, NOT_IN_PATH))
            }
            name => name.clone(),
        };
        CallFrame {
            function_name: self.name.clone(),
            script_id: self.script_id.to_string(),
            url,
            line_number: self.start.map_or(-1, |start| start.line.into()),
            column_number: self.start.map_or(-1, |start| start.column.into()),
        }
    }
}
