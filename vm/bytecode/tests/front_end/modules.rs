//! What the linker is told of a module, and CommonJS.

use caroni_bytecode::*;

use crate::support::*;

fn text(string: &str) -> Text {
    string.encode_utf16().collect()
}

#[test]
fn imports_and_exports_are_numbered_for_the_linker() {
    let source = "import a, * as b from 'm'; import 'm' with { type: 'json' }; export * from 'm';
                  export let c; export { c as d, a as e }; export default async () => await c;";
    let (template, module) =
        compile_module(Source::Latin1(source.as_bytes()), options(true)).unwrap();
    assert_eq!(
        (template.kind, module.has_top_level_await, module.cell_count),
        (FunctionKind::Module, false, 4)
    );

    let attributes: Vec<_> =
        module.requests.iter().map(|request| request.attributes.clone()).collect();
    assert_eq!(attributes, [vec![], vec![(text("type"), text("json"))]]);
    let imports: Vec<_> =
        module.imports.iter().map(|import| (import.import_name.clone(), import.cell)).collect();
    assert_eq!(imports, [(Some(text("default")), 0), (None, 1)]);
    let exports: Vec<_> = module
        .local_exports
        .iter()
        .map(|export| (export.export_name.clone(), export.cell))
        .collect();
    assert_eq!(exports, [(text("c"), 2), (text("d"), 2), (text("default"), 3)]);
    let forwarded = IndirectExport {
        export_name: text("e"),
        request: 0,
        import_name: Some(text("default")),
        position: 7,
    };
    assert_eq!((module.indirect_exports, module.star_exports), (vec![forwarded], vec![0]));
}

#[test]
fn a_commonjs_module_is_a_function_of_five_parameters() {
    let source = Source::Latin1(b"#!/usr/bin/env caroni\nreturn module");
    let template = compile(source, Goal::CommonJs, &[], options(true)).unwrap();
    assert_eq!((template.kind, code(&template).parameter_count), (FunctionKind::Normal, 5));
    assert_eq!(listing(&template), "Load r6; Return");
}
