//! Questions whose options the file lists: SPSS value labels, and the choices in a `.qsf`.

use domain::{Kind, limits};
use foldhash::HashSet;

use super::{
    kinds::Clues,
    numeric,
    shape::{Offer, Shape},
    tally::Tally,
    worded,
};
use crate::{
    platform::{Entry, Label},
    spelling::{is_non_answer, is_other, is_placeholder, key, numbers},
};

/// More unlabelled numbers than these are measurements, not codes that lack a label.
const UNLABELLED_CODES: usize = 12;

pub(super) fn shape(tally: &Tally<'_>, clues: Clues<'_>) -> Option<Shape> {
    let labels = &clues.heading.labels;
    let mut offers: Vec<Offer> = labels.iter().map(Offer::from).collect();
    if labels.is_empty() || clues.entry == Entry::Typed {
        return None;
    }
    if clues.entry == Entry::Joined {
        return Some(Shape {
            has_write_ins: has_unlisted_ticks(tally, labels),
            ..Shape::new(Kind::Multi, offers)
        });
    }
    let listed: HashSet<String> =
        labels.iter().flat_map(|label| [key(&label.cell), key(&label.text)]).collect();
    let unlisted =
        tally.only(|said| !listed.contains(&key(said.text)) && !is_placeholder(said.text));
    let is_gap = |offer: &Offer| offer.is_missing || is_non_answer(&offer.label);
    let gaps = || offers.iter().filter(|offer| is_gap(offer)).cloned().map(Offer::missing);
    let is_coded = unlisted.answers.len() <= UNLABELLED_CODES && !offers.iter().all(is_gap);
    if !is_coded
        || unlisted
            .texts()
            .any(|cell| numbers::parse(cell) != numbers::whole(cell).map(|n| n as f64))
    {
        return Some(measured(&unlisted, gaps().collect(), clues));
    }
    let gaps: Vec<Offer> = gaps().collect();
    let points: Vec<Offer> = offers.iter().filter(|offer| !is_gap(offer)).cloned().collect();
    let unlabelled = || unlisted.texts().map(Offer::said);
    // Bare numbers between labelled ends are placed by the codes of those ends.
    let is_worded = points.iter().all(|offer| numeric::point_in(&offer.label).is_none());
    let all = || points.iter().cloned().chain(unlabelled()).collect();
    let scale = (anchored(&points, &unlisted, clues).filter(|_| is_worded))
        .or_else(|| numeric::numbered_scale(all(), tally.total, clues))
        .or_else(|| anchored(&points, &unlisted, clues))
        .or_else(|| in_listed_order(&points).filter(|_| unlisted.total == 0));
    if let Some(mut scale) = scale {
        scale.options.extend(gaps);
        return Some(scale);
    }
    offers.extend(unlabelled());
    Some(if offers.len() <= limits::SINGLE_OPTIONS {
        Shape::new(Kind::Single, offers)
    } else {
        Shape::default()
    })
}

fn has_unlisted_ticks(tally: &Tally<'_>, labels: &[Label]) -> bool {
    let pieces: HashSet<String> =
        labels.iter().flat_map(|label| label.cell.split(',')).map(key).collect();
    tally.texts().flat_map(|cell| cell.split(',')).any(|piece| !pieces.contains(&key(piece)))
}

/// A number or a rating of which only "don't know" and the like have labels.
fn measured(values: &Tally<'_>, gaps: Vec<Offer>, clues: Clues<'_>) -> Shape {
    let is_numeric = values.texts().all(|cell| numbers::parse(cell).is_some());
    let clues = Clues { is_labelled: false, ..clues };
    let shape = if is_numeric {
        numeric::shape(values, clues)
    } else {
        super::choices::shape(values, clues)
    };
    let mut shape = shape.unwrap_or_else(|| {
        Shape::new(if is_numeric { Kind::Number } else { Kind::Text }, Vec::new())
    });
    // On a number, a labelled value such as 90 for "90 or older" stays a number.
    let is_left_over = |label: &Label| {
        let is_number = shape.kind == Kind::Number && numbers::parse(&label.cell).is_some();
        !is_number && !gaps.iter().any(|gap| gap.cell == label.cell)
    };
    if shape.kind != Kind::Text {
        shape.has_write_ins |= clues.heading.labels.iter().any(is_left_over);
        shape.options.extend(gaps);
    }
    shape
}

/// Whole numbers of which the lowest and the highest have labels, and some between them have none.
fn anchored(points: &[Offer], unlisted: &Tally<'_>, clues: Clues<'_>) -> Option<Shape> {
    let codes: Vec<i64> =
        points.iter().map(|offer| numbers::whole(&offer.cell)).collect::<Option<_>>()?;
    let (&low, &high) = (codes.iter().min()?, codes.iter().max()?);
    let is_inside =
        |cell: &str| numbers::whole(cell).is_some_and(|code| (low..=high).contains(&code));
    let has_degrees = points.iter().any(|offer| worded::degree(&offer.label).is_some());
    let is_anchored = (2..=3).contains(&codes.len())
        && (3..=10).contains(&(high - low))
        && !points.iter().any(|offer| is_other(&offer.label))
        && unlisted.texts().all(is_inside);
    if !is_anchored || unlisted.total == 0 && !has_degrees {
        return None;
    }
    let is_nps =
        numeric::rating(&codes, numeric::MANY, clues).is_some_and(|shape| shape.kind == Kind::Nps);
    let options =
        points.iter().zip(codes).map(|(offer, code)| offer.clone().scored(code)).collect();
    let kind = if is_nps { Kind::Nps } else { Kind::Scale };
    Some(numeric::upright(Shape { range: Some((low, high)), ..Shape::new(kind, options) }))
}

/// A worded scale whose points are all listed. It is turned round if it starts at its high end.
fn in_listed_order(points: &[Offer]) -> Option<Shape> {
    let labels: Vec<&str> = points.iter().map(|offer| offer.label.as_str()).collect();
    let order = worded::listed_order(&labels)?;
    let codes: Option<Vec<i64>> =
        order.iter().map(|&at| numbers::whole(&points[at].cell)).collect();
    let own_start = codes
        .filter(|codes| codes.is_sorted_by(|a, b| a + 1 == *b))
        .and_then(|codes| codes.first().copied());
    let start = own_start.filter(|start| start.abs() <= 5).unwrap_or(1);
    let options =
        order.iter().zip(start..).map(|(&at, score)| points[at].clone().scored(score)).collect();
    Some(Shape {
        range: Some((start, start + order.len() as i64 - 1)),
        ..Shape::new(Kind::Scale, options)
    })
}
