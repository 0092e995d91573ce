//! Who seems to have answered without care: too fast, or the same all the way down a grid.

use std::sync::Arc;

use domain::{Codes, Column, Field, Kind, RowSet, Times, with_codes};
use stats::Moments;

use super::{
    Kinds, Measure, Sample, Snapshot, Subject,
    axis::{AxisKey, Category},
    masked::Link,
    partition::Partition,
    snapshot::misfit,
};
use crate::{Result, report::Base};

/// A speeder takes under this part of the median time a question.
const SPEEDING: f64 = 1.0 / 3.0;
/// With fewer answers in a grid than this, many careful people give just one.
const LEAST_GRID_ANSWERS: u8 = 5;
/// The categories of [`AxisKey::Conduct`].
const FLAGGED: usize = 1;
const CAREFUL: usize = 2;

/// The checks on a whole survey. Each is `None` where the survey does not allow it.
pub(super) struct Conduct {
    speeding: Option<Speeding>,
    straight_liners: Option<RowSet>,
}

struct Speeding {
    speeders: RowSet,
    timed: u64,
    median_seconds: f64,
}

/// What the checks found in a sample.
pub(crate) struct Carelessness {
    pub(crate) is_timed: bool,
    pub(crate) has_grids: bool,
    /// Of the whole survey.
    pub(crate) median_seconds: Option<f64>,
    pub(crate) speeders: Option<u64>,
    pub(crate) straight_liners: Option<u64>,
    /// Who did either.
    pub(crate) flagged: u64,
}

impl Sample<'_> {
    pub(crate) fn carelessness(&self) -> Result<Carelessness> {
        self.ensure_linked([self.snapshot.operand(AxisKey::Conduct)])?;
        let conduct = self.snapshot.conduct()?;
        let count = |set: &RowSet| self.count(&self.within(set));
        let speeding = conduct.speeding.as_ref();
        Ok(Carelessness {
            is_timed: speeding.is_some(),
            has_grids: conduct.straight_liners.is_some(),
            median_seconds: speeding.filter(|s| self.is_enough(s.timed)).map(|s| s.median_seconds),
            speeders: speeding.map(|speeding| count(&speeding.speeders)),
            straight_liners: conduct.straight_liners.as_ref().map(count),
            flagged: count(&RowSet::union(self.snapshot.rows(), conduct.sets())),
        })
    }

    /// A measure among everyone, and its mean without those who are flagged, if enough are left.
    pub(crate) fn without_flagged(&self, measure: &Measure<'_>) -> Result<Option<(Moments, f64)>> {
        let split = self.snapshot.split_on(AxisKey::Conduct, Snapshot::axis)?;
        let groups = self.aside().scores_by(measure, &split)?;
        let careful = groups.shown.iter().find(|group| group.place.1 == CAREFUL);
        let everyone = self.aside().scores(measure)?.moments;
        Ok(careful.and_then(|group| group.figures.mean()).map(|mean| (everyone, mean)))
    }

    /// How many in the whole survey answered `subject` although their route skips it.
    pub(crate) fn off_route(&self, subject: Subject<'_>) -> Result<u64> {
        Ok(self.snapshot.standing(subject.index)?.off_route as u64)
    }

    /// The sample's unweighted account of who answered `subject`, which is participation.
    pub(crate) fn account_of(&self, subject: Subject<'_>) -> Result<Base> {
        let people = self.aside().unweighted();
        people.base_of(subject, people.total(&people.who_answered(subject)?))
    }
}

impl Snapshot {
    pub(super) fn sort_conduct(&self) -> Result<(Vec<Category>, Partition)> {
        let conduct = self.conduct()?;
        let mut codes = vec![CAREFUL as u8; self.rows()];
        conduct.sets().flat_map(RowSet::iter).for_each(|row| codes[row] = FLAGGED as u8);
        let categories = ["flagged", "careful"].map(|label| Category::new(label, true));
        Ok((categories.into(), Partition::new(Codes::Byte(codes), CAREFUL + 1)))
    }

    fn conduct(&self) -> Result<Arc<Conduct>> {
        self.indexes.conduct.get((), || {
            Ok(Conduct { speeding: self.speeding()?, straight_liners: self.straight_liners()? })
        })
    }

    /// Whether there are times of start and of submission.
    pub(super) fn is_timed(&self) -> bool {
        let is_known = |end| self.has(end) && self.ensure_settled(end).is_ok();
        is_known(Field::StartedAt) && is_known(Field::SubmittedAt)
    }

    /// The seconds that each response took, or NaN.
    pub(super) fn durations(&self) -> Result<Option<Vec<f64>>> {
        if self.has(Field::Duration) {
            let Column::Numbers(seconds) = &*self.load(Field::Duration)? else {
                return Err(misfit(Field::Duration));
            };
            return Ok(Some(seconds.values.clone()));
        }
        if !self.is_timed() {
            return Ok(None);
        }
        let duration = |(start, end): (i64, i64)| {
            if start != Times::NONE && end >= start { end.abs_diff(start) as f64 } else { f64::NAN }
        };
        let ends =
            self.seconds(Field::StartedAt)?.into_iter().zip(self.seconds(Field::SubmittedAt)?);
        Ok(Some(ends.map(duration).collect()))
    }

    /// Whether a question can be crossed with how its response went.
    fn is_on_sheet(&self, question: usize) -> bool {
        matches!(self.link_of(question), Link::Sheet | Link::Block)
    }

    /// How many questions lie on each response's route. A masked table knows that of the opinions.
    fn route_lengths(&self) -> Result<Vec<u32>> {
        let mut lengths = vec![0; self.rows()];
        if self.masking().is_none() {
            for stretch in self.routes()?.on_route().chunk_by(Arc::ptr_eq) {
                stretch[0].iter().for_each(|row| lengths[row] += stretch.len() as u32);
            }
            return Ok(lengths);
        }
        for subject in self.questions().filter(|subject| self.is_on_sheet(subject.index)) {
            self.standing(subject.index)?.reached.iter().for_each(|row| lengths[row] += 1);
        }
        Ok(lengths)
    }

    /// Only those who completed are timed, each against the length of their own route.
    fn speeding(&self) -> Result<Option<Speeding>> {
        let Some(durations) = self.durations()? else { return Ok(None) };
        let lengths = self.route_lengths()?;
        let completed = !&(self.screened_out()? | &self.gave_up()?);
        let timed = completed.iter().filter(|&row| !durations[row].is_nan());
        let timed =
            timed.map(|row| (row, durations[row], durations[row] / f64::from(lengths[row].max(1))));
        let (seconds, paces): (Vec<f64>, Vec<f64>) =
            timed.clone().map(|(_, seconds, pace)| (seconds, pace)).unzip();
        let people = paces.len() as u64;
        // A median of nothing means that the file has dates, and no times of day.
        let (Some(median_seconds @ 1.0..), Some(usual_pace)) = (median(seconds), median(paces))
        else {
            return Ok(None);
        };
        let mut speeders = RowSet::none(self.rows());
        timed
            .filter(|&(.., pace)| pace < SPEEDING * usual_pace)
            .for_each(|(row, ..)| speeders.insert(row));
        Ok(Some(Speeding { speeders, timed: people, median_seconds }))
    }

    /// Those who gave one answer throughout every grid in which they gave enough. Scales that follow
    /// each other with the same points are a grid, too.
    fn straight_liners(&self) -> Result<Option<RowSet>> {
        let questions: Vec<_> = self
            .questions_of(Kinds(&[Kind::Scale]))
            .filter(|row| self.is_on_sheet(row.index))
            .collect();
        let grids = questions.chunk_by(|a, b| {
            a.index + 1 == b.index && (&a.group, a.min, a.max) == (&b.group, b.min, b.max)
        });
        let mut found: Option<(RowSet, RowSet)> = None;
        for grid in grids.filter(|grid| grid.len() >= LEAST_GRID_ANSWERS.into()) {
            let (judged, varied) = self.judge(grid)?;
            found = Some(match found {
                Some((any_judged, any_varied)) => (any_judged | &judged, any_varied | &varied),
                None => (judged, varied),
            });
        }
        Ok(found.map(|(judged, varied)| judged - &varied))
    }

    /// Who gave enough answers in a grid, and who gave different ones.
    fn judge(&self, grid: &[Subject<'_>]) -> Result<(RowSet, RowSet)> {
        let rows = self.rows();
        let (mut given, mut lowest, mut highest) =
            (vec![0_u8; rows], vec![u8::MAX; rows], vec![0_u8; rows]);
        for subject in grid {
            let field = Field::Answer(subject.index);
            let Column::Coded(codes) = &*self.column(field)? else { return Err(misfit(field)) };
            // The points come first among the choices, and are few enough for a byte.
            let points = subject.choices.iter().filter(|choice| !choice.missing).count() as u8;
            with_codes!(codes, codes => {
                let people = given.iter_mut().zip(&mut lowest).zip(&mut highest);
                for (((given, lowest), highest), &code) in people.zip(codes) {
                    let point = if code as usize <= points.into() { code as usize as u8 } else { 0 };
                    *given = given.saturating_add((point > 0).into());
                    // No answer wraps round to the top, and so is never the lowest.
                    *lowest = (*lowest).min(point.wrapping_sub(1));
                    *highest = (*highest).max(point.saturating_sub(1));
                }
            });
        }
        let spreads = highest.iter().zip(&lowest).map(|(high, low)| high.saturating_sub(*low));
        let varied = Codes::Byte(spreads.collect()).rows_in(1..=usize::MAX);
        Ok((Codes::Byte(given).rows_in(LEAST_GRID_ANSWERS.into()..=usize::MAX), varied))
    }
}

impl Conduct {
    fn sets(&self) -> impl Iterator<Item = &RowSet> {
        self.speeding.iter().map(|speeding| &speeding.speeders).chain(&self.straight_liners)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.sets().map(RowSet::heap_bytes).sum()
    }
}

/// By selection, which is quicker than the sorted histogram that [`stats::median`] needs.
fn median(mut values: Vec<f64>) -> Option<f64> {
    let (below, above) = (values.len().checked_sub(1)? / 2, values.len() / 2);
    let mut nth = |place| *values.select_nth_unstable_by(place, f64::total_cmp).1;
    Some(nth(below).midpoint(nth(above)))
}
