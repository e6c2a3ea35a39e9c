//! The flags that open the program to DevTools.

use caroni_node::inspector::{Address, Inspection};

#[derive(clap::Args)]
pub struct InspectorFlags {
    /// Let Chrome's DevTools attach [default: 127.0.0.1:9229]
    #[arg(long, value_name = "[HOST:]PORT", require_equals = true)]
    inspect: Option<Option<Address>>,
    /// As --inspect, and start the program only when they have
    #[arg(long, value_name = "[HOST:]PORT", require_equals = true)]
    inspect_wait: Option<Option<Address>>,
    #[arg(long, hide = true, require_equals = true)]
    inspect_brk: Option<Option<String>>,
}

impl InspectorFlags {
    pub fn inspection(&self) -> Result<Option<Inspection>, String> {
        if self.inspect_brk.is_some() {
            return Err("there are no breakpoints; --inspect-wait waits for DevTools".into());
        }
        let mut given = [&self.inspect_wait, &self.inspect].into_iter().flatten().peekable();
        Ok(given.peek().is_some().then(|| Inspection {
            address: given.flatten().next().cloned().unwrap_or_default(),
            waits: self.inspect_wait.is_some(),
        }))
    }
}
