//! Finds the column that weights the responses.

use domain::names::quoted;

use crate::{
    platform::{Export, Role},
    spelling::Vocabulary,
};

/// Names that can only mean a survey weight.
static CERTAIN: Vocabulary = Vocabulary::new(
    "wgt, wght, pweight, pspwght, dweight, survey weight, sample weight, sampling weight,
     final weight, finalwt, weegfactor, weging, gewichtung, ponderation, ponderador, ponderazione",
);

/// Names that may also mean what someone or something weighs.
static LIKELY: Vocabulary = Vocabulary::new("weight*, wt, w, gewicht, poids, peso");

pub(super) fn find(export: &Export, notes: &mut Vec<String>) -> Option<usize> {
    for (column, heading) in export.headings.iter().enumerate() {
        let is_certain = heading.role == Role::Weight || CERTAIN.has(&heading.name);
        let is_likely = heading.role == Role::Answer
            && heading.name.len() <= 24
            && LIKELY.occurs_in(&heading.name);
        let is_outranked =
            heading.role != Role::Weight && export.column_for(Role::Weight).is_some();
        if !(is_certain || is_likely) || is_outranked {
            continue;
        }
        let grouping = export.grouping(column);
        let values = export.cells(column).map(|cell| grouping.parse(cell).unwrap_or(0.0));
        let positive = || values.iter().filter(|&&value| value > 0.0);
        let mean = positive().sum::<f64>() / positive().count() as f64;
        // Weights average one, or add up to a population; bodies and ratings do neither.
        let has_fractions = positive().any(|value| value.fract() != 0.0);
        if !is_certain
            && !(has_fractions
                && ((0.8..1.25).contains(&mean) || mean > 500.0 && heading.name.len() <= 7))
        {
            continue;
        }
        match values.len() - positive().count() {
            0 => return Some(column),
            lacking => notes.push(format!(
                "The column {} looks like a weight, but was not applied. Responses without one above zero: {lacking}. Remove those rows to weight the rest.",
                quoted(&heading.name)
            )),
        }
    }
    None
}
