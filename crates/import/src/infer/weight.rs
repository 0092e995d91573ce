//! Finds the column that weights the responses.

use std::ops::Range;

use domain::names::quoted;

use crate::{
    platform::{ColumnRole, PlatformExport},
    spelling::{Vocabulary, numbers::Grouping},
};

/// A longer header that mentions weight is a question.
const MAX_NAME_BYTES: usize = 24;
/// The mean of weights that were scaled to one, allowing for rows that were removed since.
const SCALED_MEAN: Range<f64> = 0.8..1.25;
/// Weights that add up to a population have a higher mean than any body weight.
const MIN_POPULATION_MEAN: f64 = 500.0;
/// Such a mean counts only under a bare name such as "weight", and not under "weight_g".
const MAX_BARE_NAME_BYTES: usize = 7;

/// Names that can only mean a survey weight.
static CERTAIN: Vocabulary = Vocabulary::new(
    "wgt, wght, pweight, pspwght, dweight, survey weight, sample weight, sampling weight,
     final weight, finalwt, weegfactor, weging, gewichtung, ponderation, ponderador, ponderazione",
);

/// Names that may also mean what someone or something weighs.
static LIKELY: Vocabulary = Vocabulary::new("weight*, wt, w, gewicht, poids, peso");

/// The first column that looks like a weight and has one for every response.
pub(super) fn find(export: &PlatformExport) -> Option<usize> {
    candidates(export).find_map(|(column, gap)| gap.is_none().then_some(column))
}

/// A note for readers of the results, if the file seems to have a weight that cannot be used.
pub(crate) fn unapplied(export: &PlatformExport) -> Option<String> {
    let (column, _) = candidates(export).find(|(_, gap)| gap.is_some())?;
    Some(format!(
        "The column {} looks like a weight, but is not applied, as some responses have none above zero. Import the file without those rows to weight the rest.",
        quoted(&export.headings[column].name)
    ))
}

/// The columns that look like a weight, each with the first row that lacks one.
fn candidates(export: &PlatformExport) -> impl Iterator<Item = (usize, Option<usize>)> {
    export.headings.iter().enumerate().filter_map(|(column, heading)| {
        let is_certain = heading.role == ColumnRole::Weight || CERTAIN.matches(&heading.name);
        let is_likely = heading.role == ColumnRole::Answer
            && heading.name.len() <= MAX_NAME_BYTES
            && LIKELY.occurs_in(&heading.name);
        let is_outranked = || {
            heading.role != ColumnRole::Weight && export.column_for(ColumnRole::Weight).is_some()
        };
        if !(is_certain || is_likely) || is_outranked() {
            return None;
        }
        let grouping = export.grouping(column).unwrap_or(Grouping::Neither);
        let values = export.cells(column).map(|cell| grouping.parse(cell).unwrap_or(0.0));
        let positive = || values.iter().filter(|&&value| value > 0.0);
        let mean = positive().sum::<f64>() / positive().count() as f64;
        // Survey weights average one or add up to a population. Body weights and ratings do
        // neither.
        let is_plausible = positive().any(|value| value.fract() != 0.0)
            && (SCALED_MEAN.contains(&mean)
                || mean > MIN_POPULATION_MEAN && heading.name.len() <= MAX_BARE_NAME_BYTES);
        (is_certain || is_plausible).then(|| (column, values.iter().position(|&x| x <= 0.0)))
    })
}
