//! `caroni heap …`

use std::process::Command;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::harness::{Caroni, Outcome, tests};
use crate::outside;

/// Writes `1`, `2` and `3.gz`. Before each it adds 100 orders.
const SHOP: &str = "
    class Order {
      constructor(id) { this.note = ['hunter', 'two'].join(' '); this.lines = new Array(500).fill(id); }
    }
    globalThis.shop = { orders: [], spare: new Array(20_000) };
    shop.spare[0] = {};
    for (const name of ['1', '2', '3.gz']) {
      for (let id = 0; id < 100; id++) shop.orders.push(new Order(id));
      require('node:v8').writeHeapSnapshot(name);
    }";
const MARKUP: &str = "</script><img onerror=alert(1) src=x>";

/// Gives each row of DevTools' summary, once `input` has a file.
const CLASSES_IN_DEVTOOLS: &str = "(async () => {
    await showPanel('heap-profiler');
    const { HeapProfilerPanel } = await import('./panels/profiler/profiler.js');
    const type = HeapProfilerPanel.HeapProfilerPanel.instance().findProfileTypeByExtension('.heapsnapshot');
    await type.loadFromFile(input.files[0]);
    const rows = await (await type.getProfiles().at(-1).loadPromise).aggregatesWithFilter({});
    return Object.values(rows).map((row) => [row.name, row.count, row.self, row.maxRet]);
  })()";

fn answer(caroni: &Caroni, arguments: &[&str]) -> Value {
    let json = caroni.tool(&[&["heap", "--json"], arguments].concat()).succeeds();
    serde_json::from_str(&json).unwrap()
}

fn text(caroni: &Caroni, arguments: &[&str]) -> String {
    caroni.tool(&[&["heap"], arguments].concat()).succeeds()
}

#[track_caller]
fn row<'a>(rows: &'a Value, field: &str, value: &str) -> &'a Value {
    let found = rows.as_array().unwrap().iter().find(|row| row[field] == value);
    found.unwrap_or_else(|| panic!("no {value} in {rows:#}"))
}

/// The shop, with `name` for its class and for the property that holds the orders.
fn shop_named(caroni: &Caroni, name: &str) {
    let name = Value::from(name);
    let source = SHOP.replace("class Order {", &format!("const Order = {{ {name}: class {{"));
    let source = source.replace("globalThis.shop", &format!("}}[{name}]; globalThis.shop"));
    caroni
        .script(
            &source
                .replace("orders:", &format!("{name}:"))
                .replace(".orders", &format!("[{name}]")),
        )
        .succeeds();
}

fn sorted(mut rows: Vec<Value>) -> Vec<Value> {
    rows.sort_by_cached_key(Value::to_string);
    rows
}

tests! {
    fn each_question_is_answered(caroni) {
        caroni.write("main.js", SHOP);
        caroni.run(&["--track-heap-objects", "main.js"]).succeeds();
        let summary = answer(caroni, &["summary", "3.gz"]);
        let orders = row(&summary["classes"], "name", "Order");
        assert_eq!([&orders["count"], &orders["line"]], [300, 2]);
        assert!((1_200_000..1_300_000).contains(&orders["retained_size"].as_u64().unwrap()));
        assert!(text(caroni, &["summary", "1"]).contains(" 100  Order\n"));
        assert!(text(caroni, &["top", "3.gz"]).contains("  globalThis → shop → orders → Array\n"));

        let kept = answer(caroni, &["retainers", "3.gz", "Order"]);
        let kept = row(&kept["paths"], "path", "globalThis → shop → orders → Array element → Order");
        let id = format!("@{}", kept["example_id"]);
        assert_eq!(answer(caroni, &["retainers", "3.gz", &id])["retainers"][0]["name"], "Array");
        let order = answer(caroni, &["show", "3.gz", &id]);
        assert_eq!(row(&order["edges"], "edge", "note")["target"]["contents"], "hunter two");
        assert_eq!(order["allocation_stack"][0]["line"], 8);

        let diff = answer(caroni, &["diff", "1", "3.gz"]);
        let orders = row(&diff["classes"], "name", "Order");
        assert_eq!([&orders["added"], &orders["removed"]], [200, 0]);
        let waste = answer(caroni, &["waste", "3.gz"]);
        assert_eq!(row(&waste["duplicate_strings"], "contents", "hunter two")["count"], 300);
        assert_eq!(row(&waste["oversized_stores"], "path", "globalThis → shop → spare → Array")["used_slots"], 1);
    }

    fn a_redacted_copy_has_the_same_classes_and_no_data(caroni) {
        caroni.script(SHOP).succeeds();
        text(caroni, &["redact", "3.gz", "safe"]);
        assert!(caroni.read("2").contains("hunter") && !caroni.read("safe").contains("hunter"));
        assert_eq!(answer(caroni, &["summary", "safe"]), answer(caroni, &["summary", "3.gz"]));
    }

    fn what_is_wrong_with_the_files_is_named(caroni) {
        caroni.script(SHOP).succeeds();
        caroni.write("other", caroni.read("2"));
        caroni.script(SHOP).succeeds();
        caroni.write("cut", &caroni.read("2").as_bytes()[..5000]);
        for (arguments, reason) in [
            (&["leaks", "1", "other", "3.gz"][..], "from different processes"),
            (&["leaks", "2", "1", "3.gz"], "2 and 1 are out of order"),
            (&["diff", "3.gz", "1"], "out of order"),
            (&["leaks", "1", "2"], "3 snapshots or more"),
            (&["leaks", "1", "2", "./2"], "given twice"),
            (&["leaks", "1", "cut", "3.gz"], "cut: the file is truncated in its section `nodes`"),
            (&["summary", "main.js"], "not a heap snapshot"),
            (&["summary", "none"], "none: No such file"),
            (&["show", "1", "@2"], "no object @2"),
            (&["retainers", "1", "order"], "`Order`"),
            (&["redact", "1", "1"], "it is the input"),
        ] {
            caroni.tool(&[&["heap"], arguments].concat()).refuses(2, reason);
        }
    }

    fn control_characters_do_not_reach_the_terminal(caroni) {
        shop_named(caroni, "\u{1b}[2J\u{9b}\u{202e}\r");
        let questions: [&[&str]; 6] = [
            &["summary", "1"],
            &["top", "1"],
            &["retainers", "1", "Array"],
            &["diff", "1", "2"],
            &["waste", "1"],
            &["leaks", "1", "2", "3.gz"],
        ];
        for question in questions {
            for form in [&["heap"][..], &["heap", "--json"]] {
                let printed = caroni.tool(&[form, question].concat()).stdout;
                assert!(printed.contains("[2J"), "{printed}");
                assert!(!printed.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']), "{printed:?}");
            }
        }
    }

    fn the_page_zooms_and_keeps_markup_as_text(caroni) {
        let Some(mut browser) = Browser::start() else { return };
        shop_named(caroni, MARKUP);
        text(caroni, &["report", "1", "2", "3.gz"]);
        browser.open(&caroni.path("heap-report.html"));
        let seen = browser.evaluate(&format!(
            "const shows = (it) => it.textContent.includes({});
             const named = () => [...document.querySelectorAll('#tree button')].findLast(shows);
             const width = () => Math.round(100 * named().offsetWidth / document.querySelector('#tree button').offsetWidth);
             const before = width();
             named().click();
             const places = ['.leak .path', 'td'].map((it) => [...document.querySelectorAll(it)].some(shows));
             [before < 95, width(), ...places, document.images.length, document.scripts.length]",
            Value::from(MARKUP)
        ));
        assert_eq!(seen, json!([true, 100, true, true, 0, 1]));
        assert_eq!(browser.problems(), [""; 0]);
    }

    fn the_classes_are_those_of_devtools(caroni) {
        let (Some(mut browser), Some(node)) = (Browser::start(), outside::program("node")) else { return };
        caroni.script(SHOP).succeeds();
        std::fs::rename(caroni.path("2"), caroni.path("ours")).unwrap();
        Outcome::from(Command::new(node).arg("main.js").current_dir(caroni.path("")).output().unwrap()).succeeds();
        caroni.write("chromium's", browser.heap_snapshot());
        browser.navigate("devtools://devtools/bundled/js_app.html?v8only=true");
        browser.evaluate(include_str!("devtools/front_end.js"));
        for file in ["ours", "2", "chromium's"] {
            let expression = "globalThis.input = Object.assign(document.createElement('input'), { type: 'file' })";
            let input = browser.call("Runtime.evaluate", json!({ "expression": expression }));
            let choice = json!({ "files": [caroni.path(file)], "objectId": input["result"]["objectId"] });
            browser.call("DOM.setFileInputFiles", choice);
            let theirs = sorted(serde_json::from_value(browser.evaluate(CLASSES_IN_DEVTOOLS)).unwrap());
            let fields = |row: &Value| json!(["name", "count", "shallow_size", "retained_size"].map(|it| &row[it]));
            let ours = sorted(answer(caroni, &["summary", file])["classes"].as_array().unwrap().iter().map(fields).collect());
            assert!(ours.len() > 10);
            assert_eq!(ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs), None, "{file}");
            assert_eq!(ours.len(), theirs.len());
        }
    }
}
