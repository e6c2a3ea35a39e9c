//! The fields and the types that a snapshot declares, as V8 numbers them.

use caroni_runtime::inspect::Category;
use serde_json::json;

pub(super) fn node_fields(has_traces: bool) -> &'static [&'static str] {
    match has_traces {
        true => &["type", "name", "id", "self_size", "edge_count", "trace_node_id", "detachedness"],
        false => &["type", "name", "id", "self_size", "edge_count", "detachedness"],
    }
}

/// Declares an enum whose discriminants are indices into its `NAMES`.
macro_rules! named_types {
    ($name:ident { $($variant:ident = $text:literal,)* }) => {
        #[derive(Clone, Copy)]
        #[allow(dead_code, reason = "readers expect V8's whole list, in its order")]
        pub(super) enum $name { $($variant,)* }

        impl $name {
            const NAMES: &[&str] = &[$($text),*];
        }
    };
}

named_types!(NodeType {
    Hidden = "hidden",
    Array = "array",
    String = "string",
    Object = "object",
    Code = "code",
    Closure = "closure",
    RegExp = "regexp",
    Number = "number",
    Native = "native",
    Synthetic = "synthetic",
    Rope = "concatenated string",
    Slice = "sliced string",
    Symbol = "symbol",
    BigInt = "bigint",
    Shape = "object shape",
});

named_types!(EdgeType {
    Context = "context",
    Element = "element",
    Property = "property",
    Internal = "internal",
    Hidden = "hidden",
    Shortcut = "shortcut",
    Weak = "weak",
});

impl NodeType {
    pub(super) fn of(category: Category) -> Self {
        match category {
            Category::Hidden => Self::Hidden,
            Category::Array => Self::Array,
            Category::String => Self::String,
            Category::Object => Self::Object,
            Category::Code => Self::Code,
            Category::Closure => Self::Closure,
            Category::RegExp => Self::RegExp,
            Category::Native => Self::Native,
            Category::Rope => Self::Rope,
            Category::Slice => Self::Slice,
            Category::Symbol => Self::Symbol,
            Category::BigInt => Self::BigInt,
            Category::Shape => Self::Shape,
        }
    }
}

/// Changes when a reader of earlier snapshots would misread a later one.
const VERSION: u32 = 1;

/// Which heap a snapshot is of, and how many have been taken of that. V8 has no such field.
pub(super) struct Origin {
    pub(super) heap: String,
    pub(super) number: u64,
}

/// The file up to the end of its first member.
pub(super) fn header(nodes: usize, edges: usize, sites: Option<usize>, origin: Origin) -> String {
    let origin = json!({ "heap": origin.heap, "number": origin.number, "version": VERSION });
    let (node_fields, sites) = (node_fields(sites.is_some()), sites.unwrap_or(0));
    let mut node_types = vec![json!(NodeType::NAMES), json!("string")];
    node_types.resize(node_fields.len(), json!("number"));
    let meta = json!({
        "node_fields": node_fields,
        "node_types": node_types,
        "edge_fields": ["type", "name_or_index", "to_node"],
        "edge_types": [EdgeType::NAMES, "string_or_number", "node"],
        "trace_function_info_fields": ["function_id", "name", "script_name", "script_id", "line", "column"],
        "trace_node_fields": ["id", "function_info_index", "count", "size", "children"],
        "sample_fields": ["timestamp_us", "last_assigned_id"],
        "location_fields": ["object_index", "script_id", "script_object_index", "line", "column"],
    });
    format!(
        r#"{{"snapshot":{{"meta":{meta},"node_count":{nodes},"edge_count":{edges},"trace_function_count":{sites},"origin":{origin}}}"#
    )
}
