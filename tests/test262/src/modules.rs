//! Loading the modules of the suite, which name each other by relative paths.

use std::fs;
use std::path::Path;

use caroni_builtins::module::{self, Loader, Request};
use caroni_runtime::*;

use crate::host;

pub struct FileLoader;

impl Loader for FileLoader {
    fn resolve(&self, cx: &mut Cx<'_>, request: Request<'_>) -> Result<String> {
        let Request { referrer, specifier, .. } = request;
        match fs::canonicalize(Path::new(referrer).with_file_name(specifier)) {
            Ok(path) => Ok(path.to_string_lossy().into()),
            Err(error) => Err(cx.type_error(format_args!("cannot find {specifier}: {error}"))),
        }
    }

    fn load<'s>(
        &self,
        cx: &mut Cx<'s>,
        name: &str,
        module_type: Option<&str>,
    ) -> Result<Local<'s, Module>> {
        let source = fs::read_to_string(name)
            .map_err(|error| cx.type_error(format_args!("cannot read {name}: {error}")))?;
        let script = host::new_script(cx, &source, name)?;
        match module_type {
            None => module::parse_module(cx, script),
            Some("json") => module::parse_json_module(cx, script.name(cx), script.source(cx)),
            Some(other) => Err(cx.type_error(format_args!("unknown type of module: {other}"))),
        }
    }
}
