//! A graph as text.

use std::fmt;

use super::{Graph, NodeId, Op, Repr};

impl Graph {
    fn write_operand(&self, formatter: &mut fmt::Formatter<'_>, id: NodeId) -> fmt::Result {
        let node = &self[id];
        match node.op {
            Op::Immediate(word) => write!(formatter, "{word}"),
            Op::Object(constant) => write!(formatter, "constant{}", constant.0),
            Op::Int32(value) => write!(formatter, "{value}"),
            Op::Float64(bits) => write!(formatter, "{:?}", f64::from_bits(bits)),
            Op::Boolean(value) => write!(formatter, "{value}"),
            Op::Address(address) => write!(formatter, "{address:#x}"),
            Op::Frame(layout) => {
                let offset = self.frames[layout as usize].resume_at.offset;
                write!(formatter, "@{offset}").and_then(|()| self.write_inputs(formatter, id))
            }
            Op::Virtual(layout) => {
                let object = self.virtuals[layout as usize].object;
                write!(formatter, "{object}=").and_then(|()| self.write_inputs(formatter, id))
            }
            Op::Arguments { .. } => formatter.write_str("arguments"),
            _ => write!(formatter, "{id}"),
        }
    }

    fn write_inputs(&self, formatter: &mut fmt::Formatter<'_>, id: NodeId) -> fmt::Result {
        formatter.write_str("[")?;
        for (index, &input) in self[id].inputs.iter().enumerate() {
            formatter.write_str(if index == 0 { "" } else { ", " })?;
            self.write_operand(formatter, input)?;
        }
        formatter.write_str("]")
    }

    fn write_node(&self, formatter: &mut fmt::Formatter<'_>, id: NodeId) -> fmt::Result {
        let node = &self[id];
        write!(formatter, "  {id} = {:?} ", node.op)?;
        self.write_inputs(formatter, id)?;
        if node.repr == Repr::Tagged {
            formatter.write_str(": ")?;
            bitflags::parser::to_writer(&node.ty, &mut *formatter)?;
        }
        if node.is_fresh {
            formatter.write_str(" fresh")?;
        }
        if let Some(checkpoint) = node.checkpoint {
            write!(formatter, " else {checkpoint}")?;
        }
        writeln!(formatter)
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for id in self.block_ids() {
            let block = &self[id];
            let is_loop = if block.loop_entry.is_some() { " loop" } else { "" };
            let is_cold = if block.is_cold { " cold" } else { "" };
            let (from, to) = (&block.predecessors, &block.successors);
            writeln!(formatter, "{id}{is_loop}{is_cold} from {from:?} to {to:?}")?;
            for &node in block.phis.iter().chain(&block.nodes) {
                self.write_node(formatter, node)?;
            }
        }
        Ok(())
    }
}
