//! Random draws that are fast enough for half a billion answers.

use domain::RowSet;
use fastrand::Rng;

/// The mean and the standard deviation of the sum of four random bytes.
const SUM_MEAN: f32 = 510.0;
const SUM_DEVIATION: f32 = 147.8;

/// Roughly a standard normal value: the scaled sum of four uniform bytes, from one draw.
#[inline]
pub(crate) fn normal(random: &mut Rng) -> f32 {
    let sum: u16 = random.u32(..).to_le_bytes().into_iter().map(u16::from).sum();
    (f32::from(sum) - SUM_MEAN) / SUM_DEVIATION
}

/// Picks each member of `rows` with the given chance. It draws the gap to the next pick, rather
/// than a number for each row.
pub(crate) fn random_subset(rows: &RowSet, chance: f64, random: &mut Rng) -> RowSet {
    let mut picked = RowSet::none(rows.rows());
    let log_miss = (-chance).ln_1p();
    let mut row = 0_usize;
    while chance > 0.0 && row < rows.rows() {
        row = row.saturating_add(((1.0 - random.f64()).ln() / log_miss) as usize);
        if rows.contains(row) {
            picked.insert(row);
        }
        row = row.saturating_add(1);
    }
    picked
}
