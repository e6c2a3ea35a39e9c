//! pprof's format: the message `perftools.profiles.Profile`, gzipped.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use prost::Message;
use rustc_hash::FxHashMap;

use super::{Stacks, View};

#[derive(Message)]
struct Profile {
    #[prost(message, repeated, tag = "1")]
    sample_types: Vec<ValueType>,
    #[prost(message, repeated, tag = "2")]
    samples: Vec<Sample>,
    #[prost(message, repeated, tag = "3")]
    mappings: Vec<Mapping>,
    #[prost(message, repeated, tag = "4")]
    locations: Vec<Location>,
    #[prost(message, repeated, tag = "5")]
    functions: Vec<Function>,
    /// Every other string is an index into this, whose first is empty.
    #[prost(string, repeated, tag = "6")]
    strings: Vec<String>,
    #[prost(message, optional, tag = "11")]
    period_type: Option<ValueType>,
}

#[derive(Clone, Message)]
struct ValueType {
    #[prost(int64, tag = "1")]
    kind: i64,
    #[prost(int64, tag = "2")]
    unit: i64,
}

#[derive(Message)]
struct Sample {
    /// Innermost first.
    #[prost(uint64, repeated, tag = "1")]
    location_ids: Vec<u64>,
    #[prost(int64, repeated, tag = "2")]
    values: Vec<i64>,
}

/// It tells a reader not to look for symbols in a binary.
#[derive(Message)]
struct Mapping {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(bool, tag = "7")]
    has_functions: bool,
}

#[derive(Message)]
struct Location {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(uint64, tag = "2")]
    mapping_id: u64,
    #[prost(message, repeated, tag = "4")]
    lines: Vec<Line>,
}

#[derive(Message)]
struct Line {
    #[prost(uint64, tag = "1")]
    function_id: u64,
    #[prost(int64, tag = "2")]
    line: i64,
}

#[derive(Message)]
struct Function {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(int64, tag = "2")]
    name: i64,
    #[prost(int64, tag = "4")]
    file: i64,
}

/// A difference has the changes, some of them negative.
pub fn write_pprof(stacks: &Stacks, out: impl Write) -> io::Result<()> {
    let mut profile = Profile::default();
    let mut indices = FxHashMap::default();
    let mut string = |text: &str| {
        *indices.entry(text.to_owned()).or_insert_with(|| {
            profile.strings.push(text.into());
            profile.strings.len() as i64 - 1
        })
    };
    string("");
    // Services know a profile by the names that Go gives these.
    let (kind, period, unit, scale) = match stacks.view {
        View::Cpu => ("cpu", "cpu", "nanoseconds", 1000),
        View::Allocated => ("alloc_space", "space", "bytes", 1),
        View::Live => ("inuse_space", "space", "bytes", 1),
        View::Retained => ("retained_space", "space", "bytes", 1),
    };
    profile.sample_types.push(ValueType { kind: string(kind), unit: string(unit) });
    profile.period_type = Some(ValueType { kind: string(period), unit: string(unit) });
    profile.mappings.push(Mapping { id: 1, has_functions: true });
    for (frame, id) in stacks.frames.iter().zip(1..) {
        profile.functions.push(Function {
            id,
            name: string(&frame.name),
            file: string(&frame.file),
        });
        let lines = vec![Line { function_id: id, line: frame.line.into() }];
        profile.locations.push(Location { id, mapping_id: 1, lines });
    }
    profile.samples.extend(stacks.weighted().map(|(stack, amount)| Sample {
        location_ids: stacks.frames_of(stack).map(|frame| frame as u64 + 1).collect(),
        values: vec![amount.change().saturating_mul(scale)],
    }));
    let mut out = GzEncoder::new(out, Compression::default());
    out.write_all(&profile.encode_to_vec())?;
    out.finish().map(drop)
}
