//! The flags that size the heap, and what they come to together.

use std::fmt;

use caroni::IsolateBuilder;
use caroni_heap::{Config, SystemMemory};

use crate::flags::values::megabytes;

const MB: usize = 1 << 20;
/// Three semi-spaces of an eighth of the old space each make the whole heap eleven of them.
const SEMI_SPACES_IN_HEAP: usize = 11;
const DEFAULT_MAX_SEMI_SPACE: usize = 16 * MB;
const LARGEST_SEMI_SPACE: usize = 512 * MB;
const LEAST_OLD_SPACE: usize = 2 * MB;

#[derive(clap::Args)]
pub struct SizeFlags {
    /// The heap limit [default: 4096, or half the container's or the machine's memory]
    #[arg(long, value_name = "MB", value_parser = megabytes)]
    max_old_space_size: Option<usize>,
    /// The heap limit, as a share of the container's or the machine's memory
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    max_old_space_size_percentage: Option<f64>,
    /// The most that the old and the young generation may commit together
    #[arg(long, value_name = "MB", value_parser = megabytes)]
    max_heap_size: Option<usize>,
    /// The most that half the young generation may grow to
    #[arg(long, value_name = "MB", value_parser = megabytes)]
    max_semi_space_size: Option<usize>,
    /// The least that it may shrink to
    #[arg(long, value_name = "MB", value_parser = megabytes)]
    min_semi_space_size: Option<usize>,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|&share| share > 0.0 && share <= 100.0);
    share.ok_or("expected a number above 0 and at most 100, without a % sign")
}

/// A size that the flags have set, and how.
type Setting = Option<(usize, &'static str)>;

/// What is not set is left to the heap. It displays as `--print-heap-config` prints it.
pub struct Sizes {
    old: Setting,
    max_semi: Setting,
    min_semi: Setting,
}

impl SizeFlags {
    pub fn resolve(&self) -> Result<Sizes, String> {
        let mut sizes = Sizes {
            old: self.max_old_space_size.map(|bytes| (bytes, "--max-old-space-size")),
            max_semi: self.max_semi_space_size.map(|bytes| (bytes, "--max-semi-space-size")),
            min_semi: self.min_semi_space_size.map(|bytes| (bytes, "--min-semi-space-size")),
        };
        if let Some(percent) = self.max_old_space_size_percentage {
            let memory = SystemMemory::of_process()
                .ok_or("--max-old-space-size-percentage: this system does not tell its memory")?;
            let bytes = (memory.bytes as f64 * percent / 100.0) as usize / MB * MB;
            sizes.old = Some((bytes.min(Config::LARGEST_LIMIT), "--max-old-space-size-percentage"));
        }
        self.max_heap_size.map_or(Ok(()), |total| sizes.fit_into(total)).map(|()| sizes)
    }
}

impl Sizes {
    /// Shares `total` among the sizes that are not set.
    fn fit_into(&mut self, total: usize) -> Result<(), String> {
        let share = match self.old {
            Some((old, _)) => (total.saturating_sub(old) / 3).min(LARGEST_SEMI_SPACE),
            None => (total / SEMI_SPACES_IN_HEAP).min(DEFAULT_MAX_SEMI_SPACE),
        };
        let share = (share / MB * MB).max(self.min_semi.map_or(MB, |(least, _)| least));
        let young =
            self.max_semi.get_or_insert((share, "a share of --max-heap-size")).0.saturating_mul(3);
        let rest = total.saturating_sub(young).max(LEAST_OLD_SPACE);
        let old = self.old.get_or_insert((rest, "the rest of --max-heap-size")).0;
        if old.saturating_add(young) <= total {
            return Ok(());
        }
        Err(format!(
            "--max-heap-size={} has no room for an old space of {} MB and three semi-spaces of {} MB",
            total / MB,
            old / MB,
            young / 3 / MB
        ))
    }

    pub fn configure(&self, mut builder: IsolateBuilder) -> IsolateBuilder {
        if let Some((bytes, _)) = self.old {
            builder = builder.max_old_space(bytes);
        }
        if let Some((bytes, _)) = self.max_semi {
            builder = builder.max_semi_space(bytes);
        }
        if let Some((bytes, _)) = self.min_semi {
            builder = builder.min_semi_space(bytes);
        }
        builder
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let memory = SystemMemory::of_process();
        let (old, old_origin) = self.old.unwrap_or((
            Config::default_limit(memory),
            "default: half the memory, and at most 4096 MB",
        ));
        let [max_semi_space, min_semi_space] =
            [self.max_semi, self.min_semi].map(|it| it.map(|(bytes, _)| bytes));
        let config =
            Config { max_old_space: old, max_semi_space, min_semi_space, ..Config::default() };
        let (least, most) = config.semi_space_range().into_inner();
        let origin = |setting: Setting, default| setting.map_or(default, |(_, origin)| origin);
        let most_origin = match min_semi_space == Some(most) {
            true => "--min-semi-space-size",
            false => "default: an eighth of the old space, from 0.5 to 16 MB",
        };
        let in_mb = |bytes: usize| (bytes as f64 / MB as f64 * 100.0).round() / 100.0;
        let mut row = |name: &str, bytes: usize, origin: &str| {
            writeln!(formatter, "{name:<15}{:>9} MB  {origin}", in_mb(bytes))
        };
        if let Some(SystemMemory { bytes, file, is_container }) = memory {
            let owner = if *is_container { "container" } else { "machine" };
            row("memory", bytes / MB * MB, &format!("the {owner}'s, from {}", file.display()))?;
        }
        row("old space", old, old_origin)?;
        row("max semi-space", most, origin(self.max_semi, most_origin))?;
        row("min semi-space", least, origin(self.min_semi, "default"))?;
        let reserved = 3 * most + old;
        let excess = memory
            .filter(|memory| reserved > memory.bytes)
            .map_or("", |_| ", more than the memory");
        row("max reserved", reserved, &format!("3 × {} + {}{excess}", in_mb(most), in_mb(old)))
    }
}
