//! Tests on a table of counts. A test uses every answer of the groups that are shown, so its table
//! may hold cells that are hidden, and never leaves the engine.

use domain::Kind;
use stats::{Degenerate, Tally, TestResult};

use super::{Group, Sample, SharesByGroup, Split, Subject};
use crate::{Result, report::prose};

/// Groups by answers. Only tests can be had from it.
pub(crate) struct Contingency {
    /// The option that this is the yes/no table of, for a multi-select.
    pub(crate) option: Option<String>,
    table: Vec<Vec<Tally>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableTest {
    ChiSquare,
    FisherExact,
    RaoScott,
    CautiousChiSquare,
}

impl Sample<'_> {
    /// The tables on which `subject` can be tested between groups: one, or for a multi-select one
    /// an option. They come with the shares that may be shown.
    pub(crate) fn contingencies(
        &self,
        subject: Subject<'_>,
        split: &Split,
    ) -> Result<(SharesByGroup, Vec<Contingency>)> {
        let (asked, counted) = (self.among(subject, Some(split)), self.split_by(subject)?);
        let groups = asked.count_by(subject, &counted, split)?;
        let shares = asked.release_cells(&counted, split, &groups)?;
        // With an opinion in the call, a statistic could be worked back to a small group's opinion.
        let is_guarded = self.filter.has_opinion || !split.is_background();
        let is_hidden =
            |option: usize| shares.groups.shown.iter().any(|group| group.figures[option].is_none());
        let is_pooled: Vec<bool> =
            (0..shares.labels.len()).map(|option| is_guarded && is_hidden(option)).collect();
        let table_of =
            |row: &dyn Fn(&Group<Vec<Tally>>) -> Vec<Tally>| groups.shown.iter().map(row).collect();
        let yes_or_no = |(option, label): (usize, &String)| Contingency {
            option: Some(label.clone()),
            table: table_of(&|group| {
                let ticked = group.figures[option];
                pool(&[ticked, group.tally - ticked], &[is_pooled[option]; 2])
            }),
        };
        let tables = match subject.kind {
            Kind::Multi => shares.labels.iter().enumerate().map(yes_or_no).collect(),
            _ => vec![Contingency {
                option: None,
                table: table_of(&|group| pool(&group.figures, &is_pooled)),
            }],
        };
        let pooled = shares.labels.iter().zip(&is_pooled).filter(|(_, is_pooled)| **is_pooled);
        let pooled_labels: Vec<_> = pooled.map(|(label, _)| label).collect();
        if !pooled_labels.is_empty() {
            let labels = prose::list(pooled_labels);
            self.note(format!(
                "To protect small groups, the test does not tell these answers apart: {labels}."
            ));
        }
        Ok((shares, tables))
    }
}

/// The cells that stand alone, and then the others as one.
fn pool(cells: &[Tally], is_pooled: &[bool]) -> Vec<Tally> {
    let those = |pooled: bool| {
        cells.iter().zip(is_pooled).filter(move |(_, is)| **is == pooled).map(|(cell, _)| *cell)
    };
    those(false).chain([those(true).sum()]).collect()
}

impl Contingency {
    /// The usual test, unless the table is too sparse for it.
    pub(crate) fn suitable_test(&self, is_weighted: bool) -> TableTest {
        match is_weighted {
            true if stats::rao_scott_holds_level(&self.table) => TableTest::RaoScott,
            true => TableTest::CautiousChiSquare,
            false if stats::is_sparse(&self.table) => TableTest::FisherExact,
            false => TableTest::ChiSquare,
        }
    }

    /// The result, and how many tables were simulated when an exact p-value was too slow. The
    /// `tests` of one call share a budget of work.
    pub(crate) fn test(
        &self,
        test: TableTest,
        tests: usize,
    ) -> Result<(TestResult, Option<u32>), Degenerate> {
        domain::meter::checkpoint();
        match test {
            TableTest::ChiSquare => Ok((stats::chi_square(&self.table)?, None)),
            TableTest::RaoScott => Ok((stats::rao_scott(&self.table)?, None)),
            TableTest::CautiousChiSquare => Ok((stats::cautious_chi_square(&self.table)?, None)),
            TableTest::FisherExact => stats::fisher_exact_among(&self.table, tests)
                .map(|fisher| (fisher.test, fisher.simulations)),
        }
    }

    pub(crate) fn cramers_v(&self) -> Result<f64, Degenerate> {
        stats::cramers_v(&self.table)
    }
}
