//! A group beside everyone else. The rest is only ever worked out from figures that may be released
//! by themselves, so subtracting it shows nothing new, and it too holds at least K people.

use domain::{Condition, Kind};
use stats::Moments;

use super::{
    Level, Metric, Sample, Split, Subject,
    axis::{AxisKey, NOT_TICKED, TICKED},
    filter::{Filter, Variable},
};
use crate::{Error, ErrorCode, Result};

/// One figure on two sides that share nobody.
pub(crate) struct Versus {
    /// The group or the option that it is about. A score in a whole sample has neither.
    pub(crate) label: Option<String>,
    /// `None` where either side is withheld.
    pub(crate) sides: Option<[Moments; 2]>,
}

impl Versus {
    /// Of a question with two options, keeps the one that is commoner on the first side, as the
    /// other only mirrors it.
    pub(crate) fn without_mirror(mut options: Vec<Self>, subject: Subject<'_>) -> Vec<Self> {
        if let ([first, _], false) = (options.as_slice(), subject.kind == Kind::Multi) {
            let is_commoner = first.sides.is_some_and(|[a, b]| a.mean() >= b.mean());
            options.remove(usize::from(is_commoner));
        }
        options
    }
}

impl<'a> Sample<'a> {
    /// Each group of `split` against the others. An option of a multi-select
    /// stands against those who did not tick it. Of two groups only the smaller is listed.
    pub(crate) fn groups_against_rest(
        &self,
        metric: &Metric<'_>,
        split: &Split,
    ) -> Result<Vec<Versus>> {
        let mut split = split.clone();
        let is_option = |key| matches!(key, AxisKey::Option(..));
        for part in split.parts.iter_mut().filter(|part| is_option(part.axis.key)) {
            part.listed = vec![TICKED, NOT_TICKED];
        }
        let (groups, mut contrasts) = (self.levels_or_gaps(metric, &split)?, Vec::new());
        // Leaving out what is hidden would bias the rest, so it is everyone else then.
        let has_gaps =
            !groups.hidden.is_empty() || groups.shown.iter().any(|group| group.figures.is_none());
        let everyone = if has_gaps { Some(self.level(metric)?.0) } else { None };
        let are_all_listed = groups.hidden.is_empty() || split.overlaps();
        for groups in groups.shown.chunk_by(|a, b| a.place.0 == b.place.0) {
            let whole = everyone.unwrap_or_else(|| groups.iter().filter_map(|g| g.figures).sum());
            let listed = match groups {
                [_] if are_all_listed => &[],
                [first, second] if are_all_listed => {
                    let is_ticks = is_option(split.parts[first.place.0].axis.key);
                    let is_first = is_ticks || first.tally.n <= second.tally.n;
                    std::slice::from_ref(if is_first { first } else { second })
                }
                all => all,
            };
            contrasts.extend(listed.iter().map(|group| Versus {
                label: Some(group.label.clone()),
                sides: group.figures.and_then(|own| Some([own, self.rest_of(whole, own)?])),
            }));
        }
        Ok(contrasts)
    }

    /// How many people the survey has outside this sample, provided that those are enough.
    pub(crate) fn size_of_rest(&self) -> Result<u64> {
        let others = self.snapshot.rows() as u64 - self.count(&self.filter.rows);
        if others < self.min_group() {
            let problem =
                "Too few people lie outside these conditions to compare with. Narrow them";
            return Err(Error::new(ErrorCode::GroupTooSmall, problem).at("filter"));
        }
        Ok(others)
    }

    /// The [levels](Sample::levels) of `subject` in this sample, against all others in the survey.
    pub(crate) fn levels_against_rest(&self, subject: Subject<'a>) -> Result<Vec<Versus>> {
        let mut everyone = self.clone();
        everyone.filter = Filter::everyone(self.snapshot);
        let contrast = |(own, whole): (Level, Level)| Versus {
            label: own.answer,
            sides: own.moments.and_then(|own| Some([own, self.rest_of(whole.moments?, own)?])),
        };
        let levels = self.levels(subject)?.into_iter().zip(everyone.levels(subject)?);
        Ok(Versus::without_mirror(levels.map(contrast).collect(), subject))
    }

    /// What is left of `whole` without `part`, unless that is too few people.
    pub(crate) fn rest_of(&self, whole: Moments, part: Moments) -> Option<Moments> {
        Some(whole - part).filter(|rest| rest.tally().n >= self.min_group())
    }

    /// The conditions of the filter, each with its question unless it is on the time of response.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = (&Condition, Option<Subject<'a>>)> {
        self.filter.conditions.iter().map(|condition| {
            match self.snapshot.variable("filter", &condition.question) {
                Ok(Variable::Question(subject)) => (condition, Some(subject)),
                _ => (condition, None),
            }
        })
    }
}
