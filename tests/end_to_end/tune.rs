//! `caroni tune`

use serde_json::Value;

use crate::browser::Browser;
use crate::gc_report::look_at;
use crate::harness::tests;

/// Keeps so many megabytes, and replaces each twice.
const PROGRAM: &str = "const kept = [], megabytes = Number(process.argv[2]);
    for (let i = 0; i < 3 * megabytes; i++) kept[i % megabytes] = new ArrayBuffer(1 << 20);
    console.log('output');";

tests! {
    fn finds_the_minimum_and_draws_the_curves(caroni) {
        caroni.write("my app.js", PROGRAM);
        let arguments = ["tune", "--json", "--html=page.html", "--memory-budget=200", "my app.js", "20"];
        let report: Value = serde_json::from_str(&caroni.tool(&arguments).succeeds()).unwrap();
        let minimum = report["min_old_space_mb"].as_u64().unwrap();
        assert!((21..=28).contains(&minimum), "{report}");
        let limit = |megabytes| format!("--max-old-space-size={megabytes}");
        caroni.run(&[&limit(minimum), "my app.js", "20"]).prints("output");
        caroni.run(&[&limit(minimum * 85 / 100), "my app.js", "20"]).exits(5);

        let recommendations = report["recommendations"].as_array().unwrap();
        let goals = Vec::from_iter(recommendations.iter().map(|it| it["goal"].as_str().unwrap()));
        assert_eq!(goals, ["memory-budget", "least-memory", "balance", "throughput"]);
        let flags = recommendations[0]["flags"].as_array().unwrap();
        let flags = Vec::from_iter(flags.iter().map(|it| it.as_str().unwrap()));
        caroni.run(&[&flags[..], &["my app.js", "20"]].concat()).prints("output");

        let Some(mut browser) = Browser::start() else { return };
        let (text, charts) = look_at(&mut browser, &caroni.path("page.html"));
        assert_eq!(charts.len(), 6, "{charts:?}");
        for part in ["my app.js 20", &format!("{minimum} MB"), &flags.join(" ")] {
            assert!(text.contains(part), "no {part} in {text}");
        }
    }

    fn says_that_no_limit_mends_a_leak(caroni) {
        caroni.write("leak.js", "const kept = [];
            for (let i = 0; i < 400; i++) { const buffer = new ArrayBuffer(1 << 20); if (i % 10 === 0) kept.push(buffer); }");
        assert!(caroni.tool(&["tune", "leak.js"]).succeeds().contains("never levels off"));
    }

    fn explains_a_program_that_fails_or_does_not_end(caroni) {
        caroni.write("fails.js", "throw new Error('no database')");
        caroni.tool(&["tune", "fails.js"]).fails(2, &["the program failed", "no database"]);
        caroni.write("endless.js", "for (;;);");
        let outcome = caroni.tool(&["tune", "--budget=0.2", "endless.js"]).exits(1);
        assert!(outcome.stdout.contains("did not end in time"), "{}", outcome.stdout);
        caroni.write("empty.js", "");
        caroni.tool(&["tune", "--load=true", "empty.js"]).refuses(2, "never listened");
        caroni.tool(&["tune", "--budget=0", "empty.js"]).refuses(2, "positive number");
        assert!(caroni.tool(&["tune", "--help"]).succeeds().contains("MANY TIMES"));
    }
}
