//! The array methods that take a callback, as the optimizer inlines them.

use caroni_runtime::optimized::StandIn;

use super::ARRAY;

/// A method that runs `$each` for every `index`, between `$before` and `$after`.
macro_rules! stand_in {
    ($count:literal, $species:expr, $head:literal, $before:literal, $each:literal, $after:literal) => {
        StandIn {
            argument_count: $count,
            species: $species,
            source: concat!(
                "(Array) => function ",
                $head,
                " { 'use strict'; const length = this.length; ",
                $before,
                " for (let index = 0; index < length; index++) { ",
                $each,
                " } ",
                $after,
                " }"
            ),
        }
    };
}

pub(super) static FOR_EACH: StandIn = stand_in!(
    1,
    None,
    "forEach(callback)",
    "",
    "if (index in this) callback(this[index], index, this);",
    ""
);

pub(super) static SOME: StandIn = stand_in!(
    1,
    None,
    "some(callback)",
    "",
    "if (index in this && callback(this[index], index, this)) return true;",
    "return false;"
);

pub(super) static EVERY: StandIn = stand_in!(
    1,
    None,
    "every(callback)",
    "",
    "if (index in this && !callback(this[index], index, this)) return false;",
    "return true;"
);

pub(super) static FIND: StandIn = stand_in!(
    1,
    None,
    "find(callback)",
    "",
    "const value = this[index]; if (callback(value, index, this)) return value;",
    ""
);

pub(super) static FIND_INDEX: StandIn = stand_in!(
    1,
    None,
    "findIndex(callback)",
    "",
    "if (callback(this[index], index, this)) return index;",
    "return -1;"
);

pub(super) static REDUCE: StandIn = stand_in!(
    2,
    None,
    "reduce(callback, result)",
    "",
    "if (index in this) result = callback(result, this[index], index, this);",
    "return result;"
);

pub(super) static MAP: StandIn = stand_in!(
    1,
    Some(&ARRAY),
    "map(callback)",
    "const result = new Array(length);",
    "if (index in this) result[index] = callback(this[index], index, this);",
    "return result;"
);

pub(super) static FILTER: StandIn = stand_in!(
    1,
    Some(&ARRAY),
    "filter(callback)",
    "const result = new Array(); let count = 0;",
    "if (index in this) { const value = this[index]; if (callback(value, index, this)) result[count++] = value; }",
    "return result;"
);
