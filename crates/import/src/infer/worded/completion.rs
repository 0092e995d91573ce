//! Leaves room for the points of a worded scale that nobody chose, and that are therefore not in
//! the file. Otherwise every score above them would be too low.

use std::collections::BTreeSet;

use super::{
    forms,
    order::{self, SCALES},
    wording::{EXTREME, Form, MILD, PLAIN, STRONG, TWO_SIDED, Wording},
};
use crate::infer::numeric::{LARGE_SAMPLE, WELL_CHOSEN};

/// A two-sided scale has at most seven points: this many on each side, and a middle.
const MAX_POINTS_PER_SIDE: usize = 3;

/// Where some labels lie on their whole scale.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Placement {
    /// For each label, the index of its point.
    pub(super) steps: Vec<usize>,
    /// The number of points, chosen or not.
    pub(super) length: usize,
    pub(super) is_sure: bool,
}

/// Places labels that are in order, given how many people chose each, and how often each was chosen
/// `in_file`. Other columns can rule out a usual scale, which is weaker evidence than symmetry.
pub(super) fn place(labels: &[&str], counts: &[usize], in_file: &[usize]) -> Placement {
    let together = order::degrees(labels, true).and_then(|degrees| degrees.first().copied());
    let lowest = together.or_else(|| order::degree(labels.first()?));
    let lacks_low_end = lowest > Some(0);
    let as_they_are = Placement {
        steps: (0..labels.len()).collect(),
        length: labels.len(),
        is_sure: !lacks_low_end,
    };
    let respelt = forms::respelt(&forms::normalised(labels));
    by_symmetry(labels, counts)
        .or_else(|| by_symmetry(&Vec::from_iter(respelt.iter().map(String::as_str)), counts))
        .or_else(|| by_usual_scale(labels, in_file, lacks_low_end))
        .unwrap_or(as_they_are)
}

/// Whether the labels are all the points of a scale that is commonly offered.
pub(super) fn is_usual(labels: &[&str]) -> bool {
    on_usual_scales(labels).iter().any(|scale| scale.length == labels.len())
}

/// Whether chance can explain that nobody chose the other points of a scale. It cannot if such a
/// point lies between two popular points, or if both ends have them beyond a popular point.
pub(super) fn may_be_unchosen(scale: &Placement, counts: &[usize]) -> bool {
    let chosen = || scale.steps.iter().zip(counts).filter(|(_, count)| **count > 0);
    let is_popular = |(_, &count): (&usize, &usize)| count >= WELL_CHOSEN;

    let lacks_both_ends = chosen().next().zip(chosen().next_back()).is_some_and(|(low, high)| {
        *low.0 > 0 && low.0 + high.0 + 1 == scale.length && is_popular(low) && is_popular(high)
    });
    let lacks_top = chosen().next_back().is_some_and(|(step, &count)| {
        step + 1 < scale.length && count >= LARGE_SAMPLE && count * 3 > counts.iter().sum()
    });
    !has_hole(scale, counts) && !lacks_both_ends && !lacks_top
}

fn has_hole(scale: &Placement, counts: &[usize]) -> bool {
    let chosen = || scale.steps.iter().zip(counts).filter(|(_, count)| **count > 0);
    let mut pairs = chosen().zip(chosen().skip(1));
    pairs.any(|(low, high)| high.0 - low.0 > 1 && *low.1.min(high.1) >= WELL_CHOSEN)
}

/// Mirrors the points of a two-sided scale, such as one of agreement.
fn by_symmetry(labels: &[&str], counts: &[usize]) -> Option<Placement> {
    let wordings: Vec<Wording> = labels.iter().map(|l| Wording::of(l)).collect::<Option<_>>()?;
    let degrees = order::degrees(labels, true).filter(|degrees| degrees.is_sorted())?;
    let side =
        |sign: i32| degrees.iter().map(|d| d * sign).filter(|&d| d > 0).collect::<BTreeSet<_>>();
    let (low, high) = (side(-1), side(1));
    let levels = &low | &high;
    let has_middle = degrees.contains(&0);
    // "Not at all likely" to "very likely" has one side, whereas "trifft eher nicht zu" mirrors
    // "trifft eher zu".
    let is_one_sided = wordings.iter().any(|wording| wording.form == Form::Negated)
        && (!low.is_subset(&high)
            || !has_middle && (!high.contains(&MILD) || high.len() > 2)
            || high.contains(&PLAIN));
    let qualities: BTreeSet<&String> =
        wordings.iter().map(|wording| &wording.quality).filter(|word| !word.is_empty()).collect();
    let has_graded_low_side = !low.is_empty() && wordings[0].form == Form::Modified;
    let is_two_sided = !is_one_sided
        && levels.len() <= MAX_POINTS_PER_SIDE
        && qualities.len() <= 2
        && !levels.contains(&EXTREME)
        && (wordings.iter().any(|wording| TWO_SIDED.starts_words(&wording.quality))
            || has_middle && !high.is_empty() && has_graded_low_side)
        && (!low.is_empty() || has_middle || levels.len() <= 2 && levels.contains(&PLAIN));
    let spans_classes =
        levels.len() == 2 && levels.first() < Some(&STRONG) && levels.last() >= Some(&STRONG);
    let is_lopsided =
        low != high && (low.is_subset(&high) || high.is_subset(&low) || spans_classes);
    if !is_two_sided || !has_middle && levels.last() < Some(&STRONG) {
        return None;
    }
    if !is_lopsided {
        // The sides are worded differently, but around a middle they still have equally many points.
        let lacking = high.len().checked_sub(low.len()).filter(|&lacking| lacking > 0)?;
        let steps = (lacking..lacking + degrees.len()).collect();
        let scale = Placement { steps, length: lacking + degrees.len(), is_sure: false };
        return (has_middle && low.last() < Some(&STRONG)).then_some(scale);
    }
    let is_small = counts.iter().sum::<usize>() < LARGE_SAMPLE;
    let middle = (has_middle || is_small || low.is_empty()).then_some(0);
    let line: BTreeSet<i32> =
        levels.iter().flat_map(|&level| [-level, level]).chain(middle).collect();
    let steps = degrees.iter().map(|degree| line.range(..degree).count()).collect();
    // Whether there was a middle shifts every point above it.
    let is_sure = has_middle || !is_small && !low.is_empty();
    Some(Placement { steps, length: line.len(), is_sure }).filter(|scale| !has_hole(scale, counts))
}

/// The shortest common scale that has these labels.
fn by_usual_scale(labels: &[&str], counts: &[usize], lacks_low_end: bool) -> Option<Placement> {
    let mut scales = on_usual_scales(labels);
    let is_small = counts.iter().sum::<usize>() < LARGE_SAMPLE;
    let (lowest, highest) = (*counts.first()?, *counts.last()?);
    scales.retain(|scale| {
        let adds_below = scale.steps[0] > 0;
        let adds_above = scale.steps[labels.len() - 1] + 1 < scale.length;
        may_be_unchosen(scale, counts)
            && (!adds_below || lacks_low_end || lowest < WELL_CHOSEN)
            && (!adds_above || is_small || highest < WELL_CHOSEN)
    });
    let shortest = scales.iter().min_by_key(|scale| scale.length)?;
    let is_sure =
        shortest.length == labels.len() || scales.iter().all(|s| s.steps == shortest.steps);
    Some(Placement { is_sure, ..shortest.clone() })
}

fn on_usual_scales(labels: &[&str]) -> Vec<Placement> {
    let forms = forms::simplifications(labels);
    let placements = SCALES.iter().filter_map(|scale| {
        let steps = forms.iter().find_map(|labels| order::steps_on(scale, labels))?;
        steps.is_sorted().then_some(Placement { steps, length: scale.steps, is_sure: true })
    });
    placements.collect()
}
