//! Charts as SVG, whose size does not depend on how many points they are given.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashSet;

use super::Markup;

const WIDTH: f64 = 540.0;
const HEIGHT: f64 = 270.0;
// The edges of the area in which the points lie.
const LEFT: f64 = 54.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 40.0;
/// The colours in `page.css`.
const COLOURS: usize = 4;

pub struct Chart {
    pub title: &'static str,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub label: &'static str,
    logarithmic: bool,
}

pub struct Series {
    pub name: &'static str,
    pub mark: Mark,
    /// In the order of `x`.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Line,
    Dots,
    LineAndDots,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Axis {
    pub const fn linear(label: &'static str) -> Self {
        Self { label, logarithmic: false }
    }

    pub const fn logarithmic(label: &'static str) -> Self {
        Self { label, logarithmic: true }
    }

    /// Round values, at least two, of which the first and the last enclose `values`.
    fn ticks(self, values: impl Iterator<Item = f64>) -> Vec<f64> {
        let (least, most) = values
            .filter(|value| value.is_finite() && *value > 0.0)
            .fold(None, |range, it| {
                let (least, most): (f64, f64) = range.unwrap_or((it, it));
                Some((least.min(it), most.max(it)))
            })
            .unwrap_or((1.0, 1.0));
        if self.logarithmic {
            let first = least.log10().floor() as i32;
            let last = (most.log10().ceil() as i32).max(first + 1);
            return (first..=last).map(|power| 10f64.powi(power)).collect();
        }
        let magnitude = 10f64.powf((most / 6.0).log10().floor());
        let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * magnitude * 6.0 >= most);
        let step = factor.unwrap_or(10.0) * magnitude;
        (0..=((most / step).ceil() as u32).clamp(1, 7)).map(|it| f64::from(it) * step).collect()
    }
}

/// Maps an axis onto the picture.
struct Scale {
    axis: Axis,
    ticks: Vec<f64>,
    from: f64,
    to: f64,
}

impl Scale {
    fn place(&self, value: f64) -> f64 {
        let (first, last) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        let value = value.max(first).min(last);
        let share =
            if self.axis.logarithmic { (value / first).log(last / first) } else { value / last };
        self.from + share * (self.to - self.from)
    }
}

impl Chart {
    pub fn html(&self) -> impl Display {
        fmt::from_fn(|out| self.draw(out))
    }

    fn draw(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let scale = |axis: Axis, coordinate: fn(&Point) -> f64, from, to| Scale {
            axis,
            ticks: axis.ticks(points().map(coordinate)),
            from,
            to,
        };
        let (x, y) = (scale(self.x, |it| it.x, LEFT, RIGHT), scale(self.y, |it| it.y, BOTTOM, TOP));
        let shown = || self.series.iter().enumerate().filter(|(_, it)| !it.points.is_empty());
        let colour = |index| format!("style=\"--series: var(--series-{})\"", index % COLOURS);

        let title = Markup(self.title);
        write!(out, "<figure><figcaption><b>{title}</b>")?;
        for (index, series) in shown() {
            write!(out, "<span {}>{}</span>", colour(index), Markup(series.name))?;
        }
        writeln!(out, "</figcaption>")?;
        writeln!(out, r#"<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">"#)?;
        draw_grid(out, &x, &y)?;
        for (index, series) in shown() {
            write!(out, "<g {}>", colour(index))?;
            if series.mark != Mark::Dots {
                draw_line(out, &series.points, &x, &y)?;
            }
            if series.mark != Mark::Line {
                draw_dots(out, &series.points, &x, &y)?;
            }
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg></figure>")
    }
}

fn draw_grid(out: &mut Formatter<'_>, x: &Scale, y: &Scale) -> fmt::Result {
    let mut line = |[x1, y1, x2, y2]: [f64; 4]| {
        write!(out, r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}"/>"#)
    };
    let columns = || x.ticks.iter().map(|&tick| (x.place(tick), short(tick)));
    let rows = || y.ticks.iter().map(|&tick| (y.place(tick), short(tick)));
    columns().try_for_each(|(at, _)| line([at, TOP, at, BOTTOM]))?;
    rows().try_for_each(|(at, _)| line([LEFT, at, RIGHT, at]))?;

    let mut text = |x: f64, y: f64, turn: i32, anchor: &str, text: &str| {
        let place = format_args!("translate({x:.1} {y:.1}) rotate({turn})");
        write!(out, r#"<text transform="{place}" text-anchor="{anchor}">{}</text>"#, Markup(text))
    };
    columns().try_for_each(|(at, tick)| text(at, BOTTOM + 16.0, 0, "middle", &tick))?;
    rows().try_for_each(|(at, tick)| text(LEFT - 6.0, at + 4.0, 0, "end", &tick))?;
    text(LEFT.midpoint(RIGHT), HEIGHT - 5.0, 0, "middle", x.axis.label)?;
    text(11.0, TOP.midpoint(BOTTOM), -90, "middle", y.axis.label)
}

/// Of the points in one column of the picture, the lowest and the highest stand for all.
fn draw_line(out: &mut Formatter<'_>, points: &[Point], x: &Scale, y: &Scale) -> fmt::Result {
    write!(out, "<polyline points=\"")?;
    for column in points.chunk_by(|a, b| x.place(a.x).floor() == x.place(b.x).floor()) {
        let by_height = |a: &usize, b: &usize| column[*a].y.total_cmp(&column[*b].y);
        let all = 0..column.len();
        let mut ends = Vec::from_iter([all.clone().min_by(by_height), all.max_by(by_height)]);
        ends.sort_unstable();
        ends.dedup();
        for point in ends.into_iter().flatten().map(|index| column[index]) {
            write!(out, "{:.1},{:.1} ", x.place(point.x), y.place(point.y))?;
        }
    }
    write!(out, "\"/>")
}

/// A dot that another would mostly cover is left out.
fn draw_dots(out: &mut Formatter<'_>, points: &[Point], x: &Scale, y: &Scale) -> fmt::Result {
    let radius = if points.len() < 100 { 3.5 } else { 2.0 };
    let mut covered = FxHashSet::default();
    for point in points {
        let (cx, cy) = (x.place(point.x), y.place(point.y));
        if covered.insert([cx, cy].map(|it| (it / 3.0) as i32)) {
            write!(out, r#"<circle cx="{cx:.1}" cy="{cy:.1}" r="{radius}"><title>"#)?;
            writeln!(out, "{}: {}", Markup(x.axis.label), short(point.x))?;
            write!(out, "{}: {}</title></circle>", Markup(y.axis.label), short(point.y))?;
        }
    }
    Ok(())
}

/// Three digits, or the whole part, without zeros at the end of a fraction.
fn short(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_enclose_the_values() {
        let ticks = |axis: Axis, values: &[f64]| {
            axis.ticks(values.iter().copied()).into_iter().map(short).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(ticks(Axis::linear(""), &[3.0, 87.0]), "0 20 40 60 80 100");
        assert_eq!(ticks(Axis::linear(""), &[0.25]), "0 0.05 0.1 0.15 0.2 0.25");
        assert_eq!(ticks(Axis::logarithmic(""), &[0.0, 0.03, 12.0]), "0.01 0.1 1 10 100");
        assert_eq!(ticks(Axis::logarithmic(""), &[]), "1 10");
    }

    #[test]
    fn many_points_make_a_small_picture_that_keeps_the_outlier() {
        let height = |index| if index == 54_321 { 100.0 } else { f64::from(index % 2) };
        let points = (0..100_000).map(|it| Point { x: it.into(), y: height(it) }).collect();
        let series = vec![Series { name: "", mark: Mark::LineAndDots, points }];
        let chart = Chart { title: "", x: Axis::linear("x"), y: Axis::linear("y"), series };
        let html = chart.html().to_string();
        assert!(html.len() < 100_000);
        assert!(html.contains("x: 54321\ny: 100<") && html.contains(&format!(",{TOP:.1} ")));
    }
}
