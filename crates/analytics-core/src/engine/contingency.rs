//! Tests on a table of counts. A test uses every answer of the groups that are shown, so its table
//! may hold cells that are hidden, and never leaves the engine.

use domain::Kind;
use stats::{Degenerate, Tally, TestResult};

use super::{
    Sample, SharesByGroup, Split, Subject,
    axis::{NOT_TICKED, TICKED},
    privacy::Role,
};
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
}

impl Sample<'_> {
    /// The tables on which `subject` can be tested between groups: one, or for a multi-select one
    /// an option. They come with the shares that may be shown.
    pub(crate) fn contingencies(
        &self,
        subject: Subject<'_>,
        split: &Split,
    ) -> Result<(SharesByGroup, Vec<Contingency>)> {
        let counted = self.split_by(subject)?;
        let groups = self.count_by(subject, &counted, split)?;
        // With an opinion in the call, a statistic could be worked back to a small group's opinion.
        let is_guarded =
            counted.is_background() && (self.filter.has_opinion || !split.is_background());
        let (mut tables, mut pooled_labels) = (Vec::new(), Vec::new());
        for (place, part) in counted.parts.iter().enumerate() {
            let is_option = subject.kind == Kind::Multi;
            let categories = if is_option { &[TICKED, NOT_TICKED][..] } else { &part.listed };
            let mut is_pooled = vec![false; categories.len()];
            if is_guarded {
                let blocked = self.blocked(Role::Count, [&part.axis])?;
                is_pooled =
                    categories.iter().map(|&category| blocked.contains([category])).collect();
                let pooled = part.listed.iter().filter(|&&category| blocked.contains([category]));
                pooled_labels.extend(pooled.map(|&category| &part.axis.categories[category].label));
            }
            let rows = groups.shown.iter().map(|group| match is_option {
                true => {
                    pool(&[group.figures[place], group.tally - group.figures[place]], &is_pooled)
                }
                false => pool(&group.figures, &is_pooled),
            });
            let option = is_option.then(|| part.axis.categories[TICKED].label.clone());
            tables.push(Contingency { option, table: rows.collect() });
        }
        if !pooled_labels.is_empty() {
            let labels = prose::list(pooled_labels);
            self.note(format!(
                "To protect small groups, the test does not tell these answers apart: {labels}."
            ));
        }
        Ok((self.release_cells(&counted, split, &groups)?, tables))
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
    /// The test that suits the table: Fisher's where over a fifth of the cells expect under 5.
    pub(crate) fn suitable_test(&self, is_weighted: bool) -> TableTest {
        match is_weighted {
            true => TableTest::RaoScott,
            false if stats::is_sparse(&self.table) => TableTest::FisherExact,
            false => TableTest::ChiSquare,
        }
    }

    /// The result, and how many tables were simulated when an exact p-value was too slow.
    pub(crate) fn test(&self, test: TableTest) -> Result<(TestResult, Option<u32>), Degenerate> {
        match test {
            TableTest::ChiSquare => Ok((stats::chi_square(&self.table)?, None)),
            TableTest::RaoScott => Ok((stats::rao_scott(&self.table)?, None)),
            TableTest::FisherExact => {
                stats::fisher_exact(&self.table).map(|fisher| (fisher.test, fisher.simulations))
            }
        }
    }

    pub(crate) fn cramers_v(&self) -> Result<f64, Degenerate> {
        stats::cramers_v(&self.table)
    }
}
