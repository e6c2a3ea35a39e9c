//! What a release has stored opens in every later one. The samples of a version never change.

use serde_json::Value;

use crate::harness::{Caroni, tests};

fn sample(name: &str) -> String {
    format!("{}/../../tests/formats/1/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn answer(caroni: &Caroni, arguments: &[&str]) -> Value {
    serde_json::from_str(&caroni.tool(arguments).succeeds()).unwrap()
}

/// The total of the folded stacks that run through `function`.
fn amount_in(caroni: &Caroni, function: &str, arguments: &[&str]) -> u64 {
    caroni.tool(&[&["flame", "--folded=stacks"], arguments].concat()).succeeds();
    let stacks = caroni.read("stacks");
    let amount = |line: &str| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap();
    stacks.lines().filter(|line| line.contains(function)).map(amount).sum()
}

tests! {
    fn snapshot_of_version_1(caroni) {
        let file = sample("orders.heapsnapshot.gz");
        let summary = answer(caroni, &["heap", "summary", "--json", &file]);
        let orders = summary["classes"].as_array().unwrap().iter().find(|it| it["name"] == "Order");
        assert_eq!(orders.unwrap()["count"], 500);
        assert_eq!([&summary["node_count"], &summary["edge_count"], &summary["total_size"]], [2500, 6098, 206564]);
        assert_eq!(amount_in(caroni, "placeOrders", &["--view=live", &file]), 42328);
    }

    fn profiles_of_version_1(caroni) {
        assert_eq!(amount_in(caroni, "churn", &[&sample("orders.cpuprofile")]), 10367);
        assert_eq!(amount_in(caroni, "placeOrders", &[&sample("orders.heapprofile")]), 68051);
    }

    fn gc_log_of_version_1(caroni) {
        let report = answer(caroni, &["gc-report", "--json", &sample("orders.jsonl")]);
        assert_eq!([&report["young"]["count"], &report["full"]["count"], &report["other_lines"]], [8, 1, 0]);
        assert_eq!(report["pauses"]["total_ms"], 1.14);
    }

    fn a_later_version_is_refused(caroni) {
        caroni.write("empty.js", "");
        let flags = ["--cpu-prof", "--cpu-prof-name=a.cpuprofile", "--heapsnapshot-on-exit=a.heapsnapshot"];
        caroni.run(&[&flags[..], &["empty.js"]].concat()).exits(0);
        for name in ["a.cpuprofile", "a.heapsnapshot"] {
            caroni.write(name, caroni.read(name).replacen("ersion\":1", "ersion\":2", 1));
            caroni.tool(&["flame", name]).refuses(2, "has version 2, which needs a newer Caroni");
        }
    }
}
