//! The front matter of a test, in the few forms of YAML that the suite uses.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Sloppy,
    Strict,
    Module,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Parse,
    Resolution,
    Runtime,
}

#[derive(Default)]
pub struct Metadata<'a> {
    flags: Vec<&'a str>,
    includes: Vec<&'a str>,
    /// When the test must throw, and the name of the error's constructor.
    pub negative: Option<(Phase, &'a str)>,
}

/// The items of `[a, b]`, or of the `- a` lines that follow.
fn list<'a>(inline: &'a str, nested: &[&'a str]) -> Vec<&'a str> {
    let items = inline.split(['[', ',', ']']);
    let items = items.chain(nested.iter().filter_map(|line| line.strip_prefix('-')));
    items.map(str::trim).filter(|item| !item.is_empty()).collect()
}

fn negative<'a>(nested: &[&'a str]) -> Option<(Phase, &'a str)> {
    let field = |key| nested.iter().find_map(|line| line.strip_prefix(key)).map(str::trim);
    let phase = match field("phase:")? {
        "parse" => Phase::Parse,
        "resolution" => Phase::Resolution,
        "runtime" => Phase::Runtime,
        _ => return None,
    };
    Some((phase, field("type:")?))
}

impl<'a> Metadata<'a> {
    pub fn parse(source: &'a str) -> Option<Self> {
        let (text, _) = source.split_once("/*---")?.1.split_once("---*/")?;
        let lines = || text.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
        let indent = |line: &str| line.len() - line.trim_start().len();
        let top_level = lines().map(indent).min()?;
        let (mut metadata, mut lines) = (Self::default(), lines().peekable());
        while let Some(line) = lines.next() {
            let is_nested = |line: &&str| indent(line) > top_level || line.starts_with('-');
            let nested: Vec<_> =
                std::iter::from_fn(|| lines.next_if(is_nested)).map(str::trim).collect();
            match line.trim().split_once(':') {
                Some(("flags", inline)) => metadata.flags = list(inline, &nested),
                Some(("includes", inline)) => metadata.includes = list(inline, &nested),
                Some(("negative", _)) => metadata.negative = Some(negative(&nested)?),
                _ => {}
            }
        }
        Some(metadata)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }

    pub fn modes(&self) -> &'static [Mode] {
        if self.has_flag("module") {
            &[Mode::Module]
        } else if self.has_flag("onlyStrict") {
            &[Mode::Strict]
        } else if self.has_flag("noStrict") || self.has_flag("raw") {
            &[Mode::Sloppy]
        } else {
            &[Mode::Sloppy, Mode::Strict]
        }
    }

    /// The files of the harness that run before the test.
    pub fn harness(&self) -> impl Iterator<Item = &'a str> {
        let standard = (!self.has_flag("raw")).then_some(["assert.js", "sta.js"]);
        let done = self.has_flag("async").then_some("doneprintHandle.js");
        standard.into_iter().flatten().chain(done).chain(self.includes.iter().copied())
    }
}
