//! Copying the generator's output into the heap.
//!
//! A constant becomes: a number, interned string or BigInt as such; a function its `FunctionInfo`;
//! a scope the shape of its contexts; registers a `ByteArray` of `u32`; elements a `FixedArray`;
//! keys a `FixedArray` that ends with the count of further properties; a template a `FixedArray` of
//! the cooked strings and then the raw ones, until the template object replaces it.

use caroni_bytecode::{Constant, FunctionBody, FunctionCode, FunctionTemplate};
use caroni_heap::Space;

use crate::*;

fn words_to_bytes(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_ne_bytes).collect()
}

impl<'s> Cx<'s> {
    pub(super) fn load_function(
        &mut self,
        template: &FunctionTemplate,
        script: Local<'_, Script>,
    ) -> Result<Local<'s, FunctionInfo>> {
        self.check_stack()?;
        let info = self.allocate::<FunctionInfo>()?;
        info.set_entry(Some(enter_interpreter));
        info.set_source_start(template.source.start);
        info.set_source_end(template.source.end);
        info.set_formal_length(template.length);
        info.set_function_kind(template.kind);
        info.set_is_strict(template.strict);
        info.set_expected_properties(template.expected_properties.try_into().unwrap_or(u8::MAX));
        info.set_realm(self.raw_realm());
        info.set_script(script);
        info.set_name(self.intern_chars(Chars::Utf16(&template.name))?);
        if !template.inferred_name.is_empty() {
            info.set_inferred_name(self.new_string_from(Chars::Utf16(&template.inferred_name))?);
        }
        match &template.body {
            FunctionBody::Compiled(code) => drop(self.load_code(code, info)?),
            FunctionBody::Lazy(data) => {
                info.set_preparse_data(self.new_byte_array(data, Space::Young)?)
            }
        }
        Ok(info)
    }

    pub(super) fn load_code(
        &mut self,
        source: &FunctionCode,
        info: Local<'_, FunctionInfo>,
    ) -> Result<Local<'s, Code>> {
        let tracer = &self.isolate.tracer;
        tracer.bytecode(self.raw(info), source);
        let code = self.allocate_in::<Code>(source.constants.len(), Space::Pinned)?;
        code.set_info(info);
        code.set_register_count(source.register_count);
        code.set_parameter_count(source.parameter_count);
        code.set_cache_count(source.cache_count);
        let traces_caches = tracer.topics.contains(Topics::INLINE_CACHES);
        let is_eager = traces_caches || self.isolate.optimizer.is_forced();
        code.set_bytecode(self.new_byte_array(&source.bytecode, Space::Pinned)?);
        self.raw(code).start_counting(is_eager);
        code.set_positions(self.new_byte_array(&source.positions, Space::Young)?);
        if !source.handlers.is_empty() {
            let table = words_to_bytes(
                source
                    .handlers
                    .iter()
                    .flat_map(|handler| [handler.start, handler.end, handler.target]),
            );
            code.set_handlers(self.new_byte_array(&table, Space::Young)?);
        }
        let script = info.script(self).expect("bytecode comes from a script");
        let kept = info.lasting_constants(self);
        let mut unused = 0..kept.map_or(0, Handle::slot_count);
        for (index, constant) in source.constants.iter().enumerate() {
            if let (Constant::Function(_) | Constant::Scope(_), Some(kept)) = (constant, kept)
                && let Some(next) = unused.next()
            {
                code.set_at(index, self.raw(kept).at(next));
                continue;
            }
            self.scope(|cx, _| {
                cx.load_constant(constant, script).map(|value| code.set_at(index, value))
            })?;
        }
        self.watch_for_disuse(code)?;
        info.set_code(code);
        info.set_tier(Tier::Interpreted);
        Ok(code)
    }

    fn load_constant(
        &mut self,
        constant: &Constant,
        script: Local<'_, Script>,
    ) -> Result<Local<'s>> {
        Ok(match constant {
            Constant::Number(number) => self.value(*number),
            Constant::String(text) => self.load_text(Some(text))?,
            Constant::BigInt { digits, radix } => {
                let _scratch =
                    self.reserve_bigint(digits.len() as u64 * u64::from(radix.ilog2()))?;
                self.bigint_from_digits(num_bigint::Sign::Plus, digits, *radix)?.upcast()
            }
            Constant::Function(template) => self.load_function(template, script)?.upcast(),
            Constant::Scope(bytes) => {
                let shape = self.allocate_shape(Kind::Context, 0)?;
                shape.set_descriptors(self.new_byte_array(bytes, Space::Young)?);
                shape.set_owner(
                    self.value(caroni_bytecode::ScopeDescription::new(bytes).slot_count()),
                );
                shape.upcast()
            }
            Constant::Registers(registers) => self
                .new_byte_array(&words_to_bytes(registers.iter().copied()), Space::Young)?
                .upcast(),
            Constant::Elements(items) => {
                self.load_array(items.len(), |cx, index| cx.load_constant(&items[index], script))?
            }
            Constant::Keys { names, more } => {
                self.load_array(names.len() + 1, |cx, index| match names.get(index) {
                    None => Ok(cx.value(*more)),
                    Some(name) => cx.load_text(Some(name)),
                })?
            }
            Constant::Template { cooked, raw } => {
                self.load_array(2 * raw.len(), |cx, index| match cooked.get(index) {
                    Some(text) => cx.load_text(text.as_deref()),
                    None => cx.load_text(Some(&raw[index - cooked.len()])),
                })?
            }
        })
    }

    fn load_text(&mut self, text: Option<&[u16]>) -> Result<Local<'s>> {
        text.map_or(Ok(self.undefined()), |text| {
            self.intern_chars(Chars::Utf16(text)).map(Handle::upcast)
        })
    }

    fn load_array(
        &mut self,
        length: usize,
        item: impl for<'i> Fn(&mut Cx<'i>, usize) -> Result<Local<'i>>,
    ) -> Result<Local<'s>> {
        let array = self.allocate_array::<FixedArray>(length)?;
        (0..length).try_for_each(|index| {
            self.scope(|cx, _| item(cx, index).map(|value| array.set_at(index, value)))
        })?;
        Ok(array.upcast())
    }
}
