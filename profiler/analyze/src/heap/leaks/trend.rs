//! Whether a figure, taken in each snapshot, keeps growing.

use serde::Serialize;

use super::census::Total;

/// An interval counts as a rise if it has this share of the mean rise.
const RISE: f64 = 0.1;
/// Growth has levelled off if its rate in the later half is below this share of that before.
const SLOWDOWN: f64 = 0.5;
/// Net growth below this share of what is replaced is chance in the sizes of the replacements.
const TURNOVER_NOISE: f64 = 0.05;
/// Engines enlarge a full store by half or more.
const LEAST_STORE_FACTOR: f64 = 1.3;
/// A regular rise is within this factor of the mean.
const SPREAD: f64 = 2.5;
/// That this many snapshots each have more than the last is no accident of their timing.
const CONVINCING_RUN: usize = 7;

/// Why growth is not taken for a leak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Excuse {
    Once,
    LevelledOff,
    Fluctuates,
    Replaced,
    Connections,
    Evicts,
}

/// At least three figures, oldest first.
pub(super) struct Series(Vec<f64>);

impl FromIterator<u64> for Series {
    fn from_iter<I: IntoIterator<Item = u64>>(figures: I) -> Self {
        Self(figures.into_iter().map(|figure| figure as f64).collect())
    }
}

impl Series {
    pub fn first(&self) -> f64 {
        self.0[0]
    }

    pub fn growth(&self) -> f64 {
        self.0[self.0.len() - 1] - self.0[0]
    }

    /// For each interval.
    pub fn rate(&self) -> f64 {
        self.growth() / (self.0.len() - 1) as f64
    }

    fn changes(&self) -> Vec<f64> {
        self.0.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }

    pub fn is_steady(&self) -> bool {
        self.growth() > 0.0 && self.excuse().is_none()
    }

    fn excuse(&self) -> Option<Excuse> {
        let all = self.changes();
        let is_rise = |change: &&f64| **change > RISE * self.rate();
        // A leak may start late, as long as three intervals show it.
        let quiet = all.iter().take_while(|change| !is_rise(change)).count();
        let changes = &all[quiet.min(all.len().saturating_sub(3))..];
        let rises = changes.iter().filter(is_rise).count();
        let mean = |changes: &[f64]| changes.iter().sum::<f64>() / changes.len() as f64;
        let (earlier, later) = changes.split_at(changes.len() / 2);
        let latest = &changes[changes.len() - changes.len().div_ceil(4)..];
        if all.iter().any(|&change| change < -0.25 * self.growth()) {
            Some(Excuse::Fluctuates)
        } else if rises < 2 {
            Some(Excuse::Once)
        } else if mean(later) < SLOWDOWN * mean(earlier)
            || mean(latest) < 0.5 * SLOWDOWN * mean(changes)
        {
            Some(Excuse::LevelledOff)
        } else if 3 * rises < 2 * changes.len() {
            Some(Excuse::Fluctuates)
        } else {
            None
        }
    }

    /// Whether each interval has about the same rise.
    pub fn is_regular(&self) -> bool {
        let likely = self.rate() / SPREAD..=self.rate() * SPREAD;
        self.growth() > 0.0 && self.changes().iter().all(|change| likely.contains(change))
    }

    /// A store that is filled at a steady rate grows by ever rarer and larger jumps.
    pub fn is_stepwise(&self) -> bool {
        let pairs = || self.0.windows(2);
        let is_jump = |pair: &&[f64]| pair[1] > LEAST_STORE_FACTOR * pair[0];
        let since_jump = pairs().rev().take_while(|pair| !is_jump(pair)).count();
        pairs().all(|pair| pair[1] >= 0.95 * pair[0])
            && pairs().filter(is_jump).count() >= 2
            && 3 * since_jump <= pairs().len()
            && self.0.len() > 4
    }
}

/// Why what a place holds in each snapshot, which has grown in all, is no leak.
pub(super) fn excuse(totals: &[Total]) -> Option<Excuse> {
    let bytes: Series = totals.iter().map(|it| it.bytes).collect();
    let objects: Series = totals.iter().map(|it| it.objects).collect();
    let (first, penultimate) = (totals[0], totals[totals.len() - 2]);
    // A table's jump in size can hide the steady growth of small entries.
    let has_ever_more = objects.is_steady() && objects.growth() >= 100.0;
    let has_growing_store = bytes.is_stepwise() && objects.rate() < 1.0;
    if !has_ever_more
        && !has_growing_store
        && let Some(excuse) = bytes.excuse()
    {
        return Some(excuse);
    }
    if has_begun_to_evict(totals) {
        return Some(Excuse::Evicts);
    }
    // What leaks stays. A batch that is caught a little fuller each time has been emptied between.
    let survivors = |total: Total| (total.objects - total.lost_objects) as f64;
    let added = penultimate.objects as f64 - first.objects as f64;
    let is_emptied = objects.is_steady() && survivors(penultimate) - survivors(first) < added / 2.0;
    // Nor does any of a window's first contents stay, though its later ones may be more.
    let is_window =
        first.objects as f64 > objects.rate() / 2.0 && survivors(first) < RISE * objects.rate();
    let is_convincing = totals.len() >= CONVINCING_RUN && bytes.is_regular();
    // It may be a string or a buffer that is copied as it grows, or be unrelated temporaries.
    let is_fleeting = totals[1..].iter().all(|it| it.new_objects == it.objects);
    if is_fleeting && !bytes.is_regular() {
        return Some(Excuse::Replaced);
    }
    let is_noise = penultimate.lost_objects > 8
        && bytes.rate() < TURNOVER_NOISE * penultimate.lost_bytes as f64;
    ((is_emptied || is_window || is_noise) && !is_convincing).then_some(Excuse::Replaced)
}

/// A cache that has only just filled shows it by losing objects, as it did not before, and by growing
/// that much less.
fn has_begun_to_evict(totals: &[Total]) -> bool {
    let gains_and_losses = totals.windows(2).map(|pair| {
        let gain = pair[1].objects as f64 - pair[0].objects as f64;
        (gain, pair[1].new_objects as f64 - gain)
    });
    let intervals: Vec<_> = gains_and_losses.collect();
    let (earlier, (last_gain, last_loss)) =
        (&intervals[..intervals.len() / 2], intervals[intervals.len() - 1]);
    let mean = |figure: fn(&(f64, f64)) -> f64| {
        earlier.iter().map(figure).sum::<f64>() / earlier.len() as f64
    };
    let (gain, loss) = (mean(|it| it.0), mean(|it| it.1));
    last_loss > (RISE * gain).max(10.0 * loss).max(10.0) && gain - last_gain > last_loss / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(figures: &[u64]) -> Series {
        figures.iter().copied().collect()
    }

    #[test]
    fn only_growth_that_goes_on_is_steady() {
        for (figures, excuse) in [
            (&[10, 20, 30][..], None),
            (&[1000, 1010, 1019], None),
            (&[0, 0, 0, 0, 10, 20, 30], None),
            (&[0, 12, 19, 18, 41, 50, 58], None),
            (&[0, 100, 101], Some(Excuse::Once)),
            (&[0, 1, 100], Some(Excuse::Once)),
            (&[0, 100, 130], Some(Excuse::LevelledOff)),
            (&[0, 10, 20, 30, 40, 50, 50, 50], Some(Excuse::LevelledOff)),
            (&[10, 30, 50, 5, 25, 45], Some(Excuse::Fluctuates)),
        ] {
            assert_eq!(series(figures).excuse(), excuse, "{figures:?}");
        }
    }

    #[test]
    fn a_store_must_have_jumped_lately() {
        assert!(series(&[100, 150, 225, 225, 337, 337, 337]).is_stepwise());
        assert!(!series(&[100, 150, 225, 225, 225, 225, 225]).is_stepwise());
    }
}
