//! Writes snapshots of graphs that a test builds.

use std::collections::HashMap;

use caroni_analyze::snapshot::Snapshot;
use serde_json::json;

pub const NODE_TYPES: [&str; 10] = [
    "hidden",
    "array",
    "string",
    "object",
    "code",
    "closure",
    "native",
    "synthetic",
    "concatenated string",
    "sliced string",
];
pub const EDGE_TYPES: [&str; 7] =
    ["context", "element", "property", "internal", "hidden", "shortcut", "weak"];

/// A node is known by its index. Node 0 is the root.
#[derive(Clone)]
pub struct Graph {
    nodes: Vec<[usize; 3]>,
    edges: Vec<Vec<[usize; 3]>>,
    strings: HashMap<String, usize>,
}

pub fn id_of(node: usize) -> u32 {
    2 * node as u32 + 1
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self { nodes: Vec::new(), edges: Vec::new(), strings: HashMap::new() };
        graph.node("synthetic", "", 0);
        graph
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    fn string(&mut self, text: &str) -> usize {
        let next = self.strings.len();
        *self.strings.entry(text.into()).or_insert(next)
    }

    pub fn node(&mut self, kind: &str, name: &str, size: usize) -> usize {
        let (kind, name) = (NODE_TYPES.iter().position(|&it| it == kind), self.string(name));
        self.nodes.push([kind.unwrap(), name, size]);
        self.edges.push(Vec::new());
        self.nodes.len() - 1
    }

    /// The name of an element is its index.
    pub fn edge(&mut self, from: usize, kind: &str, name: &str, to: usize) {
        let name = if matches!(kind, "element" | "hidden") {
            name.parse().unwrap()
        } else {
            self.string(name)
        };
        self.edges[from].push([EDGE_TYPES.iter().position(|&it| it == kind).unwrap(), name, to]);
    }

    /// A new object that `from` has as a property.
    pub fn object(&mut self, from: usize, property: &str, class: &str, size: usize) -> usize {
        let object = self.node("object", class, size);
        self.edge(from, "property", property, object);
        object
    }

    pub fn global(&mut self) -> usize {
        let global = self.node("object", "global", 8);
        self.edge(0, "shortcut", "global", global);
        global
    }

    pub fn json(&self) -> String {
        let nodes: Vec<_> = (self.nodes.iter().zip(&self.edges).enumerate())
            .flat_map(|(at, (&[kind, name, size], edges))| {
                [kind, name, id_of(at) as usize, size, edges.len(), at % 4]
            })
            .collect();
        let edges = self.edges.iter().flatten();
        let edges: Vec<_> = edges.flat_map(|&[kind, name, to]| [kind, name, to * 6]).collect();
        let mut strings: Vec<_> = self.strings.keys().collect();
        strings.sort_by_key(|&text| self.strings[text]);
        let header = json!({
            "meta": {
                "node_fields": ["type", "name", "id", "self_size", "edge_count", "trace_node_id"],
                "node_types": [NODE_TYPES],
                "edge_fields": ["type", "name_or_index", "to_node"],
                "edge_types": [EDGE_TYPES],
                "location_fields": ["object_index", "script_id", "line", "column"],
                "trace_function_info_fields": ["name", "script_name", "line", "column"],
                "trace_node_fields": ["id", "function_info_index", "count", "size", "children"],
            },
            "node_count": self.nodes.len(),
            "edge_count": edges.len() / 3,
        });
        let [nodes, edges] = [nodes, edges].map(|it| serde_json::to_string(&it).unwrap());
        let strings = json!(strings);
        format!(r#"{{"snapshot":{header},"nodes":{nodes},"edges":{edges},"strings":{strings}}}"#)
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::read(self.json().as_bytes()).unwrap()
    }
}
