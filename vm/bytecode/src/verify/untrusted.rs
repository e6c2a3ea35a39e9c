//! The checks for code that did not come straight from the generator.

use caroni_syntax::StackLimit;

use super::{Checked, Contexts, VerifyError, require};
use crate::positions::positions;
use crate::{
    Constant, FunctionBody, FunctionCode, FunctionTemplate, Options, ScopeDescription, Source,
};

/// Verifies functions together with their constants, their tables and their inner functions.
pub struct Untrusted {
    source_length: u32,
    stack_limit: StackLimit,
}

impl Untrusted {
    pub fn new(source: Source<'_>, options: Options<'_>) -> Self {
        let source_length = source.len() as u32;
        Self { source_length, stack_limit: StackLimit::new(options.stack_limit) }
    }

    /// `outer` has the scope of each context around the function, innermost first.
    pub fn check_template(
        &self,
        template: &FunctionTemplate,
        outer: &[&[u8]],
    ) -> Result<(), VerifyError> {
        self.check_extent(template).map_err(VerifyError::at(0))?;
        match &template.body {
            FunctionBody::Compiled(code) => self.check_code(code, outer),
            FunctionBody::Lazy(_) => Ok(()),
        }
    }

    pub fn check_code(&self, code: &FunctionCode, outer: &[&[u8]]) -> Result<(), VerifyError> {
        self.check_data(code).map_err(VerifyError::at(0))?;
        let contexts = Contexts::of(code, outer)?;
        for (index, constant) in code.constants.iter().enumerate() {
            if let Constant::Function(template) = constant
                && let FunctionBody::Compiled(inner) = &template.body
            {
                self.check_code(inner, &contexts.around_closure(index))?;
            }
        }
        Ok(())
    }

    fn check_data(&self, code: &FunctionCode) -> Checked {
        require(!self.stack_limit.is_reached(), "functions are nested too deeply")?;
        // No piece of source needs this many for each of its characters.
        let most = 16 * (u64::from(self.source_length) + 16);
        let counts = [code.register_count, code.cache_count];
        require(counts.iter().all(|&count| u64::from(count) <= most), "a frame is too large")?;
        let is_in_source = positions(&code.positions)
            .all(|(_, position)| position.offset.max(position.subject.end) <= self.source_length);
        require(is_in_source, "a position is outside the source")?;
        code.constants.iter().try_for_each(|constant| self.check_constant(constant))
    }

    fn check_extent(&self, template: &FunctionTemplate) -> Checked {
        let extent = &template.source;
        let is_in_source = extent.start <= extent.end && extent.end <= self.source_length;
        require(is_in_source, "a function is outside the source")
    }

    fn check_constant(&self, constant: &Constant) -> Checked {
        let is_sound = match constant {
            Constant::Function(template) => return self.check_extent(template),
            Constant::BigInt { digits, radix } => {
                matches!(radix, 2 | 8 | 10 | 16)
                    && !digits.is_empty()
                    && digits.chars().all(|digit| digit.is_digit(*radix))
            }
            Constant::Scope(bytes) => ScopeDescription::new(bytes).is_well_formed(),
            Constant::Elements(items) => {
                items.iter().all(|item| matches!(item, Constant::Number(_) | Constant::String(_)))
            }
            Constant::Template { cooked, raw } => cooked.len() == raw.len(),
            Constant::Number(_)
            | Constant::String(_)
            | Constant::Keys { .. }
            | Constant::Registers(_) => true,
        };
        require(is_sound, "a constant is malformed")
    }
}
