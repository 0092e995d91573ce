//! Corrections for making many comparisons.

use crate::outcome::proportion;

/// Holm's adjusted p-values, in the order given (R: `p.adjust(p, "holm")`).
///
/// They control the family-wise error rate. A value outside 0 to 1 counts as 1.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut adjusted = vec![1.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, (index, p)) in ascending(p_values).into_iter().enumerate() {
        highest = highest.max(p * (p_values.len() - rank) as f64);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}

/// Benjamini and Hochberg's adjusted p-values, in the order given (R: `p.adjust(p, "BH")`).
///
/// They control the false discovery rate. A value outside 0 to 1 counts as 1.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let mut adjusted = vec![1.0; p_values.len()];
    let mut lowest = 1.0_f64;
    for (rank, (index, p)) in ascending(p_values).into_iter().enumerate().rev() {
        lowest = lowest.min(p * p_values.len() as f64 / (rank + 1) as f64);
        adjusted[index] = lowest;
    }
    adjusted
}

fn ascending(p_values: &[f64]) -> Vec<(usize, f64)> {
    let usable = p_values.iter().map(|&p| proportion(p).unwrap_or(1.0));
    let mut sorted: Vec<_> = usable.enumerate().collect();
    sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
    sorted
}
