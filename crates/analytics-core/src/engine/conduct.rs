//! Who seems to have answered without care: too fast, or the same all the way down a grid.
//!
//! Others may know who rushed, so being flagged is background, and goes through the grid.

use std::sync::Arc;

use domain::{Codes, Column, Field, Kind, RowSet, Times, with_codes};
use stats::Moments;

use super::{
    Kinds, Measure, Sample, Snapshot, Split, Subject,
    axis::{AxisKey, Category},
    partition::Partition,
    snapshot::misfit,
    split::Part,
};
use crate::{Result, error::if_answerable, report::Base};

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
    /// The two kinds are not counted within a filter, as their overlap would follow.
    pub(crate) speeders: Option<u64>,
    pub(crate) straight_liners: Option<u64>,
    /// Who did either, unless that is hidden.
    pub(crate) flagged: Option<u64>,
}

impl Sample<'_> {
    /// The counts of a whole survey are participation, and so hide nothing.
    pub(crate) fn carelessness(&self) -> Result<Carelessness> {
        let (conduct, rows) = (self.snapshot.conduct()?, &*self.filter.rows);
        let is_public = !self.is_filtered() || self.min_group() == 1;
        let count = |set: Option<&RowSet>| Some(self.count(&(set.filter(|_| is_public)? & rows)));
        let (people, split) = (self.aside().unweighted(), self.split_by_conduct()?);
        let tallies = people.tally(rows, &[&split.parts[0].axis.partition]);
        let release =
            || people.release(&split, rows, |_| Ok(tallies.iter().map(|&t| (t, ())).collect()));
        let is_shown =
            is_public || if_answerable(release())?.is_some_and(|groups| groups.hidden.is_empty());
        let speeding = conduct.speeding.as_ref();
        Ok(Carelessness {
            is_timed: speeding.is_some(),
            has_grids: conduct.straight_liners.is_some(),
            median_seconds: speeding
                .filter(|s| s.timed >= self.min_group())
                .map(|s| s.median_seconds),
            speeders: count(speeding.map(|speeding| &speeding.speeders)),
            straight_liners: count(conduct.straight_liners.as_ref()),
            flagged: is_shown.then_some(tallies[FLAGGED].n),
        })
    }

    /// A measure among everyone, and its mean without those who are flagged, if both may be shown.
    pub(crate) fn without_flagged(&self, measure: &Measure<'_>) -> Result<Option<(Moments, f64)>> {
        let groups = self.aside().scores_by(measure, &self.split_by_conduct()?)?;
        let careful = groups.shown.iter().find(|group| group.place.1 == CAREFUL);
        let careful = careful.filter(|_| groups.hidden.is_empty()).and_then(|g| g.figures.mean());
        Ok(careful.map(|mean| (groups.shown.iter().map(|group| group.figures).sum(), mean)))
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

    fn split_by_conduct(&self) -> Result<Split> {
        let part =
            Part { axis: self.snapshot.axis(AxisKey::Conduct)?, listed: vec![FLAGGED, CAREFUL] };
        Ok(Split {
            code: "conduct".to_owned(),
            question: None,
            parts: vec![part],
            order: Vec::new(),
        })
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
        self.conduct.get((), || {
            Ok(Conduct { speeding: self.speeding()?, straight_liners: self.straight_liners()? })
        })
    }

    /// Only those who completed are timed, each against the length of their own route.
    fn speeding(&self) -> Result<Option<Speeding>> {
        let ends = [Field::StartedAt, Field::SubmittedAt];
        if !ends.into_iter().all(|end| self.has(end) && self.ensure_settled(end).is_ok()) {
            return Ok(None);
        }
        let (started, submitted) = (self.load(ends[0])?, self.load(ends[1])?);
        let (Column::Times(started), Column::Times(submitted)) = (&*started, &*submitted) else {
            return Err(misfit(Field::StartedAt));
        };
        let routes = self.routes()?;
        let mut lengths = vec![0_u32; self.rows()];
        for stretch in routes.on_route().chunk_by(Arc::ptr_eq) {
            stretch[0].iter().for_each(|row| lengths[row] += stretch.len() as u32);
        }
        let screened = RowSet::union(self.rows(), routes.screen_outs().iter().map(|(_, set)| set));
        let completed = !&(screened | &self.gone_by(usize::MAX)?);
        let timed = completed.iter().filter_map(|row| {
            let (start, end) = (started.seconds()[row], submitted.seconds()[row]);
            let seconds =
                (start != Times::NONE && end >= start).then(|| end.abs_diff(start) as f64)?;
            Some((row, seconds, seconds / f64::from(lengths[row].max(1))))
        });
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
        let questions: Vec<_> = self.questions_of(Kinds(&[Kind::Scale])).collect();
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
