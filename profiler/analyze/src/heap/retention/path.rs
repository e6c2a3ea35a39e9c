//! A retainer path in words, such as `router → plansByTenant → Map entry → Plan`.

use std::fmt;

use super::{Link, RetainerTree, Step, is_internal, is_stack, title};
use crate::present::{shortened, units};
use crate::snapshot::{EdgeKind, Node, NodeKind, Snapshot};

/// The longest run of words that is looked for again straight after itself.
const LONGEST_PERIOD: usize = 12;
/// Of a path that is still longer than twice this, the middle is left out.
const WORDS_AT_EACH_END: usize = 10;

pub(in crate::heap) struct Path(Vec<String>);

impl Path {
    /// Of the nodes for which `is_one_of_many` holds, the key or the index is not told.
    pub fn new(
        snapshot: &Snapshot,
        tree: &RetainerTree,
        nodes: &[Node],
        is_one_of_many: impl Fn(Node) -> bool,
    ) -> Self {
        let mut writer = Writer { snapshot, tree, words: Vec::new(), weak_map: None };
        let (mut owner, mut has_title, mut is_named) = (Node::ROOT, false, false);
        for &node in nodes {
            let step = match tree.link(node) {
                Link::From(from, edge) => Step::of(snapshot, from, snapshot.edge(edge as usize)),
                _ if node == Node::ROOT || snapshot.is_scope(node) => continue,
                Link::Start if let Some(function) = snapshot.suspended_function(node) => {
                    let has_name = !snapshot.name(function).is_empty();
                    writer.words.extend(has_name.then(|| title(snapshot, node)));
                    (owner, has_title) = (node, has_name);
                    continue;
                }
                Link::Start if snapshot.name(node) == "Server" => Step::Variable("(server)"),
                Link::Start => Step::Variable("globalThis"),
                Link::Unreached => Step::Variable("(held only weakly)"),
            };
            if snapshot.kind(node) == NodeKind::Synthetic {
                owner = node;
                continue;
            }
            let is_in_cell = step == Step::Field("value")
                && tree.retainer(node).is_some_and(|it| is_internal(snapshot, it));
            let word = match step {
                Step::Inside => continue,
                _ if is_in_cell => None,
                Step::Property(_) if is_one_of_many(node) => Some("[key]".into()),
                _ => writer.word(step, owner, node),
            };
            let name = snapshot.name(node);
            let is_renamed_function = snapshot.kind(node) == NodeKind::Closure
                && !name.is_empty()
                && word.as_ref().is_none_or(|word| !name.ends_with(word));
            is_named =
                matches!(step, Step::Variable(_) | Step::Property(_)) || (is_in_cell && is_named);
            writer.words.extend(word);
            if !is_internal(snapshot, node) {
                has_title = is_renamed_function || !is_named || is_one_of_many(node);
                writer.words.extend(has_title.then(|| title(snapshot, node)));
                (owner, is_named) = (node, false);
            }
        }
        // It ends with what it leads to.
        let last = nodes.last().copied().filter(|&last| !has_title || last != owner);
        writer.words.extend(last.map(|last| title(snapshot, last)));
        Self(without_middle(collapsed(&writer.words)))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.join(" → "))
    }
}

struct Writer<'a> {
    snapshot: &'a Snapshot,
    tree: &'a RetainerTree,
    words: Vec<String>,
    /// The last table that was named, since that takes a search.
    weak_map: Option<(u32, String)>,
}

impl Writer<'_> {
    fn word(&mut self, step: Step<'_>, owner: Node, node: Node) -> Option<String> {
        Some(match step {
            Step::Inside => return None,
            Step::Property("<symbol>" | "<error_stack>")
                if self.snapshot.name(owner).ends_with("Error") =>
            {
                "stack".into()
            }
            Step::Property(name) if let Some(symbol) = name.strip_prefix("<symbol ") => {
                format!("[{}]", shortened(symbol.trim_end_matches('>'), 60))
            }
            Step::Variable("<this>") => "this".into(),
            Step::Variable(name) | Step::Property(name) => shortened(name, 60).into(),
            Step::Field(_) if self.snapshot.name(owner) == "Promise" => {
                return self.item(owner, node);
            }
            Step::Field(name) => format!("({})", shortened(name, 60).replace('_', " ")),
            Step::Item => return self.item(owner, node),
            Step::WeakMapValue(table) => self.weak_map_value(table),
        })
    }

    fn item(&self, owner: Node, node: Node) -> Option<String> {
        let Link::From(from, edge) = self.tree.link(node) else { return None };
        let (snapshot, class) = (self.snapshot, self.snapshot.name(owner));
        let is_element = from == owner && snapshot.edge(edge as usize).kind() == EdgeKind::Element;
        Some(match (snapshot.kind(owner), class) {
            _ if is_stack(snapshot, owner) => "(local variable)".into(),
            (NodeKind::Synthetic, _) => title(snapshot, owner),
            (NodeKind::Closure | NodeKind::Native, _) => return None,
            (_, "Promise") => {
                let is_waiting =
                    from != owner || matches!(snapshot.name(node), "Promise" | "Generator");
                if is_waiting { "reaction" } else { "result" }.into()
            }
            (_, "Object") => if is_element { "[index]" } else { "key" }.into(),
            _ if is_element => format!("{} element", title(snapshot, owner)),
            _ if snapshot.field(owner, "table").is_some() => {
                format!("{} entry", title(snapshot, owner))
            }
            _ if snapshot.field(owner, "function").is_some() => "(local variable)".into(),
            _ => return None,
        })
    }

    /// As `name.get(…)`, by the variable or the property that has the `WeakMap`.
    fn weak_map_value(&mut self, table_id: u32) -> String {
        if let Some((_, word)) = self.weak_map.as_ref().filter(|(id, _)| *id == table_id) {
            return word.clone();
        }
        let (snapshot, tree) = (self.snapshot, self.tree);
        let mut holders =
            std::iter::successors(snapshot.node_with_id(table_id), |&it| tree.retainer(it));
        let name = match holders.find(|&it| !is_internal(snapshot, it)).map(|it| tree.link(it)) {
            Some(Link::From(from, edge)) => {
                match Step::of(snapshot, from, snapshot.edge(edge as usize)) {
                    Step::Variable(name) | Step::Property(name) => name,
                    _ => "WeakMap",
                }
            }
            _ => "WeakMap",
        };
        self.weak_map.insert((table_id, format!("{}.get(…)", shortened(name, 60)))).1.clone()
    }
}

/// Writes a run of words that comes three times or more as `(a → b) ×N`.
fn collapsed(mut words: &[String]) -> Vec<String> {
    let mut shown = Vec::new();
    while let Some(word) = words.first() {
        let times =
            |period| words.chunks(period).take_while(|run| *run == &words[..period]).count();
        let periods = 1..=LONGEST_PERIOD.min(words.len());
        let (period, times) =
            periods.map(|it| (it, times(it))).find(|it| it.1 >= 3).unwrap_or((1, 1));
        shown.push(match (period, units::count(times as u64)) {
            _ if times == 1 => word.clone(),
            (1, times) => format!("{word} ×{times}"),
            (_, times) => format!("({}) ×{times}", words[..period].join(" → ")),
        });
        words = &words[period * times..];
    }
    shown
}

fn without_middle(mut words: Vec<String>) -> Vec<String> {
    if let Some(extra @ 2..) = words.len().checked_sub(2 * WORDS_AT_EACH_END) {
        let gap = format!("… ×{}", units::count(extra as u64));
        words.splice(WORDS_AT_EACH_END..WORDS_AT_EACH_END + extra, [gap]);
    }
    words
}
