//! `--enable-source-maps`: finding and reading the map of a module.
//!
//! A map is read when its module is, because a build may replace the file later. As in Node, one that
//! is missing or malformed is ignored.

use std::cell::Cell;
use std::path::Path;

use caroni_runtime::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use sourcemap::DecodedMap;
use url::Url;

use crate::files;

const DIRECTIVE: &[u8] = b"sourceMappingURL=";
/// A decoded map takes at most so many times its text: a mapping of two bytes becomes a token.
const GROWTH_IN_DECODING: usize = 16;
/// The name of a source is kept as it is, and as a URL, which can spell each byte with three.
const GROWTH_OF_NAMES: usize = 4;

#[derive(Default)]
pub(crate) struct SourceMaps {
    pub(crate) is_enabled: Cell<bool>,
}

struct Map {
    mappings: sourcemap::SourceMap,
    /// The path or URL of each source.
    files: Vec<String>,
}

impl SourceMap for Map {
    fn original(&self, generated: LineAndColumn) -> Option<Original<'_>> {
        let token = self.mappings.lookup_token(generated.line, generated.column)?;
        // Code that precedes the first mapping of its line, such as a bundler's helper, has no origin.
        let is_on_line = token.get_dst_line() == generated.line;
        // A malformed map can state a negative position, which wraps around.
        let [line, column] = <[u32; 2]>::from(token.get_src()).map(|it| it.min(i32::MAX as u32));
        Some(Original {
            file: self.files.get(token.get_src_id() as usize).filter(|_| is_on_line)?,
            position: LineAndColumn { line, column },
            name: token.get_name().filter(|_| token.get_dst_col() == generated.column),
            text: self.mappings.get_source_contents(token.get_src_id()),
        })
    }
}

/// What tells how long the full names of a map's sources are, which its own length does not.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outline {
    source_root: Option<String>,
    sources: Option<Vec<IgnoredAny>>,
    sections: Option<Vec<Section>>,
}

#[derive(Deserialize)]
struct Section {
    map: Option<Outline>,
}

impl Outline {
    /// The length of all that is put before the names of the sources.
    fn prefix_bytes(&self, base: &Url) -> usize {
        let prefix = base.as_str().len() + self.source_root.as_ref().map_or(0, String::len);
        let inner = self.sections.iter().flatten().flat_map(|section| &section.map);
        prefix * self.sources.as_ref().map_or(0, Vec::len)
            + inner.map(|map| map.prefix_bytes(base)).sum::<usize>()
    }
}

/// Gives a script, which is named by its path or URL, the map that its last comment refers to.
pub(crate) fn attach(cx: &mut Cx<'_>, script: Local<'_, Script>) -> Result<()> {
    if !cx.state::<SourceMaps>().is_enabled.get() {
        return Ok(());
    }
    let name = script.name(cx).to_rust_string();
    let own = Url::from_file_path(&name).ok().or_else(|| Url::parse(&name).ok());
    let Some((own, range)) = own.zip(find_reference(cx.raw(script).source().chars())) else {
        return Ok(());
    };
    let _scratch = cx.charge(2 * range.len())?;
    let reference = cx.raw(script).source().chars().slice(range).to_string();
    let Some((base, text)) = read(cx, own, &reference)? else { return Ok(()) };
    let decoding = cx.charge(GROWTH_IN_DECODING * text.len())?;
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text);
    let Ok(outline) = serde_json::from_slice::<Outline>(text) else { return Ok(()) };
    let prefixes = GROWTH_OF_NAMES * outline.prefix_bytes(&base);
    let decoding = (decoding, cx.charge(prefixes)?);
    let Some(mappings) = decode(text) else { return Ok(()) };
    let locate = |source: &str| match base.join(source) {
        Ok(url) => url.to_file_path().map_or(url.into(), |path| path.display().to_string()),
        Err(_) => source.to_owned(),
    };
    let map = Map { files: mappings.sources().map(locate).collect(), mappings };
    drop(decoding);
    let tokens = map.mappings.get_token_count() as usize * size_of::<sourcemap::RawToken>();
    let charge = cx.charge(text.len() + tokens + prefixes)?;
    cx.set_source_map(script, map, charge)
}

/// The URL in a `//# sourceMappingURL=` that only blanks and other line comments follow.
fn find_reference(source: Chars<'_>) -> Option<std::ops::Range<usize>> {
    let is_one_of = |at, bytes: &[u8]| bytes.iter().any(|&it| source.get(at) == Some(it.into()));
    let has = |at, text: &[u8]| (at..).zip(text).all(|(at, &byte)| is_one_of(at, &[byte]));
    let mut end = source.len();
    loop {
        end = (0..end).rfind(|&at| !is_one_of(at, b" \t\r\n"))? + 1;
        let line = (0..end).rfind(|&at| is_one_of(at, b"\r\n")).map_or(0, |at| at + 1);
        // A minifier may leave the comment on the line of the code.
        let directive = (line..end).rfind(|&at| {
            has(at, b"//")
                && is_one_of(at + 2, b"#@")
                && has(at + 3, b" ")
                && has(at + 4, DIRECTIVE)
        });
        match directive {
            Some(at) => return Some(at + 4 + DIRECTIVE.len()..end),
            None if has(line, b"//") => end = line,
            None => return None,
        }
    }
}

/// The text of a map, and the URL that its sources are relative to.
fn read(cx: &mut Cx<'_>, own: Url, reference: &str) -> Result<Option<(Url, Vec<u8>)>> {
    use base64::Engine;
    if let Some(data) = reference.strip_prefix("data:") {
        let text = data.split_once(',').and_then(|(kind, body)| match kind.ends_with(";base64") {
            true => base64::prelude::BASE64_STANDARD_NO_PAD.decode(body.trim_end_matches('=')).ok(),
            false => Some(percent_encoding::percent_decode_str(body).collect()),
        });
        return Ok(text.map(|text| (own, text)));
    }
    let url = own.join(reference).ok().filter(|url| url.scheme() == "file");
    let path = url.as_ref().and_then(|url| url.to_file_path().ok());
    let Some((url, path)) = url.zip(path.filter(|path| Path::is_file(path))) else {
        return Ok(None);
    };
    let contents = files::read(cx, &path);
    Ok(cx.catch(contents)?.ok().map(|contents| (url, contents.bytes)))
}

fn decode(text: &[u8]) -> Option<sourcemap::SourceMap> {
    match sourcemap::decode_slice(text).ok()? {
        DecodedMap::Regular(map) => Some(map),
        DecodedMap::Index(sections) => sections.flatten().ok(),
        DecodedMap::Hermes(map) => Some((*map).clone()),
    }
}
