//! The sections that say where objects were allocated.
//!
//! V8 has an entry of `trace_function_infos` for each function. Here each site has one, with the line
//! and column of its expression in place of those of the function's start.

use std::io;

use caroni_runtime::inspect::{Label, Node};
use caroni_runtime::probe::Tag;

use super::output::Output;
use super::strings::Strings;
use crate::stacks::ROOT;
use crate::tracking::Traces;

/// 0 for an object that is older than the tracking.
pub(super) fn trace_node_id(node: Node<'_>) -> usize {
    node.tag(Tag::Trace).map_or(0, |node| node as usize + 1)
}

impl Traces {
    pub(super) fn write_sites<'g>(
        &'g self,
        strings: &mut Strings<'g>,
        output: &mut Output<'_>,
    ) -> io::Result<()> {
        self.sites.iter().try_for_each(|site| {
            let function = self.functions.get(site.function);
            let [name, script] =
                [&function.name, &function.script_name].map(|it| strings.index(Label::Fixed(it)));
            // Both count from 1 here, and 0 stands for none.
            let [line, column] =
                site.position.map_or([0; 2], |it| [it.line, it.column].map(|n| n as usize + 1));
            let [id, script_id] = [site.function, function.script_id].map(|it| it as usize);
            output.row([id, name, script, script_id, line, column]);
            output.status()
        })
    }

    pub(super) fn write_tree(&self, output: &mut Output<'_>) -> io::Result<()> {
        self.write_subtree(ROOT, &self.tree.children(), output)
    }

    fn write_subtree(
        &self,
        node: u32,
        children: &[Vec<u32>],
        output: &mut Output<'_>,
    ) -> io::Result<()> {
        let total = self.totals[node as usize];
        let [count, bytes] = [total.count, total.bytes].map(|it| it.min(u32::MAX.into()) as usize);
        output.row([node as usize + 1, self.tree.label(node) as usize, count, bytes]);
        output.open_inner_array();
        let mut own = children[node as usize].iter();
        own.try_for_each(|&child| self.write_subtree(child, children, output))?;
        output.close_array();
        output.status()
    }
}
