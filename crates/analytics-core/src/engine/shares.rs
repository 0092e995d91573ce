//! How many gave each answer, overall and by group.

use std::sync::Arc;

use domain::{Kind, RowSet, names::quoted};
use stats::Tally;

use super::{
    Groups, Kinds, Sample, Split, Subject,
    axis::{AxisKey, TICKED},
    partition::{MOST_DENSE_CELLS, Partition, cells_in},
    privacy::Role,
};
use crate::{
    Error, Result,
    report::{Base, prose},
};

/// The answers to one closed question.
pub(crate) struct Shares {
    pub(crate) labels: Vec<String>,
    /// Who gave each answer, or `None` where that is hidden.
    pub(crate) options: Vec<Option<Tally>>,
    /// Who gave any answer that counts.
    pub(crate) total: Tally,
    pub(crate) base: Base,
}

/// The answers to one closed question in each group of a split.
pub(crate) struct SharesByGroup {
    pub(crate) labels: Vec<String>,
    /// For each group, who gave each answer, or `None` where that is hidden.
    pub(crate) groups: Groups<Vec<Option<Tally>>>,
}

impl Sample<'_> {
    /// The shares of a closed question: its options, a number's bands, a date's periods, or a
    /// ranking's first choices.
    pub(crate) fn shares(&self, subject: Subject<'_>) -> Result<Shares> {
        let (mask, counted) = (self.who_answered(subject)?, self.split_by(subject)?);
        let (total, tallies) = self.count_options(&mask, &counted, None)?.pop().unwrap_or_default();
        self.ensure_enough(total.n, quoted(&subject.code))?;
        let mut options: Vec<Option<Tally>> = tallies.into_iter().map(Some).collect();
        if self.is_filtered() && counted.is_background() {
            let mut remaining = options.iter_mut();
            for part in &counted.parts {
                let blocked = self.blocked(Role::Count, [&part.axis])?;
                for (&category, option) in part.listed.iter().zip(&mut remaining) {
                    option.take_if(|_| blocked.contains([category]));
                }
            }
            self.note_hidden_options(&options);
        }
        self.note_coverage(counted.categories());
        let labels = counted.labels().map(str::to_owned).collect();
        Ok(Shares { labels, options, total, base: self.base_of(subject, total)? })
    }

    /// [`Sample::shares`] in each group.
    pub(crate) fn shares_by(&self, subject: Subject<'_>, split: &Split) -> Result<SharesByGroup> {
        let (asked, counted) = (self.among(subject, Some(split)), self.split_by(subject)?);
        let shares =
            asked.release_cells(&counted, split, &asked.count_by(subject, &counted, split)?)?;
        shares.groups.shown.iter().for_each(|group| self.note_hidden_options(&group.figures));
        Ok(shares)
    }

    pub(super) fn release_cells(
        &self,
        counted: &Split,
        split: &Split,
        groups: &Groups<Vec<Tally>>,
    ) -> Result<SharesByGroup> {
        let mut groups =
            groups.map(|options| options.iter().copied().map(Some).collect::<Vec<_>>());
        if counted.is_background() {
            for groups in groups.shown.chunk_by_mut(|a, b| a.place.0 == b.place.0) {
                let (by, mut first_option) = (&split.parts[groups[0].place.0].axis, 0);
                for part in &counted.parts {
                    let blocked = self.blocked(Role::Count, [by, &part.axis])?;
                    for group in &mut *groups {
                        for (&category, option) in
                            part.listed.iter().zip(&mut group.figures[first_option..])
                        {
                            option.take_if(|_| blocked.contains([group.place.1, category]));
                        }
                    }
                    first_option += part.listed.len();
                }
            }
        }
        Ok(SharesByGroup { labels: counted.labels().map(str::to_owned).collect(), groups })
    }

    /// The safe groups, each with the tally of every option, hidden ones included.
    pub(super) fn count_by(
        &self,
        subject: Subject<'_>,
        counted: &Split,
        split: &Split,
    ) -> Result<Groups<Vec<Tally>>> {
        let mask = self.who_answered(subject)?;
        self.ensure_enough(self.count(&mask), quoted(&subject.code))?;
        self.ensure_distinct(subject, split)?;
        self.note_coverage(counted.categories());
        if subject.kind == Kind::Ranking {
            self.note(format!(
                "{} is counted by the option that people put first.",
                prose::name(&subject.code)
            ));
        }
        self.release(split, &mask, |axis| self.count_options(&mask, counted, Some(&axis.partition)))
    }

    pub(super) fn ensure_distinct(&self, subject: Subject<'_>, split: &Split) -> Result<()> {
        if split.question != Some(subject.index) || subject.kind == Kind::Multi {
            return Ok(());
        }
        let others = self.snapshot.questions_of(Kinds::SINGLE);
        let others =
            others.filter(|other| other.index != subject.index).map(|other| &other.question().code);
        Err(Error::argument("split_by", "A question cannot be split by itself")
            .with_nearest(others.take(4)))
    }

    /// For each category of `by`, or once without it: the total, and the tally of each option.
    fn count_options(
        &self,
        mask: &RowSet,
        counted: &Split,
        by: Option<&Partition>,
    ) -> Result<Vec<(Tally, Vec<Tally>)>> {
        let by = by.as_slice();
        if let [only] = counted.parts.as_slice()
            && !matches!(only.axis.key, AxisKey::Option(..))
        {
            let partitions = [by, &[&only.axis.partition]].concat();
            if cells_in(&partitions) > MOST_DENSE_CELLS {
                let problem = format!(
                    "The table would have over {MOST_DENSE_CELLS} cells; split by a question with fewer options"
                );
                return Err(Error::argument("split_by", problem));
            }
            let row = |cells: &[Tally]| {
                (cells.iter().sum(), only.listed.iter().map(|&c| cells[c]).collect())
            };
            return Ok(self
                .tally(mask, &partitions)
                .chunks(only.axis.partition.size())
                .map(row)
                .collect());
        }
        let ticks: Vec<_> = counted
            .parts
            .iter()
            .flat_map(|part| part.axis.partition.sets_where(|c| c == TICKED))
            .collect();
        let ticks: Vec<&RowSet> = ticks.iter().map(Arc::as_ref).collect();
        let options = self.snapshot.tally_each(mask, &ticks, by.first().copied(), self.weights());
        let row = |(group, total): (usize, Tally)| {
            (total, options.iter().map(|option| option[group]).collect())
        };
        Ok(self.tally(mask, by).into_iter().enumerate().map(row).collect())
    }

    fn note_hidden_options(&self, options: &[Option<Tally>]) {
        if options.iter().any(Option::is_none) {
            self.note(format!(
                "A null figure is hidden, not zero: it would show a group under {} people, or let one follow by subtraction.",
                self.min_group()
            ));
        }
    }
}
