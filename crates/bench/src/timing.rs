//! Measuring, and printing what was measured.

use std::{hint::black_box, time::Instant};

use anyhow::Result;

/// Runs `action`, and returns the seconds that it took with its result.
pub(crate) fn timed<T>(action: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    let result = action()?;
    Ok((start.elapsed().as_secs_f64(), result))
}

/// The median of `times` measurements.
pub(crate) fn median_of(times: usize, measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    Ok(quantile(std::iter::repeat_with(measure).take(times).collect::<Result<_>>()?, 0.5))
}

pub(crate) fn quantile(mut seconds: Vec<f64>, share: f64) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds.get((seconds.len() as f64 * share) as usize).copied().unwrap_or(f64::NAN)
}

/// Seconds as milliseconds, with about three significant digits.
pub(crate) fn ms(seconds: f64) -> String {
    let milliseconds = seconds * 1e3;
    let decimals = (2.0 - milliseconds.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{milliseconds:.decimals$}")
}

/// How many times faster `ours` is, with the target added if it is missed.
pub(crate) fn ratio(theirs: f64, ours: f64, target: Option<f64>) -> String {
    let ratio = theirs / ours;
    match target.filter(|&target| ratio < target) {
        Some(target) => format!("{ratio:.1}× (target {target}×)"),
        None => format!("{ratio:.1}×"),
    }
}

pub(crate) fn print_heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

pub(crate) fn print_row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}

/// The seconds that one thread takes just to read this many bits, with a warm cache.
pub(crate) fn memory_read_time(bits: usize) -> Result<f64> {
    let words = vec![1_u64; bits / 64];
    median_of(21, || {
        Ok(timed(|| Ok(black_box(black_box(&words).iter().fold(0, |all, word| all ^ word))))?.0)
    })
}
