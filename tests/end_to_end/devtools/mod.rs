//! The DevTools that come with Chromium, attached to a running program and used as a person would.

use std::path::Path;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::harness::{Caroni, Mode, tests};
use crate::inspector::client::Inspected;

tests! {
    fn the_panels_work_on_an_idle_program(caroni) {
        use_panels(caroni, "setInterval(work, 20);");
    }

    fn the_panels_work_in_a_busy_loop(_caroni) {
        use_panels(&Caroni::new(Mode::Jit), "for (;;) work();");
    }
}

fn use_panels(caroni: &Caroni, driver: &str) {
    let Some(mut browser) = Browser::start() else { return };
    let source = [include_str!("program.js"), driver].concat();
    let program = Inspected::start(caroni, &["--inspect=0"], &source);
    let host = program.address().0;
    let list = program.http(&format!("GET /json/list HTTP/1.1\r\nHost: {host}\r\n\r\n"));
    browser.navigate(crate::inspector::body(&list)[0]["devtoolsFrontendUrl"].as_str().unwrap());
    browser.evaluate(include_str!("front_end.js"));
    use_console(&mut browser);
    record_performance(&mut browser);
    record_memory(&mut browser);
}

fn use_console(browser: &mut Browser) {
    browser.evaluate("showConsole()");
    browser.call("Input.insertText", json!({ "text": "settings.col" }));
    assert_eq!(browser.evaluate("completions()"), json!(["colours"]));
    enter(browser, "ours.concat(6 * 7)");
    browser.evaluate("consoleShows(`(3)['red','green',42]`)");
    enter(browser, "console.warn('careful', new Map([[1, settings]])); missing;");
    browser.evaluate("consoleShows('carefulMap(1){1=>{…}}')");
    browser.evaluate("consoleShows('UncaughtReferenceError:missingisnotdefined')");
    enter(browser, "settings;");
    browser.evaluate("consoleShows('{colours:Array(2)}').then(openLastObject)");
    browser.evaluate("consoleShows('[[Prototype]]:Object')");
    save_screenshot(browser, "console");
}

fn record_performance(browser: &mut Browser) {
    assert_has(&browser.evaluate("recordPerformance()"), "compute");
    save_screenshot(browser, "performance");
}

fn record_memory(browser: &mut Browser) {
    assert_has(&browser.evaluate("sampleAllocations()"), "remember");
    save_screenshot(browser, "sampling");
    let timeline = browser.evaluate("recordTimeline()");
    assert_has(&timeline["classes"], "Visit");
    assert_has(&timeline["allocators"], "remember");
    assert!(timeline["spansWithSurvivors"].as_u64() > Some(1), "{timeline}");
    save_screenshot(browser, "timeline");
}

fn enter(browser: &mut Browser, text: &str) {
    browser.call("Input.insertText", json!({ "text": text }));
    for phase in ["rawKeyDown", "keyUp"] {
        let key = json!({ "type": phase, "key": "Enter", "windowsVirtualKeyCode": 13 });
        browser.call("Input.dispatchKeyEvent", key);
    }
}

#[track_caller]
fn assert_has(names: &Value, name: &str) {
    assert!(names.as_array().unwrap().contains(&name.into()), "no {name} in {names}");
}

/// Does so if `CARONI_SCREENSHOTS` names a folder.
fn save_screenshot(browser: &mut Browser, name: &str) {
    let Some(folder) = std::env::var_os("CARONI_SCREENSHOTS") else { return };
    std::thread::sleep(Duration::from_secs(2));
    let picture = browser.call("Page.captureScreenshot", json!({}));
    let bytes = BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap();
    std::fs::write(Path::new(&folder).join(name).with_extension("png"), bytes).unwrap();
}
