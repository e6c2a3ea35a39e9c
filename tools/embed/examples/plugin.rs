//! A plugin: an ES module that gets a Rust function and a Rust object, and exchanges data through
//! `serde`.

use std::collections::HashMap;

use caroni::{Class, Error, Isolate, Members, Result, Traced};
use serde::{Deserialize, Serialize};

const PLUGIN: &str = r#"
    import { total } from "./prices.js";

    export default async function (stock, order) {
        stock.onEmpty((item) => log(`${item} has sold out`));
        const shipped = order.filter(({ item, count }) => stock.take(item, count));
        return { shipped: shipped.map(({ item }) => item), cents: total(shipped) };
    }
"#;

const PRICES: &str = r#"
    const cents = { tea: 450, rice: 220, salt: 90 };
    export const total = (lines) => Math.sumPrecise(lines.map((it) => cents[it.item] * it.count));
"#;

#[derive(Serialize)]
struct Line {
    item: &'static str,
    count: u32,
}

#[derive(Deserialize)]
struct Invoice {
    shipped: Vec<String>,
    cents: u32,
}

struct Stock {
    counts: HashMap<String, u32>,
    /// The listener can refer back to the stock, and both are still collected.
    on_empty: Option<Traced>,
}

impl Class for Stock {
    const NAME: &str = "Stock";

    fn define(members: &mut Members<Self>) {
        members.method_mut("onEmpty", |stock, scope, call| {
            stock.on_empty = Some(scope.trace(call.this(), "onEmpty", call.argument(0))?);
            Ok(scope.undefined())
        });
        members.method_mut("take", |stock, scope, call| {
            let item: String = scope.read(call.argument(0))?;
            let wanted: u32 = scope.read(call.argument(1))?;
            let Some(left) = stock.counts.get_mut(&item).filter(|left| **left >= wanted) else {
                return scope.value(false);
            };
            *left -= wanted;
            if let (0, Some(listener)) = (*left, &stock.on_empty) {
                scope.call(listener.get(scope)?, (item,))?;
            }
            scope.value(true)
        });
    }

    fn size(&self) -> usize {
        self.counts.capacity() * size_of::<(String, u32)>()
    }
}

fn load(name: &str) -> Result<String> {
    match name {
        "plugin.js" => Ok(PLUGIN.into()),
        "prices.js" => Ok(PRICES.into()),
        _ => Err(Error::other(format!("there is no module {name}"))),
    }
}

fn main() -> Result<()> {
    let mut isolate = Isolate::builder().module_loader(load).build()?;
    let plugin = isolate.scope(|scope| {
        let log = scope.function("log", |scope, call| {
            println!("plugin: {}", scope.to_string(call.argument(0))?);
            Ok(scope.undefined())
        })?;
        scope.set(scope.global(), "log", log)?;
        let loading = scope.import("plugin.js")?;
        let exports = scope.wait(loading)?;
        let function = scope.get(exports, "default")?;
        scope.persist("the plugin", function)
    })?;

    let counts = [("tea".into(), 2), ("rice".into(), 1), ("salt".into(), 9)].into();
    let order = [("tea", 2), ("rice", 5), ("salt", 1)].map(|(item, count)| Line { item, count });
    let invoice: Invoice = isolate.scope(|scope| {
        let stock = scope.wrap(Stock { counts, on_empty: None })?;
        let promise = scope.call(plugin.get(scope)?, (stock, order))?;
        let invoice = scope.wait(promise)?;
        scope.read(invoice)
    })?;
    println!("shipped {} for {} cents", invoice.shipped.join(" and "), invoice.cents);
    assert_eq!(invoice.cents, 990);
    Ok(())
}
