//! Random draws that are quick enough to make half a billion of.

use domain::RowSet;
use fastrand::Rng;

/// Roughly a standard normal: the sum of four uniform numbers, from one draw.
#[inline]
pub(crate) fn bell(random: &mut Rng) -> f32 {
    let sum: u16 = random.u32(..).to_le_bytes().into_iter().map(u16::from).sum();
    (f32::from(sum) - 510.0) / 147.8
}

/// Each member of `rows` with the given chance. It leaps from one pick to the next.
pub(crate) fn some_of(rows: &RowSet, chance: f64, random: &mut Rng) -> RowSet {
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
