//! The p-value of a table that is too large to enumerate, from random tables with its margins.

use super::Margins;
use super::hypergeometric::{Hypergeometric, ln_factorial};

/// The same table always gets the same p-value.
const SEED: u64 = 1922;

/// How many cells are drawn in all, and the bounds that this keeps the number of tables within.
const CELL_BUDGET: usize = 250_000;
const FEWEST_TABLES: usize = 99;
const MOST_TABLES: usize = 20_000;

/// The share of tables at least as rare as `observed`, itself included, and how many were drawn.
pub(super) fn p_value(margins: &Margins, observed: f64) -> (f64, u32) {
    let free_cells = (margins.rows.len() - 1) * (margins.columns.len() - 1);
    let tables = (CELL_BUDGET / free_cells).clamp(FEWEST_TABLES, MOST_TABLES);
    let threshold = observed - margins.tolerance();
    let mut random = fastrand::Rng::with_seed(SEED);
    let as_rare = (0..tables).filter(|_| random_rarity(margins, &mut random) >= threshold).count();
    ((as_rare + 1) as f64 / (tables + 1) as f64, tables as u32)
}

/// Draws a table cell by cell, as Patefield does.
fn random_rarity(margins: &Margins, random: &mut fastrand::Rng) -> f64 {
    let mut rows = margins.rows.clone();
    let mut unplaced = margins.total;
    let mut rarity = 0.0;
    for &column in &margins.columns {
        let (mut total, mut drawn) = (unplaced, column);
        for row in &mut rows {
            let count = Hypergeometric { total, marked: *row, drawn }.sample(random);
            total -= *row;
            drawn -= count;
            *row -= count;
            rarity += ln_factorial(count);
        }
        unplaced -= column;
    }
    rarity
}
