//! Order statistics of values in ascending order.

use crate::Tally;

/// Equal weights such as 0.1 miss exactly half the total by a rounding error below this fraction.
const HALF_TOLERANCE: f64 = 1e-10;

/// The weighted median (R: `median`, or `svyquantile(qrule = "school")` when weighted).
///
/// Where exactly half the weight lies at or under a value, it is midway to the next value.
/// `None` without cases.
pub fn median(histogram: &[(f64, Tally)]) -> Option<f64> {
    let mut bins = histogram.iter().filter(|(_, tally)| !tally.is_empty());
    let half = bins.clone().map(|(_, tally)| tally.weight).sum::<f64>() / 2.0;
    let slack = half * HALF_TOLERANCE;
    let mut so_far = 0.0;
    let &(value, _) = bins.find(|(_, tally)| {
        so_far += tally.weight;
        so_far >= half - slack
    })?;
    let median = match bins.next() {
        Some(&(next, _)) if so_far <= half + slack => value.midpoint(next),
        _ => value,
    };
    median.is_finite().then_some(median)
}

/// The mid-rank of each bin (R: `rank`), for the rank tests and Spearman's correlation.
///
/// With weights, a bin's rank is the middle of its range of the cumulative weight, as in
/// `svyranktest`. Ranks are scaled to run from 1 to n, so equal weights give plain ranks.
pub fn mid_ranks(histogram: &[(f64, Tally)]) -> Vec<f64> {
    let total: Tally = histogram.iter().map(|(_, tally)| tally).sum();
    let cases_per_weight = total.n as f64 / total.weight;
    let mut below = 0.0;
    let rank = |(_, tally): &(f64, Tally)| {
        let rank = (below + tally.weight / 2.0) * cases_per_weight + 0.5;
        below += tally.weight;
        if rank.is_finite() { rank } else { 0.5 }
    };
    histogram.iter().map(rank).collect()
}
