//! The job queue

use caroni_runtime::*;

/// Runs jobs until there are none.
pub fn run_jobs(_: &mut Cx<'_>) -> Result<()> {
    Ok(())
}
