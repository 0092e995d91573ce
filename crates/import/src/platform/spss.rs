//! SPSS: the dictionary names and labels the variables, and may join them into sets.

use ambers::{MissingSpec, MrType, SpssMetadata, Value};
use foldhash::{HashMap, HashSet};

use super::{ColumnRole, EntryMode, Heading, Title, ValueLabel, plain, qualtrics};
use crate::{
    spelling::tidy,
    table::{Cells, Table},
};

pub(super) fn headings(table: &Table) -> Vec<Heading> {
    let Some(dictionary) = &table.dictionary else { return plain::headings(table) };
    let variables = table.header[0].iter().zip(&table.columns);
    let mut headings: Vec<_> =
        variables.map(|(name, cells)| heading(dictionary, name, cells)).collect();
    if qualtrics::header_height(&[&table.header[0]]).is_some() {
        for heading in &mut headings {
            heading.role = qualtrics::role_of(&heading.name).unwrap_or(heading.role);
        }
    }
    join_sets(&mut headings, dictionary);
    plain::assign_roles(&mut headings, table);
    plain::join_columns(&mut headings, table);
    super::split_shared_stems(&mut headings);
    headings
}

fn heading(dictionary: &SpssMetadata, name: &str, cells: &Cells) -> Heading {
    let specs = dictionary.variable_missing_values.get(name).map_or(&[][..], Vec::as_slice);
    let is_missing = |cell: &str| specs.iter().any(|spec| is_declared_missing(spec, cell));
    let label = |cell: String, text: &str| ValueLabel {
        text: tidy(text),
        is_missing: is_missing(&cell),
        cell,
    };
    let mut listed: Vec<_> = dictionary.value_labels(name).into_iter().flatten().collect();
    listed.sort_by(|a, b| match (a.0, b.0) {
        (Value::Numeric(a), Value::Numeric(b)) => a.total_cmp(b),
        _ => std::cmp::Ordering::Equal,
    });
    let listed = listed.into_iter().map(|(value, text)| match value {
        Value::Numeric(number) => label(number.to_string(), text),
        Value::String(cell) => label(cell.trim().to_owned(), text),
    });
    let mut labels: Vec<ValueLabel> = listed.filter(|label| !label.cell.is_empty()).collect();
    // A missing value that has no label is treated as an empty cell.
    let mut blanks = Vec::new();
    if !specs.is_empty() {
        let mut seen: HashSet<&str> = labels.iter().map(|label| label.cell.as_str()).collect();
        blanks.extend(
            cells.values().filter(|cell| is_missing(cell) && seen.insert(cell)).map(String::from),
        );
    }
    labels
        .iter_mut()
        .filter(|label| label.text.is_empty())
        .for_each(|label| label.text = label.cell.clone());
    let is_weight = dictionary.weight_variable.as_deref() == Some(name);
    Heading {
        title: Title::coded(
            name,
            dictionary.label(name).filter(|text| !text.is_empty()).unwrap_or(name),
        ),
        role: if is_weight { ColumnRole::Weight } else { ColumnRole::Answer },
        labels,
        blanks,
        ..Heading::new(name)
    }
}

fn is_declared_missing(spec: &MissingSpec, cell: &str) -> bool {
    match (spec, cell.parse::<f64>()) {
        (MissingSpec::StringValue(text), _) => text.trim() == cell,
        (MissingSpec::Value(value), Ok(number)) => *value == number,
        (MissingSpec::Range { lo, hi }, Ok(number)) => (*lo..=*hi).contains(&number),
        _ => false,
    }
}

/// Joins the variables of each multiple-response set into a block.
fn join_sets(headings: &mut [Heading], dictionary: &SpssMetadata) {
    let columns: HashMap<String, usize> = headings
        .iter()
        .enumerate()
        .map(|(column, heading)| (heading.name.to_lowercase(), column))
        .collect();
    for set in dictionary.mr_sets.values() {
        let code = format!("${}", set.name.trim_start_matches('$'));
        for column in set.variables.iter().filter_map(|name| columns.get(&name.to_lowercase())) {
            let heading = &mut headings[*column];
            if heading.block.is_some() {
                continue;
            }
            heading.join(
                &code,
                Title::coded(&code, if set.label.is_empty() { &code } else { &set.label }),
            );
            heading.entry = EntryMode::Mention;
            if matches!(set.mr_type, MrType::MultipleDichotomy) {
                let counted = set.counted_value.as_deref().unwrap_or("1").trim();
                let counted =
                    counted.parse::<f64>().map_or(counted.to_owned(), |number| number.to_string());
                heading.entry = EntryMode::Tick;
                heading.ticked = Some(counted);
                heading.part = heading.title.text.clone();
            }
        }
    }
}
