//! Runs script files with only the built-ins and `print`.

use caroni_runtime::*;

static HOST: &[Property] = &[Property::method("print", 1, |cx, args| {
    let texts = args.iter().map(|value| Ok(cx.to_string(value)?.to_rust_string()));
    println!("{}", texts.collect::<Result<Vec<_>>>()?.join(" "));
    Ok(cx.undefined())
})];

fn run(cx: &mut Cx<'_>, path: &str) -> Result<()> {
    let source = cx.new_string(&std::fs::read_to_string(path).expect("the file is readable"))?;
    let name = cx.new_string(path)?;
    let script = cx.new_script(source.upcast(), name.upcast())?;
    let function = cx.compile(script, SourceGoal::Script)?;
    cx.call(function, Undefined, &[])?;
    caroni_builtins::jobs::run_jobs(cx)
}

fn main() {
    let mut options = Options::default();
    options.heap.stress = std::env::var_os("STRESS").is_some();
    options.heap.verify = options.heap.stress;
    Isolate::new(&caroni_builtins::LIBRARY, options).expect("the isolate starts").enter(|cx| {
        cx.install(cx.global_object(), HOST).expect("there is memory");
        if let Err(throw) = std::env::args().skip(1).try_for_each(|path| run(cx, &path)) {
            let site = cx.throw_site().map(|(script, offset)| cx.raw(script).locate(offset));
            let exception = cx.take_exception(throw).expect("it is no termination");
            eprintln!(
                "Uncaught {exception}: {} at {site:?}",
                cx.get_v(exception, "message").unwrap_or(exception)
            );
        }
    });
}
