//! A `.cpuprofile` or a `.heapprofile`: `Profiler.Profile` and `HeapProfiler.SamplingHeapProfile` of
//! the DevTools protocol.

use std::io::{BufReader, Read};

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::View;
use super::stacks::{Frame, ROOT, Stack, Stacks};

/// The latest that this reader knows.
const VERSION: u64 = 1;
/// Ample for the frames between two levels of a tree.
const STACK_RESERVE: usize = 256 << 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    #[serde(default)]
    caroni_version: u64,
    head: Option<HeapNode>,
    nodes: Option<Vec<CpuNode>>,
    #[serde(default)]
    start_time: f64,
    #[serde(default)]
    end_time: f64,
    #[serde(default)]
    samples: Vec<Sample>,
    #[serde(default)]
    time_deltas: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Sample {
    Cpu(i64),
    /// The tree has its size too.
    Heap {},
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CpuNode {
    id: i64,
    call_frame: CallFrame,
    #[serde(default)]
    hit_count: f64,
    #[serde(default)]
    children: Vec<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HeapNode {
    call_frame: CallFrame,
    self_size: f64,
    #[serde(default, deserialize_with = "within_the_stack")]
    children: Vec<HeapNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CallFrame {
    function_name: String,
    #[serde(default)]
    url: String,
    /// From 0, or -1.
    line_number: Option<i64>,
}

fn within_the_stack<'a, D: Deserializer<'a>>(input: D) -> Result<Vec<HeapNode>, D::Error> {
    match stacker::remaining_stack() {
        Some(bytes) if bytes > STACK_RESERVE => Vec::deserialize(input),
        _ => Err(D::Error::custom("the stacks are too deep")),
    }
}

/// A heap profile does not say whether it is of all allocations or of the live ones. `view` does.
pub(super) fn read(input: impl Read, view: Option<View>) -> Result<Stacks, String> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(input));
    json.disable_recursion_limit();
    let file = File::deserialize(&mut json).and_then(|file| json.end().map(|()| file));
    let file = file.map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => "the file is empty or truncated".into(),
        serde_json::error::Category::Io => error.to_string(),
        _ => format!("it is not a profile or a heap snapshot: {error}"),
    })?;
    if file.caroni_version > VERSION {
        let version = file.caroni_version;
        return Err(format!("the profile has version {version}, which needs a newer Caroni"));
    }
    match (&file.nodes, &file.head, view) {
        (Some(nodes), _, None | Some(View::Cpu)) => cpu(&file, nodes),
        (Some(_), ..) => Err("a CPU profile has only the view `cpu`".into()),
        (_, Some(head), None) => Ok(heap(head, View::Live)),
        (_, Some(head), Some(view @ (View::Live | View::Allocated))) => Ok(heap(head, view)),
        (_, Some(_), _) => Err("a heap profile has the view `live` or `allocated`".into()),
        _ => Err("it is not a profile or a heap snapshot".into()),
    }
}

fn heap(head: &HeapNode, view: View) -> Stacks {
    let (mut stacks, mut pending) = (Stacks::new(view), vec![(head, ROOT)]);
    while let Some((node, stack)) = pending.pop() {
        stacks.add(stack, node.self_size as u64);
        pending
            .extend(node.children.iter().map(|it| (it, it.call_frame.enter(&mut stacks, stack))));
    }
    stacks
}

/// Time in which the program waited is left out.
fn cpu(file: &File, nodes: &[CpuNode]) -> Result<Stacks, String> {
    let mut times = own_times(file, nodes)?;
    let mut unreached: FxHashMap<_, _> = nodes.iter().skip(1).map(|it| (it.id, it)).collect();
    let mut stacks = Stacks::new(View::Cpu);
    let mut pending = Vec::from_iter(nodes.first().map(|root| (root, ROOT)));
    while let Some((node, stack)) = pending.pop() {
        let time = times.remove(&node.id).unwrap_or(0.0);
        if node.call_frame.function_name != "(idle)" {
            stacks.add(stack, time.round() as u64);
        }
        for id in &node.children {
            let child = unreached.remove(id).ok_or(format!("its nodes are not a tree, at {id}"))?;
            pending.push((child, child.call_frame.enter(&mut stacks, stack)));
        }
    }
    match times.keys().min() {
        Some(id) => Err(format!("it has samples of node {id}, which is not in its tree")),
        None => Ok(stacks),
    }
}

/// In microseconds, by the node's id. As in DevTools, a sample lasts until the next in time.
fn own_times(file: &File, nodes: &[CpuNode]) -> Result<FxHashMap<i64, f64>, String> {
    let duration = file.end_time - file.start_time;
    if file.time_deltas.is_empty() {
        let interval = duration / nodes.iter().map(|it| it.hit_count).sum::<f64>().max(1.0);
        return Ok(nodes.iter().map(|it| (it.id, it.hit_count * interval)).collect());
    }
    let ids = file
        .samples
        .iter()
        .filter_map(|it| if let Sample::Cpu(id) = it { Some(*id) } else { None });
    if ids.clone().count() != file.time_deltas.len() {
        return Err("its `samples` and `timeDeltas` differ in number".into());
    }
    let mut now = 0.0;
    let moments = file.time_deltas.iter().map(|delta| {
        now += delta;
        now
    });
    let mut samples = Vec::from_iter(moments.zip(ids));
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ends = samples.iter().skip(1).map(|&(moment, _)| moment).chain([duration]);
    let mut times = FxHashMap::default();
    for (&(start, id), end) in samples.iter().zip(ends) {
        *times.entry(id).or_default() += (end - start).max(0.0);
    }
    Ok(times)
}

impl CallFrame {
    fn enter(&self, stacks: &mut Stacks, caller: Stack) -> Stack {
        let frame = stacks.number(Frame {
            name: self.function_name.clone(),
            file: self.url.trim_start_matches("file://").into(),
            line: self.line_number.and_then(|it| it.checked_add(1)?.try_into().ok()).unwrap_or(0),
        });
        stacks.enter(caller, frame)
    }
}
