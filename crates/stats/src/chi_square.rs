//! Pearson's chi-square on counts. Empty rows and columns of a table are left out.

use crate::distributions::chi_square_test;
use crate::outcome::finite;
use crate::table::{Fit, Table};
use crate::{Degenerate, Tally, TestResult};

/// The chi-square test of independence, without Yates' correction
/// (R: `chisq.test(correct = FALSE)`). For weighted cases use [`rao_scott`](crate::rao_scott).
pub fn chi_square(table: &[Vec<Tally>]) -> Result<TestResult, Degenerate> {
    let table = Table::new(table)?;
    chi_square_test(table.pearson(), table.df())
}

/// Whether more than a fifth of the cells expect fewer than 5 cases. This is Cochran's rule for
/// when [`chi_square`] cannot be trusted (R: `mean(chisq.test(x)$expected < 5) > 0.2`).
pub fn is_sparse(table: &[Vec<Tally>]) -> bool {
    Table::new(table).is_ok_and(|table| {
        let expects_few = |&(row, column, _): &(usize, usize, Tally)| {
            u128::from(table.rows[row].n) * u128::from(table.columns[column].n)
                < 5 * u128::from(table.total.n)
        };
        table.cells().filter(expects_few).count() * 5 > table.rows.len() * table.columns.len()
    })
}

/// Cramér's V on the weighted shares, from 0 to 1 (R: `sqrt(X2 / n / (min(dim(x)) - 1))`).
pub fn cramers_v(table: &[Vec<Tally>]) -> Result<f64, Degenerate> {
    let table = Table::new(table)?;
    let maximum = table.total.n as f64 * (table.rows.len().min(table.columns.len()) - 1) as f64;
    Ok(finite(table.pearson() / maximum)?.sqrt().min(1.0))
}

/// Tests counts against expected shares, in any unit (R: `chisq.test(p = shares, rescale.p = TRUE)`).
pub fn goodness_of_fit(observed: &[Tally], shares: &[f64]) -> Result<TestResult, Degenerate> {
    let fit = Fit::new(observed, shares)?;
    chi_square_test(fit.pearson(), (fit.categories.len() - 1) as f64)
}
