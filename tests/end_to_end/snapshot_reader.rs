//! Reads a heap snapshot as DevTools does.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use crate::harness::Caroni;

pub struct Node {
    pub kind: String,
    pub name: String,
    pub id: usize,
    pub size: usize,
    pub edges: Vec<Edge>,
    /// Counts from 0.
    pub line: Option<usize>,
    /// The stack that allocated it, innermost first, as `function:line:column`.
    pub trace: Vec<String>,
}

pub struct Edge {
    pub kind: String,
    pub name: String,
    pub to: usize,
}

pub struct Snapshot(pub Vec<Node>);

impl Snapshot {
    /// Runs `source`, and takes a snapshot after it.
    pub fn of(caroni: &Caroni, source: &str) -> Self {
        caroni
            .script(&format!("{source}\nrequire('node:v8').writeHeapSnapshot('out');"))
            .succeeds();
        Self::parse(&caroni.read("out"))
    }

    pub fn parse(text: &str) -> Self {
        let file: Value = serde_json::from_str(text).unwrap();
        let (header, strings) = (&file["snapshot"], &file["strings"]);
        let string = |value: &Value| value.as_str().unwrap().to_owned();
        let rows = |section: &str, fields: &str| -> Vec<Vec<usize>> {
            let numbers: Vec<usize> = serde_json::from_value(file[section].clone()).unwrap();
            numbers
                .chunks(header["meta"][fields].as_array().unwrap().len())
                .map(Vec::from)
                .collect()
        };
        let (nodes, edges) = (rows("nodes", "node_fields"), rows("edges", "edge_fields"));
        assert_eq!(header["node_count"], nodes.len());
        assert_eq!(header["edge_count"], edges.len());
        assert_eq!(nodes.iter().map(|node| node[4]).sum::<usize>(), edges.len());
        let sites = rows("trace_function_infos", "trace_function_info_fields");
        assert_eq!(header["trace_function_count"], sites.len());
        let describe =
            |site: &Vec<usize>| format!("{}:{}:{}", string(&strings[site[1]]), site[4], site[5]);
        let mut traces = HashMap::new();
        let sites: Vec<_> = sites.iter().map(describe).collect();
        read_traces(&file["trace_tree"], &sites, &[], &mut traces);
        let stride = nodes[0].len();
        let mut edges = edges.iter().map(|edge| {
            let kind = string(&header["meta"]["edge_types"][0][edge[0]]);
            let name =
                if kind == "element" { edge[1].to_string() } else { string(&strings[edge[1]]) };
            Edge { kind, name, to: edge[2] / stride }
        });
        let node = |node: &Vec<usize>| Node {
            kind: string(&header["meta"]["node_types"][0][node[0]]),
            name: string(&strings[node[1]]),
            id: node[2],
            size: node[3],
            edges: edges.by_ref().take(node[4]).collect(),
            line: None,
            trace: traces.get(&node[5]).cloned().unwrap_or_default(),
        };
        let mut nodes: Vec<_> = nodes.iter().map(node).collect();
        for location in rows("locations", "location_fields") {
            nodes[location[0] / stride].line = Some(location[3]);
        }
        Self(nodes)
    }

    pub fn objects(&self, class: &str) -> Vec<&Node> {
        self.0.iter().filter(|node| node.kind == "object" && node.name == class).collect()
    }

    /// Follows edges by name from the global object.
    pub fn at(&self, path: &[&str]) -> &Node {
        ["global"].iter().chain(path).fold(&self.0[0], |node, name| {
            let edge = node.edges.iter().find(|edge| edge.name == *name);
            &self.0[edge.unwrap_or_else(|| panic!("{} has no edge {name}", node.name)).to]
        })
    }

    /// For each node, the last step of a shortest strong path to it from the root.
    pub fn retainers(&self) -> Vec<Option<(usize, &Edge)>> {
        let mut retainers = vec![None; self.0.len()];
        let mut queue = VecDeque::from([0]);
        while let Some(from) = queue.pop_front() {
            for edge in self.0[from].edges.iter().filter(|edge| edge.kind != "weak") {
                if retainers[edge.to].is_none() {
                    retainers[edge.to] = Some((from, edge));
                    queue.push_back(edge.to);
                }
            }
        }
        retainers
    }

    pub fn path_to(&self, target: &Node) -> Vec<String> {
        let retainers = self.retainers();
        let last = retainers[self.0.iter().position(|node| node.id == target.id).unwrap()];
        let steps: Vec<_> = std::iter::successors(last, |&(from, _)| retainers[from]).collect();
        let describe = |&(_, edge): &(usize, &Edge)| {
            format!("{} {} -> {}", edge.kind, edge.name, self.0[edge.to].name)
        };
        steps.iter().rev().map(describe).collect()
    }
}

fn read_traces(
    siblings: &Value,
    sites: &[String],
    callers: &[String],
    traces: &mut HashMap<usize, Vec<String>>,
) {
    for fields in siblings.as_array().unwrap().chunks(5) {
        let [id, site] = [0, 1].map(|at| fields[at].as_u64().unwrap() as usize);
        let stack = [&sites[site..=site], callers].concat();
        read_traces(&fields[4], sites, &stack, traces);
        assert!(traces.insert(id, stack).is_none(), "two traces have the id {id}");
    }
}
