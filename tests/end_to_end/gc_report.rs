//! `caroni gc-report`

use serde_json::Value;

use crate::browser::Browser;
use crate::gc_output::{log_of, number};
use crate::harness::{Caroni, tests};

/// What Node printed, with the count and the sum of the pauses. At its death it repeats some.
const NODE_LOGS: [(&str, usize, f64); 6] = [
    (include_str!("logs/node-20-nvp.log"), 3, 64.3),
    (include_str!("logs/node-20-out-of-memory.log"), 8, 88.03),
    (include_str!("logs/node-20.log"), 18, 386.64),
    (include_str!("logs/node-26-nvp.log"), 4, 87.697),
    (include_str!("logs/node-26-out-of-memory.log"), 18, 366.5),
    (include_str!("logs/node-26.log"), 13, 156.2),
];

fn report(caroni: &Caroni, file: &str) -> Value {
    serde_json::from_str(&caroni.tool(&["gc-report", "--json", file]).succeeds()).unwrap()
}

fn advice(report: &Value) -> Vec<&str> {
    report["advice"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).collect()
}

/// Checks that the page is whole without scripts or other files, and gives its text and the titles
/// of the charts that have something drawn within their frame.
pub fn look_at(browser: &mut Browser, page: &std::path::Path) -> (String, Vec<String>) {
    browser.open(page);
    let seen = browser.evaluate(
        "const isDrawn = svg => {
           const frame = svg.getBoundingClientRect();
           const marks = [...svg.querySelectorAll('polyline, circle')].map(it => it.getBoundingClientRect());
           return frame.width > 300 && marks.some(it => it.width > 0) && marks.every(it =>
             it.left >= frame.left && it.right <= frame.right && it.top >= frame.top && it.bottom <= frame.bottom);
         };
         if (document.querySelector('img, script, link')) throw new Error('text became markup');
         if (document.documentElement.scrollWidth > innerWidth) throw new Error('too wide');
         [document.body.innerText, [...document.querySelectorAll('svg')].filter(isDrawn).map(it => it.ariaLabel)]",
    );
    assert_eq!(browser.problems(), [""; 0]);
    serde_json::from_value(seen).unwrap()
}

tests! {
    fn counts_and_sums_the_pauses_of_node(caroni) {
        for (log, count, total_ms) in NODE_LOGS {
            caroni.write("node.log", log);
            let report = report(caroni, "node.log");
            assert_eq!(report["pauses"]["count"], count, "{log}");
            assert_eq!(report["pauses"]["total_ms"], total_ms, "{log}");
            assert_eq!(advice(&report).contains(&"near-limit"), log.contains("FATAL"));
        }
    }

    fn reads_a_log_however_it_was_saved(caroni) {
        let (log, ..) = NODE_LOGS[5];
        caroni.write("clean.log", log);
        let windows = format!("\u{feff}{}", log.replace('\n', "\r\n"));
        caroni.write("utf 8.log", &windows);
        caroni.write("utf 16.log", Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes)));
        caroni.write("stamped.log", String::from_iter(log.lines().map(|it| format!("[web.1] 12:00 {it}\n"))));
        for file in ["utf 8.log", "utf 16.log", "stamped.log"] {
            assert_eq!(report(caroni, file), report(caroni, "clean.log"), "{file}");
        }
    }

    fn agrees_with_our_own_logs_and_sees_a_leak(caroni) {
        let work = |keep| format!(
            "const kept = [];
             for (let i = 0; i < 12; i++) {{ kept[{keep}] = new Array(1e5).fill(i); gc(); }}"
        );
        let log = log_of(caroni, &[], &work("i"));
        let leaking = report(caroni, "gc.jsonl");
        assert_eq!(leaking["pauses"]["count"], log.len());
        let total: f64 = log.iter().map(|it| number(it, "/pause_ms")).sum();
        assert!((number(&leaking, "/pauses/total_ms") - total).abs() < 1e-6);
        assert!((9.6e6..12e6).contains(&number(&leaking, "/allocated_bytes")), "{leaking}");
        assert_eq!(advice(&leaking)[0], "leak");

        caroni.write("trace.log", caroni.run(&["--expose-gc", "--trace-gc", "-e", &work("0")]).succeeds());
        let healthy = report(caroni, "trace.log");
        assert_eq!((&healthy["full"]["count"], &healthy["live"]["trend"]), (&12.into(), &"level".into()));
    }

    fn refuses_what_it_cannot_use(caroni) {
        caroni.write("app.log", b"listening\n\xff\0{\"version\":1}\n");
        caroni.tool(&["gc-report", "app.log"]).refuses(2, "no collection in app.log");
        caroni.tool(&["gc-report", "none.log"]).refuses(2, "cannot read none.log");
        caroni.write("new.jsonl", "{\"version\":2,\"pause_ms\":{}}\n");
        caroni.tool(&["gc-report", "new.jsonl"]).refuses(2, "needs a newer Caroni");
        caroni.write("node.log", NODE_LOGS[2].0);
        caroni.tool(&["gc-report", "node.log", "--html=./node.log"]).refuses(2, "it is the input");
        caroni.tool(&["gc-report", "node.log", "--html=no/page.html"]).refuses(2, "cannot write");
    }

    fn page_draws_its_charts_and_keeps_text_as_text(caroni) {
        let Some(mut browser) = Browser::start() else { return };
        let (log, count, _) = NODE_LOGS[5];
        caroni.write("<img src=a>.log", log.replace("allocation failure", "<img src=b>"));
        caroni.tool(&["gc-report", "<img src=a>.log", "--html=page.html"]).succeeds();
        let (text, charts) = look_at(&mut browser, &caroni.path("page.html"));
        assert_eq!(charts, ["Heap", "Pauses", "Allocation and promotion", "Time in GC"]);
        for part in ["<img src=a>.log", "<img src=b>", &format!("all\t{count}\t")] {
            assert!(text.contains(part), "no {part} in {text}");
        }
    }
}
