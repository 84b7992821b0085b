//! Limits on a capture's figures, for a build that must fail when it gets slower.

use std::process::ExitCode;
use std::str::FromStr;

use anyhow::{Context, Result};

use super::SLOWER;
use super::summary::{Spread, Summary};
use super::table::printable;

type Statistic = fn(&Spread) -> f64;
const STATISTICS: [(&str, Statistic); 4] = [
    ("p50", |spread| spread.p50),
    ("p95", |spread| spread.p95),
    ("p99", |spread| spread.p99),
    ("max", |spread| spread.max),
];

#[derive(Clone)]
pub struct Budget {
    name: String,
    /// Its place in [`STATISTICS`].
    statistic: usize,
    limit: f64,
}

impl FromStr for Budget {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (figure, limit) = text.rsplit_once('=')?;
            let (name, statistic) = figure.trim().rsplit_once('.')?;
            Some(Self {
                name: name.into(),
                statistic: STATISTICS.iter().position(|(known, _)| known.eq_ignore_ascii_case(statistic))?,
                limit: limit.trim().parse().ok().filter(|limit: &f64| (0.0..f64::INFINITY).contains(limit))?,
            })
        };
        parse().ok_or("write it as frame.p99=8 or allocations.max=0, with p50, p95, p99 or max")
    }
}

/// Names each budget that is broken. One for a figure that the capture lacks is an error, since it could never fail.
pub fn check(budgets: &[Budget], summary: &Summary) -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for Budget { name, statistic, limit } in budgets {
        let mut figures = [&summary.times_ms, &summary.counters, &summary.zones_ms].into_iter().flatten();
        let (_, spread) = figures
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .with_context(|| format!("--budget: the capture has no time, counter or zone named {name:?}"))?;
        let (statistic, read) = STATISTICS[*statistic];
        if read(spread) > *limit {
            eprintln!("over budget: {}.{statistic} is {:.3}, and may be {limit}", printable(name), read(spread));
            code = ExitCode::from(SLOWER);
        }
    }
    Ok(code)
}
