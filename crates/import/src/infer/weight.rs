//! Finds the column that weights the responses.

use domain::names::quoted;

use crate::{
    platform::{Export, Role},
    spelling::{Vocabulary, numbers::Grouping},
};

/// Names that can only mean a survey weight.
static CERTAIN: Vocabulary = Vocabulary::new(
    "wgt, wght, pweight, pspwght, dweight, survey weight, sample weight, sampling weight,
     final weight, finalwt, weegfactor, weging, gewichtung, ponderation, ponderador, ponderazione",
);

/// Names that may also mean what someone or something weighs.
static LIKELY: Vocabulary = Vocabulary::new("weight*, wt, w, gewicht, poids, peso");

/// The first column that looks like a weight and has one for every response.
pub(super) fn find(export: &Export) -> Option<usize> {
    candidates(export).find_map(|(column, gap)| gap.is_none().then_some(column))
}

/// What readers of the results must know when the file seems to have a weight that cannot be used.
pub(crate) fn unapplied(export: &Export) -> Option<String> {
    let (column, _) = candidates(export).find(|(_, gap)| gap.is_some())?;
    Some(format!(
        "The column {} looks like a weight, but is not applied, as some responses have none above zero. Import the file without those rows to weight the rest.",
        quoted(&export.headings[column].name)
    ))
}

/// The columns that look like a weight, each with the first row that lacks one.
fn candidates(export: &Export) -> impl Iterator<Item = (usize, Option<usize>)> {
    export.headings.iter().enumerate().filter_map(|(column, heading)| {
        let is_certain = heading.role == Role::Weight || CERTAIN.has(&heading.name);
        let is_likely = heading.role == Role::Answer
            && heading.name.len() <= 24
            && LIKELY.occurs_in(&heading.name);
        let is_outranked =
            || heading.role != Role::Weight && export.column_for(Role::Weight).is_some();
        if !(is_certain || is_likely) || is_outranked() {
            return None;
        }
        let grouping = export.grouping(column).unwrap_or(Grouping::Neither);
        let values = export.cells(column).map(|cell| grouping.parse(cell).unwrap_or(0.0));
        let positive = || values.iter().filter(|&&value| value > 0.0);
        let mean = positive().sum::<f64>() / positive().count() as f64;
        // Weights average one, or add up to a population; bodies and ratings do neither.
        let is_plausible = positive().any(|value| value.fract() != 0.0)
            && ((0.8..1.25).contains(&mean) || mean > 500.0 && heading.name.len() <= 7);
        (is_certain || is_plausible).then(|| (column, values.iter().position(|&x| x <= 0.0)))
    })
}
