//! The linear model behind each driver's importance.

use std::cmp::Reverse;

use stats::Tally;

use super::Candidate;
use crate::{
    Result, Sample,
    engine::Measure,
    report::{Pct, prose},
};

/// With fewer cases to spare than this, a model fits its own noise.
const SPARE_CASES: u64 = 3;

#[derive(Clone, Copy)]
pub(super) struct Model {
    pub(super) r_squared: f64,
    pub(super) cases: Tally,
}

/// Sets the importance of each driver in the model. Where no model can be fitted, a note says why.
pub(super) fn fit<'a>(
    sample: &Sample<'a>,
    target: &Measure<'a>,
    candidates: &mut [Candidate<'a>],
    may_leave_out: bool,
) -> Result<Option<Model>> {
    let mut members: Vec<&mut Candidate<'a>> = candidates.iter_mut().collect();
    if may_leave_out {
        keep_affordable(sample, target, &mut members);
    }
    match weigh(sample, target, members) {
        Err(error) if error.is_about_the_data() => {
            sample.note(format!(
                "There is no importance model; naming fewer drivers may give one. {}",
                error.message()
            ));
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

/// Keeps out the drivers that would cost the model over half its cases, trying the fullest first.
fn keep_affordable(
    sample: &Sample<'_>,
    target: &Measure<'_>,
    members: &mut Vec<&mut Candidate<'_>>,
) {
    members.sort_by_key(|member| Reverse(member.driver.n));
    let (mut cases, mut kept) = (sample.complete_cases(target), 0);
    let is_too_costly = |member: &mut &mut Candidate<'_>| {
        let is_added =
            sample.add_if_affordable(&mut cases, &member.measure, kept + 1 + SPARE_CASES);
        kept += u64::from(is_added);
        !is_added
    };
    let left_out: Vec<_> =
        members.extract_if(.., is_too_costly).map(|member| &member.driver.question).collect();
    if !left_out.is_empty() {
        sample.note(format!(
            "Ranked, but kept out of the importance model as too few answered them: {}.",
            prose::list(left_out)
        ));
    }
}

fn weigh<'a>(
    sample: &Sample<'a>,
    target: &Measure<'a>,
    mut members: Vec<&mut Candidate<'a>>,
) -> Result<Model> {
    let measures: Vec<&Measure<'a>> =
        members.iter().map(|member| &member.measure).chain([target]).collect();
    let (covariances, last) = (sample.covariances(&measures)?, members.len());
    // A driver that is constant among the complete cases has no part in the model.
    let (varying, with_target): (Vec<usize>, Vec<f64>) =
        (0..last).filter_map(|index| Some((index, covariances.correlation(index, last)?))).unzip();
    if covariances.tally.n < varying.len() as u64 + SPARE_CASES {
        return Err(stats::Degenerate::TooFewCases.into());
    }
    let row = |&a: &usize| {
        varying.iter().map(|&b| covariances.correlation(a, b).unwrap_or(0.0)).collect()
    };
    let model =
        stats::relative_weights(&varying.iter().map(row).collect::<Vec<_>>(), &with_target)?;
    for (&index, weight) in varying.iter().zip(&model.weights) {
        members[index].driver.importance_pct =
            Some(Pct::of(if model.r_squared > 0.0 { weight / model.r_squared } else { 0.0 }));
    }
    if !model.collinear.is_empty() {
        let codes = prose::list(
            model.collinear.iter().map(|&place| &members[varying[place]].driver.question),
        );
        sample.note(format!(
            "These drivers repeat each other exactly, so they share their importance: {codes}."
        ));
    }
    Ok(Model { r_squared: model.r_squared, cases: covariances.tally })
}
