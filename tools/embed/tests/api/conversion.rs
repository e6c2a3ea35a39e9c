//! Values to and from `serde`.

use std::collections::BTreeMap;
use std::ffi::CString;

use caroni::{Error, Isolate};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{isolate, message, stressed};

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
enum Shape {
    Point,
    Circle(f64),
    Line(i8, i8),
    Box { name: Option<String> },
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
struct Drawing {
    shapes: Vec<Shape>,
    layers: BTreeMap<u32, (bool, char)>,
    #[serde(rename = "__proto__")]
    odd: Vec<u8>,
}

fn read<T: DeserializeOwned>(source: &str) -> T {
    isolate().evaluate("test.js", source).unwrap()
}

fn refusal<T: DeserializeOwned + std::fmt::Debug>(source: &str) -> String {
    let mut isolate = Isolate::builder().max_old_space(8 << 20).build().unwrap();
    match isolate.evaluate::<T>("test.js", source) {
        Err(Error::Type(message)) => message,
        other => panic!("{other:?}"),
    }
}

/// What the JavaScript function `view` makes of `value`, and `value` after a round trip.
fn there_and_back<T: Serialize + DeserializeOwned>(value: &T, view: &str) -> (String, T) {
    let result = stressed().scope(|scope| {
        let (value, view) = (scope.value(value)?, scope.evaluate("view.js", view)?);
        let seen = scope.call(view, (value,))?;
        Ok((scope.read(seen)?, scope.read(value)?))
    });
    result.unwrap()
}

#[test]
fn data_has_the_shapes_of_json() {
    let name = Some("naïve 🦀".into());
    let drawing = Drawing {
        shapes: vec![
            Shape::Point,
            Shape::Circle(0.5),
            Shape::Line(-1, 1),
            Shape::Box { name },
            Shape::Box { name: None },
        ],
        layers: [(7, (true, '€'))].into(),
        odd: vec![1],
    };
    let expected = (serde_json::to_string(&drawing).unwrap(), drawing.clone());
    assert_eq!(there_and_back(&drawing, "JSON.stringify"), expected);
}

#[test]
fn numbers_and_bytes_lose_nothing() {
    let numbers = ((1_u64 << 53) - 1, 1_u64 << 53, i64::MIN, u128::MAX);
    let types = "(all) => all.map((one) => typeof one).join()";
    assert_eq!(there_and_back(&numbers, types), ("number,bigint,bigint,bigint".into(), numbers));
    let odd_nan = f64::from_bits(u64::MAX);
    let (seen, (zero, nan)) = there_and_back(&(-0.0_f64, odd_nan), "([a, b]) => `${1 / a} ${b}`");
    assert!(seen == "-Infinity NaN" && zero.is_sign_negative() && nan.is_nan());
    let bytes = CString::new("hi").unwrap();
    let view = "(bytes) => `${bytes.constructor.name} ${bytes}`";
    assert_eq!(there_and_back(&bytes, view), ("Uint8Array 104,105".into(), bytes));
}

#[test]
fn built_in_containers_can_be_read() {
    let source = "({ set: new Set([1]), map: new Map([['k', 2n]]), date: new Date(0), gone: undefined,
        typed: new Float32Array([1.5]), buffer: new ArrayBuffer(1), proxy: new Proxy([, 3], {}), get lazy() { return '\\ud800'; } })";
    let expected = json!({ "set": [1], "map": { "k": 2 }, "date": "1970-01-01T00:00:00.000Z",
        "typed": [1.5], "buffer": [0], "proxy": [null, 3], "lazy": "\u{FFFD}" });
    assert_eq!(read::<Json>(source), expected);
}

#[test]
fn a_mismatch_says_where_it_is() {
    let message = refusal::<Drawing>("({ shapes: ['Point', { Line: [1, 300] }] })");
    assert_eq!(message, "invalid value: integer `300`, expected i8 (at .shapes[1].Line[1])");
    assert_eq!(refusal::<String>("undefined"), "invalid type: undefined, expected a string");
    assert_eq!(refusal::<u8>("Promise.resolve(1)"), "invalid type: promise, expected u8");
    assert!(refusal::<(u8,)>("[1, 2]").starts_with("invalid length 2"));
    assert!(refusal::<u8>("1.5").starts_with("invalid type: floating point"));
}

#[test]
fn an_exception_of_a_getter_stays_one() {
    let result = isolate().evaluate::<Json>("a.js", "[{ get key() { throw 'no'; } }]");
    assert_eq!(message(result), "no");
}

#[test]
fn endless_and_vast_values_are_refused() {
    assert!(refusal::<Json>("var a = []; a[0] = a").starts_with("the value is cyclic"));
    let vast = ["Array(2 ** 32 - 1)", "Array(1000).fill('x'.repeat(1e5))"];
    for source in vast {
        assert!(refusal::<Json>(source).contains("would exceed the heap's limit"), "{source}");
    }
}

#[test]
fn a_copy_is_measured_by_its_rust_types() {
    let mut isolate = Isolate::builder().max_old_space(8 << 20).build().unwrap();
    for source in ["Array(5e5)", "new Uint8Array(1e6)", "Array(5e4).fill({ a: 1 })"] {
        let error = isolate.evaluate::<Json>("a.js", source).unwrap_err();
        assert!(error.to_string().contains("would exceed the heap's limit"), "{source}");
    }
    assert_eq!(
        isolate.evaluate::<Vec<u8>>("b.js", "new Uint8Array(6e6)").unwrap().len(),
        6_000_000
    );
}
