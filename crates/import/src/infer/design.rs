//! Finds the columns that hold the sample's strata and clusters.

use domain::{DesignPart, Doubt};

use crate::{
    platform::{ColumnRole, PlatformExport},
    spelling::Vocabulary,
};

static STRATA: Vocabulary = Vocabulary::named("strata");
static POSSIBLE_STRATA: Vocabulary = Vocabulary::named("possible strata");
static CLUSTERS: Vocabulary = Vocabulary::named("clusters");
static POSSIBLE_CLUSTERS: Vocabulary = Vocabulary::named("possible clusters");

/// A longer header that mentions strata or clusters is a question.
const MAX_NAME_BYTES: usize = 40;
/// With fewer clusters than this, the values are numbered within strata, or are really segments.
const MIN_CLUSTERS_WITHOUT_STRATA: usize = 10;

/// The columns to use, and a doubt for each part of a design that may have been missed.
#[derive(Default)]
pub(super) struct Design {
    pub(super) columns: Vec<(DesignPart, usize)>,
    pub(super) doubts: Vec<Doubt>,
}

pub(super) fn find(export: &PlatformExport) -> Design {
    let mut design = Design::default();
    for part in DesignPart::ALL {
        let (certain, possible) = match part {
            DesignPart::Strata => (&STRATA, &POSSIBLE_STRATA),
            DesignPart::Clusters => (&CLUSTERS, &POSSIBLE_CLUSTERS),
        };
        let has_strata = !design.columns.is_empty();
        let fewest = match part {
            DesignPart::Clusters if !has_strata => MIN_CLUSTERS_WITHOUT_STRATA,
            _ => 2,
        };
        let is_usable = |column: usize| {
            names_of(export, column).any(|name| certain.matches(name))
                && group_count(export, column) >= fewest
                && export.filled(column).count() == export.table.rows()
                && !export.headings[column].is_stored_alone()
        };
        let is_candidate = |&column: &usize| {
            names_of(export, column).any(|name| certain.occurs_in(name) || possible.occurs_in(name))
                && (2..=export.table.rows() / 2).contains(&group_count(export, column))
                && !export.cells(column).is_binary()
        };
        let candidates: Vec<usize> = (0..export.headings.len()).filter(is_candidate).collect();
        match (candidates.iter().find(|&&column| is_usable(column)), candidates.first()) {
            (Some(&column), _) => design.columns.push((part, column)),
            (None, Some(&column)) => {
                let column = export.headings[column].name.clone();
                design.doubts.push(Doubt::UnusedDesign { part, column });
            }
            (None, None) => {}
        }
    }
    design
}

/// A column's header and its label, where they are short and ask nothing.
fn names_of(export: &PlatformExport, column: usize) -> impl Iterator<Item = &str> {
    let heading = &export.headings[column];
    let holds_data = matches!(heading.role, ColumnRole::Answer | ColumnRole::Identifier);
    let names = [heading.name.as_str(), &heading.title.text].into_iter();
    names.filter(move |name| holds_data && name.len() <= MAX_NAME_BYTES && !name.contains('?'))
}

fn group_count(export: &PlatformExport, column: usize) -> usize {
    export.answers(column).collect::<foldhash::HashSet<_>>().len()
}
