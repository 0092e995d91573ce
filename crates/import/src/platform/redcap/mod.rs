//! REDCap: the record id first, a column for each option of a checkbox, and a status after each
//! form. Headers are either variable names or labels.

mod occasions;

pub(crate) use self::occasions::Occasion;
use super::{ColumnRole, EntryMode, Heading, Title, joins, repeated_rows};
use crate::{
    ImportError,
    spelling::{Vocabulary, tidy},
    table::{Row, Table},
};

/// What a survey's timestamp holds for someone who started it and did not finish.
const NOT_COMPLETED: &str = "[not completed]";

static RECORD_ID: Vocabulary = Vocabulary::new("record id");

pub(super) fn is_header(row: &Row) -> bool {
    let has_id = row.iter().any(|name| RECORD_ID.matches(name));
    let has_checkbox = row.iter().any(|name| checkbox(name).is_some());
    let has_status = row.iter().any(|name| is_status(name));
    let has_rows = row.iter().any(|name| name == "Event Name" || name == "Repeat Instrument");
    row.iter().any(|name| name.to_ascii_lowercase().starts_with("redcap_"))
        || has_id && has_checkbox
        || has_status && (has_id || has_checkbox || has_rows)
}

/// The column of the record id. It is the first, unless someone moved it.
fn id_column(names: &Row) -> usize {
    names.iter().position(|name| RECORD_ID.matches(name)).unwrap_or(0)
}

/// The field and the option of a checkbox's column: `field___2`, or `Field (choice=Bus)`.
pub(crate) fn checkbox(name: &str) -> Option<(&str, &str)> {
    let labelled = || name.strip_suffix(')')?.split_once(" (choice=");
    let named = || name.split_once("___").filter(|_| !name.contains(' '));
    labelled().or_else(named).filter(|(field, option)| !field.is_empty() && !option.is_empty())
}

fn is_status(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with("_complete") || name == "Complete?"
}

/// Merges each person's rows into one, and describes the resulting columns.
pub(super) fn headings(table: &mut Table) -> Result<Vec<Heading>, ImportError> {
    let occasions = occasions::widen(table)?;
    let is_widened = occasions.is_some();
    let occasions = occasions.into_iter().flatten().chain(std::iter::repeat(Occasion::default()));
    let names = &table.header[0];
    let mut headings: Vec<Heading> =
        names.iter().zip(occasions).map(|(name, occasion)| heading(name, occasion)).collect();
    let id = id_column(names);
    if headings[id].role == ColumnRole::Answer && repeated_rows(&table.columns[id]).is_empty() {
        headings[id].role = ColumnRole::Id;
    } else if RECORD_ID.matches(&names[id]) {
        headings[id].role = ColumnRole::Identifier;
    }
    assign_survey_roles(&mut headings, names);
    // In a widened table, a repeat's number would be mistaken for a grid row's number.
    if !is_widened {
        joins::join_columns(&mut headings, table);
    }
    Ok(headings)
}

fn heading(name: &str, occasion: Occasion) -> Heading {
    let mut heading = Heading::new(&occasion.name(name));
    heading.title = occasion.title(name, name);
    match (name.to_ascii_lowercase().as_str(), checkbox(name)) {
        ("redcap_survey_identifier" | "survey identifier", _) => {
            heading.role = ColumnRole::Identifier
        }
        (_, Some((field, option))) => {
            heading.join(occasion.name(field), occasion.title(field, field));
            heading.part = tidy(option);
            heading.entry = EntryMode::Tick;
        }
        _ => {}
    }
    Heading { occasion, ..heading }
}

/// Every form ends in a status, and one that is a survey starts with a timestamp. With several
/// surveys, or none, a form that is not complete does not mean that someone gave up.
fn assign_survey_roles(headings: &mut [Heading], names: &Row) {
    let mut surveys = Vec::new();
    let mut start = 0;
    for status in (0..names.len()).filter(|&column| is_status(&names[column])) {
        let own_timestamp = names[status].to_ascii_lowercase().replace("_complete", "_timestamp");
        let is_timestamp = |&at: &usize| {
            names[at].eq_ignore_ascii_case(&own_timestamp) || names[at] == "Survey Timestamp"
        };
        if let Some(timestamp) = (start..status).find(is_timestamp) {
            headings[timestamp].role = ColumnRole::Metadata;
            headings[timestamp].blanks.push(NOT_COMPLETED.into());
            surveys.push((timestamp, status));
        }
        headings[status].role = ColumnRole::Metadata;
        start = status + 1;
    }
    if let Some(&(timestamp, status)) = surveys.first() {
        headings[timestamp].role = ColumnRole::Submitted;
        if surveys.len() == 1 {
            headings[status].role = ColumnRole::Completed;
        }
    }
}

impl Occasion {
    /// The code and the text of a field on this occasion.
    pub(crate) fn title(&self, name: &str, label: &str) -> Title {
        let suffix = self.name("");
        let text = match suffix.strip_prefix('_') {
            Some(occasion) => format!("{label} ({})", occasion.replace('_', " ")),
            None => label.to_owned(),
        };
        if name.contains(' ') { Title::text(&text) } else { Title::coded(&self.name(name), &text) }
    }
}
