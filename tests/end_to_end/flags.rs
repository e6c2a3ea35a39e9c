//! Each flag has its effect.

use crate::gc_output::{log_of, number};
use crate::harness::{Mode, tests};

const MB: f64 = (1 << 20) as f64;
/// Allocates 20 MB in arrays that are small enough to start young.
const CHURN: &str =
    "for (let i = 0; i < 2500; i++) globalThis.last = new Array(1000).fill(i); gc();";

tests! {
    fn eval_and_print(caroni) {
        caroni.run(&["-e", "console.log(6 * 7, typeof require); 1"]).prints("42 function");
        caroni.run(&["-p", "var a = [1]; globalThis.a"]).prints("[ 1 ]");
        caroni.run(&["-pe", "-1"]).prints("-1");
    }

    fn version_and_help(caroni) {
        caroni.run(&["--version"]).prints(concat!("caroni ", env!("CARGO_PKG_VERSION")));
        let [summary, all] = ["--help", "--help-all"].map(|flag| caroni.run(&[flag]).succeeds());
        assert!(summary.contains("--max-old-space-size <MB>") && summary.contains("gc-report") && summary.lines().count() <= 50);
        for word in all.split([' ', '[', '\n']).filter(|word| word.starts_with("--") && !word.contains(['=', ',']) && *word != "--help") {
            assert!(summary.contains(word), "{word}");
        }
    }

    fn arguments_after_the_script_are_its_own(caroni) {
        caroni.write("main.js", "console.log(process.argv[1] === __filename, ...process.argv.slice(2));");
        caroni.run(&["main.js", "--version", "-e", "--", "a_b"]).prints("true --version -e -- a_b");
        caroni.run(&["-p", "process.argv.slice(1)", "a", "-b"]).prints("[ 'a', '-b' ]");
    }

    fn max_old_space_size_in_every_spelling(caroni) {
        let spellings: [&[&str]; 3] =
            [&["--max-old-space-size=48"], &["--max_old_space_size", "48"], &["--max_old_space_size=9", "--max-old-space-size", "48"]];
        for flags in spellings {
            assert_eq!(number(&log_of(caroni, flags, "gc()")[0], "/after/limit"), 48.0 * MB);
        }
    }

    fn semi_space_sizes(caroni) {
        let fullest = |flag| {
            let log = log_of(caroni, &[flag], CHURN);
            log.iter().map(|event| number(event, "/before/spaces/young/used")).fold(0.0, f64::max)
        };
        assert!(fullest("--max-semi-space-size=1") <= MB);
        // Under stress the young generation is collected before it can fill.
        assert!(caroni.mode == Mode::Stress || fullest("--min-semi-space-size=16") > 8.0 * MB);
    }

    fn collector_threads(caroni) {
        for flag in ["--single-threaded-gc", "--gc-threads=0"] {
            let log = log_of(caroni, &[flag], CHURN);
            assert!(log.iter().all(|event| number(event, "/concurrent_ms") == 0.0));
        }
        caroni.run(&["--gc-threads=8", "--gc-pause-target=0.5", "--expose-gc", "-p", &format!("{CHURN} last[0]")]).prints("2499");
    }

    fn expose_gc(caroni) {
        caroni.run(&["-p", "typeof gc"]).prints("undefined");
        let source = "let big = new Array(1e6).fill(0);
                      const before = process.memoryUsage().heapUsed;
                      big = null;
                      gc();
                      before - process.memoryUsage().heapUsed > 7e6";
        caroni.run(&["--expose-gc", "-p", source]).prints("true");
    }

    fn print_bytecode_and_no_lazy(caroni) {
        let source = "function called() {} function idle() {} called();";
        let lazy = caroni.run(&["--print-bytecode", "-e", source]).succeeds();
        assert!(lazy.contains("function: called]") && lazy.contains("Return"), "{lazy}");
        assert!(!lazy.contains("function: idle]"));
        let eager = caroni.run(&["--print-bytecode", "--no-lazy", "-e", source]).succeeds();
        assert!(eager.contains("function: idle]"));
    }

    fn gc_stress(caroni) {
        let log = log_of(caroni, &["--gc-stress", "--verify-heap"], "for (let i = 0; i < 50; i++) globalThis.last = { i };");
        assert!(log.iter().filter(|event| event["cause"] == "stress").count() >= 50);
    }
}
