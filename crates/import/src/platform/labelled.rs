//! SPSS and Stata: a dictionary names and labels the variables, and may join them into sets.

use foldhash::HashSet;

use super::{ColumnRole, EntryMode, Heading, Title, ValueLabel, joins, plain, qualtrics};
use crate::{
    spelling::tidy,
    table::{Cells, ResponseSet, Table, Variable},
};

/// More labels than this that repeat their codes are a quantity picked from a list, and no scale.
const MAX_BARE_LABELS: usize = 11;

pub(super) fn headings(table: &Table) -> Vec<Heading> {
    let Some(dictionary) = &table.dictionary else { return plain::headings(table) };
    let columns = table.header[0].iter().zip(&dictionary.variables).zip(&table.columns);
    let mut headings: Vec<_> =
        columns.map(|((name, variable), cells)| heading(name, variable, cells)).collect();
    if let Some(column) = dictionary.weight {
        headings[column].role = ColumnRole::Weight;
    }
    if qualtrics::header_height(&[&table.header[0]]).is_some() {
        for heading in &mut headings {
            heading.role = qualtrics::role_of(&heading.name).unwrap_or(heading.role);
        }
    }
    dictionary.sets.iter().for_each(|set| join_set(&mut headings, set));
    plain::assign_roles(&mut headings, table);
    joins::join_columns(&mut headings, table);
    super::split_shared_stems(&mut headings);
    headings
}

fn heading(name: &str, variable: &Variable, cells: &Cells) -> Heading {
    let listed = variable.value_labels.iter().filter(|(cell, _)| !cell.is_empty());
    let label = |(cell, text): &(String, String)| ValueLabel {
        cell: cell.clone(),
        text: Some(tidy(text)).filter(|text| !text.is_empty()).unwrap_or_else(|| cell.clone()),
        is_missing: variable.is_missing(cell),
    };
    let mut labels: Vec<ValueLabel> = listed.map(label).collect();
    if labels.iter().filter(|label| label.is_bare()).count() > MAX_BARE_LABELS {
        labels.retain(|label| !label.is_bare() || label.is_missing);
    }
    // Numbers come in ascending order, and then any other values as they were listed.
    let place = |label: &ValueLabel| label.cell.parse().unwrap_or(f64::INFINITY);
    labels.sort_by(|a, b| place(a).total_cmp(&place(b)));
    // A missing value that has no label is treated as an empty cell.
    let mut blanks = Vec::new();
    if variable.has_missing_values() {
        let mut seen: HashSet<&str> = labels.iter().map(|label| label.cell.as_str()).collect();
        let unlabelled =
            cells.values().filter(|cell| variable.is_missing(cell) && seen.insert(cell));
        blanks.extend(unlabelled.map(String::from));
    }
    let text = if variable.label.is_empty() { name } else { &variable.label };
    Heading { title: Title::coded(name, text), labels, blanks, ..Heading::new(name) }
}

/// Joins the variables of a multiple-response set into a block, except those that are in another.
fn join_set(headings: &mut [Heading], set: &ResponseSet) {
    let code = format!("${}", set.name.trim_start_matches('$'));
    let title = Title::coded(&code, if set.label.is_empty() { &code } else { &set.label });
    for &column in &set.columns {
        let heading = &mut headings[column];
        if heading.block.is_some() {
            continue;
        }
        heading.join(&code, title.clone());
        heading.entry = EntryMode::Mention;
        if set.counted.is_some() {
            heading.entry = EntryMode::Tick;
            heading.ticked.clone_from(&set.counted);
            heading.part = heading.title.text.clone();
        }
    }
}

/// Stata stores each imputation as further rows, which `_mi_m` numbers from 1.
pub(super) fn remove_imputations(table: &mut Table, headings: &mut [Heading]) {
    let Some(column) = headings.iter().position(|heading| heading.name == "_mi_m") else { return };
    let imputed = table.columns[column].rows_where(|cell| !["", "0"].contains(&cell));
    if imputed.count() < table.rows() {
        table.remove(&[("an imputation", imputed)]);
    }
    for heading in headings.iter_mut().filter(|heading| heading.name.starts_with("_mi_")) {
        heading.role = ColumnRole::Metadata;
    }
}
