//! Questions whose options the file lists: SPSS value labels, and the choices in a `.qsf`.

use domain::{Kind, limits};
use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::{
    kinds::Clues,
    numeric,
    shape::{InferredOption, QuestionShape},
    tally::AnswerCounts,
    worded,
};
use crate::{
    platform::{EntryMode, ValueLabel},
    spelling::{is_non_answer, is_other, is_placeholder, key, numbers},
};

/// With more distinct unlabelled numbers than this, a column holds measurements and not codes.
const MAX_UNLABELLED_CODES: usize = 12;
/// An anchored scale has labels at its ends and perhaps its middle, and 4 to 11 points.
const ANCHORS: RangeInclusive<usize> = 2..=3;
const ANCHORED_STEPS: RangeInclusive<i64> = 3..=10;
/// Codes that start further from zero are ids, so the scale is scored from 1 instead.
const MAX_FIRST_CODE: i64 = 5;

pub(super) fn shape(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<QuestionShape> {
    let labels = &clues.heading.labels;
    let mut candidates: Vec<InferredOption> = labels.iter().map(InferredOption::from).collect();
    if labels.is_empty() || clues.entry == EntryMode::Typed {
        return None;
    }
    if clues.entry == EntryMode::Joined {
        return Some(QuestionShape {
            has_write_ins: has_unlisted_ticks(tally, labels),
            ..QuestionShape::new(Kind::Multi, candidates)
        });
    }
    let listed: HashSet<String> =
        labels.iter().flat_map(|label| [key(&label.cell), key(&label.text)]).collect();
    let unlisted =
        tally.only(|answer| !listed.contains(&key(answer.text)) && !is_placeholder(answer.text));
    let is_missing = |option: &InferredOption| option.is_missing || is_non_answer(&option.label);
    let missing = || {
        candidates.iter().filter(|option| is_missing(option)).cloned().map(InferredOption::missing)
    };
    let is_coded =
        unlisted.answers.len() <= MAX_UNLABELLED_CODES && !candidates.iter().all(is_missing);
    if !is_coded
        || unlisted
            .texts()
            .any(|cell| numbers::parse(cell) != numbers::whole(cell).map(|n| n as f64))
    {
        return Some(measured(&unlisted, missing().collect(), clues));
    }
    let missing: Vec<InferredOption> = missing().collect();
    let points: Vec<InferredOption> =
        candidates.iter().filter(|option| !is_missing(option)).cloned().collect();
    let unlabelled = || unlisted.texts().map(InferredOption::observed);
    // Bare numbers between labelled ends are placed by the codes of those ends.
    let is_worded = points.iter().all(|option| numeric::point_in(&option.label).is_none());
    let all = || points.iter().cloned().chain(unlabelled()).collect();
    let scale = (anchored(&points, &unlisted, clues).filter(|_| is_worded))
        .or_else(|| numeric::numbered_scale(all(), tally.total, clues))
        .or_else(|| anchored(&points, &unlisted, clues))
        .or_else(|| in_listed_order(&points).filter(|_| unlisted.total == 0));
    if let Some(mut scale) = scale {
        scale.options.extend(missing);
        return Some(scale);
    }
    candidates.extend(unlabelled());
    Some(if candidates.len() <= limits::SINGLE_OPTIONS {
        QuestionShape::new(Kind::Single, candidates)
    } else {
        QuestionShape::default()
    })
}

fn has_unlisted_ticks(tally: &AnswerCounts<'_>, labels: &[ValueLabel]) -> bool {
    let pieces: HashSet<String> =
        labels.iter().flat_map(|label| label.cell.split(',')).map(key).collect();
    tally.texts().flat_map(|cell| cell.split(',')).any(|piece| !pieces.contains(&key(piece)))
}

/// A number or a rating in which only "don't know" and the like have labels.
fn measured(
    values: &AnswerCounts<'_>,
    missing: Vec<InferredOption>,
    clues: Clues<'_>,
) -> QuestionShape {
    let is_numeric = values.texts().all(|cell| numbers::parse(cell).is_some());
    let clues = Clues { is_labelled: false, ..clues };
    let shape = if is_numeric {
        numeric::shape(values, clues)
    } else {
        super::choices::shape(values, clues)
    };
    let mut shape = shape.unwrap_or_else(|| {
        QuestionShape::new(if is_numeric { Kind::Number } else { Kind::Text }, Vec::new())
    });
    // On a number, a labelled value such as 90 for "90 or older" stays a number.
    let is_left_over = |label: &ValueLabel| {
        let is_number = shape.kind.is_open_number() && numbers::parse(&label.cell).is_some();
        !is_number && !missing.iter().any(|missing_option| missing_option.cell == label.cell)
    };
    if !shape.kind.is_open_text() {
        shape.has_write_ins |= clues.heading.labels.iter().any(is_left_over);
        shape.options.extend(missing);
    }
    shape
}

/// A scale of whole numbers with labels at its ends, and not at all points between them.
fn anchored(
    points: &[InferredOption],
    unlisted: &AnswerCounts<'_>,
    clues: Clues<'_>,
) -> Option<QuestionShape> {
    let codes: Vec<i64> =
        points.iter().map(|option| numbers::whole(&option.cell)).collect::<Option<_>>()?;
    let low = *codes.iter().min()?;
    let high = *codes.iter().max()?;
    let is_inside =
        |cell: &str| numbers::whole(cell).is_some_and(|code| (low..=high).contains(&code));
    let has_degrees = points.iter().any(|option| worded::degree(&option.label).is_some());
    let is_anchored = ANCHORS.contains(&codes.len())
        && ANCHORED_STEPS.contains(&(high - low))
        && !points.iter().any(|option| is_other(&option.label))
        && unlisted.texts().all(is_inside);
    if !is_anchored || unlisted.total == 0 && !has_degrees {
        return None;
    }
    let is_nps = numeric::rating(&codes, numeric::LARGE_SAMPLE, clues)
        .is_some_and(|shape| shape.kind.is_nps());
    let options =
        points.iter().zip(codes).map(|(option, code)| option.clone().scored(code)).collect();
    let kind = if is_nps { Kind::Nps } else { Kind::Scale };
    Some(numeric::ascending(QuestionShape {
        range: Some((low, high)),
        ..QuestionShape::new(kind, options)
    }))
}

/// A worded scale whose points are all listed. It is reversed if the list starts at the high end.
fn in_listed_order(points: &[InferredOption]) -> Option<QuestionShape> {
    let labels: Vec<&str> = points.iter().map(|option| option.label.as_str()).collect();
    let order = worded::listed_order(&labels)?;
    let codes: Option<Vec<i64>> =
        order.iter().map(|&at| numbers::whole(&points[at].cell)).collect();
    let own_start = codes
        .filter(|codes| codes.is_sorted_by(|a, b| a + 1 == *b))
        .and_then(|codes| codes.first().copied());
    let start = own_start.filter(|start| start.abs() <= MAX_FIRST_CODE).unwrap_or(1);
    let options =
        order.iter().zip(start..).map(|(&at, score)| points[at].clone().scored(score)).collect();
    Some(QuestionShape {
        range: Some((start, start + order.len() as i64 - 1)),
        ..QuestionShape::new(Kind::Scale, options)
    })
}
