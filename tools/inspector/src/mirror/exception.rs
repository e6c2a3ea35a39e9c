//! Exceptions, and places in scripts.

use caroni_runtime::*;
use serde_json::json;

use super::Mirror;
use crate::protocol::{Json, Outcome};

/// A place in a script.
#[derive(Default)]
pub(crate) struct Position {
    script_id: u32,
    url: String,
    at: LineAndColumn,
}

impl Position {
    fn new(cx: &mut Cx<'_>, script: Local<'_, Script>, offset: u32) -> Result<Self> {
        let at = cx.locate(script, offset)?;
        Ok(Self { script_id: script.id(), url: script.name(cx).to_rust_string(), at })
    }

    /// Where the parser found `exception` or else, it being the latest, where it was thrown.
    pub(crate) fn of_latest(cx: &mut Cx<'_>, exception: Local<'_>) -> Result<Self> {
        let parsed = cx.syntax_error_site(exception).map(|site| (site.script, site.range.start));
        let site = parsed.or_else(|| cx.throw_site());
        site.map_or(Ok(Self::default()), |(script, offset)| Self::new(cx, script, offset))
    }

    fn to_json(&self) -> Json {
        json!({
            "scriptId": self.script_id.to_string(),
            "url": self.url,
            "lineNumber": self.at.line,
            "columnNumber": self.at.column,
        })
    }
}

impl Mirror<'_> {
    /// `ExceptionDetails`
    pub(crate) fn exception(
        &self,
        cx: &mut Cx<'_>,
        exception: Local<'_>,
        text: &str,
        position: &Position,
    ) -> Outcome<Json> {
        let serial = &self.session.domains.last_exception_serial;
        serial.update(|last| last + 1);
        let mut details = position.to_json();
        details["exceptionId"] = serial.get().into();
        details["text"] = text.into();
        details["exception"] = self.refer_to(cx, exception)?;
        Ok(details)
    }
}

/// The innermost running functions that have source, as a `StackTrace`.
pub(crate) fn call_frames(cx: &mut Cx<'_>, count: usize) -> Result<Json> {
    let running = cx.frames().filter_map(|frame| {
        let (code, offset) = frame.code_and_offset()?;
        let (name, script) = (code.info().debug_name().to_string(), code.info().script()?);
        Some((name, cx.root(script), code.position_at(offset).offset))
    });
    let running: Vec<_> = running.take(count).collect();
    let frames = running.into_iter().map(|(name, script, offset)| {
        let mut frame = Position::new(cx, script, offset)?.to_json();
        frame["functionName"] = name.into();
        Ok(frame)
    });
    Ok(json!({ "callFrames": frames.collect::<Result<Json>>()? }))
}
