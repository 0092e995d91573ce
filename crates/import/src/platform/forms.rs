//! Google Forms and Microsoft Forms: one header row of question texts, and only finished responses.

use super::{ColumnRole, EntryMode, Heading, joins, plain};
use crate::{
    Format,
    spelling::{Vocabulary, dates::Stamp},
    table::{Row, Table},
};

/// Microsoft's own columns are among this many first ones.
const MAX_METADATA_COLUMNS: usize = 10;
/// How many values of a column are checked for the semicolon that ends each of Microsoft's ticks.
const SAMPLE_VALUES: usize = 64;

/// Google's first column.
pub(super) static TIMESTAMP: Vocabulary = Vocabulary::new(
    "timestamp, tijdstempel, zeitstempel, horodateur, horodatage, marca temporal, marca de tiempo,
     informazioni cronologiche, carimbo de data hora, sygnatura czasowa, tidsstampel, tidsstempel,
     tidsmerke, aikaleima, casova znacka, idobelyeg, zaman damgasi, cap waktu, отметка времени,
     时间戳记, 時間戳記",
);

/// The headers of the columns that Microsoft adds to a quiz or an edited form.
static MICROSOFT_METADATA: Vocabulary = Vocabulary::new(
    "last modified time, total points, quiz feedback, grade posted time,
     tijd van laatste wijziging, zeitpunkt der letzten anderung, heure de la derniere modification,
     hora de la ultima modificacion, ora ultima modifica, hora da ultima modificacao,
     gesamtpunktzahl, quizfeedback",
);

/// Microsoft's fifth column.
static NAME: Vocabulary = Vocabulary::new("name, naam, nom, nombre, nome, navn, namn, nimi, nazwa");

/// The English headers of Microsoft's first columns, with their roles.
const MICROSOFT_COLUMNS: [(&str, ColumnRole); 5] = [
    ("ID", ColumnRole::Id),
    ("Start time", ColumnRole::Started),
    ("Completion time", ColumnRole::Submitted),
    ("Email", ColumnRole::Identifier),
    ("Name", ColumnRole::Identifier),
];

pub(super) fn recognise(rows: &[&Row]) -> Option<Format> {
    let is_time = |column: usize| {
        rows.get(1).is_none_or(|row| {
            row.get(column).and_then(|cell| Stamp::parse_or_count(cell)).is_some()
        })
    };
    match rows[0].as_slice() {
        [first, second, ..] if TIMESTAMP.matches(first) && !second.is_empty() && is_time(0) => {
            Some(Format::GoogleForms)
        }
        names if has_microsoft_names(names) => Some(Format::MicrosoftForms),
        [id, _, _, mail, _, ..] if id.eq_ignore_ascii_case("id") && is_time(1) && is_time(2) => {
            let names_mail = ["mail", "correo", "posta", "messagerie", "post"]
                .iter()
                .any(|word| mail.to_lowercase().contains(word));
            names_mail.then_some(Format::MicrosoftForms)
        }
        _ => None,
    }
}

pub(super) fn google_headings(table: &Table) -> Vec<Heading> {
    let mut headings = with_roles(table, &[ColumnRole::Submitted]);
    joins::join_columns(&mut headings, table);
    // The rows of a grid cannot have write-ins.
    headings
        .iter_mut()
        .filter(|heading| !heading.part.is_empty() && heading.name.ends_with(']'))
        .for_each(|heading| heading.entry = EntryMode::Picked);
    headings
}

fn has_microsoft_names(names: &[String]) -> bool {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    has("Completion time") && (has("Start time") || has("ID") || has("Id"))
}

pub(super) fn microsoft_headings(table: &Table) -> Vec<Heading> {
    let names = &table.header[0];
    let mut headings = with_roles(table, &[]);
    // Owners delete and move these columns, so they are found by position only when their headers
    // are translated.
    for (place, (wanted, role)) in MICROSOFT_COLUMNS.into_iter().enumerate() {
        let column = if has_microsoft_names(names) {
            names.iter().position(|name| name.eq_ignore_ascii_case(wanted))
        } else {
            Some(place).filter(|_| wanted != "Name" || NAME.matches(&names[place]))
        };
        column.into_iter().for_each(|column| headings[column].role = role);
    }
    let columns = headings.iter_mut().zip(&table.columns).enumerate();
    for (column, (heading, cells)) in columns.filter(|(_, (own, _))| own.role == ColumnRole::Answer)
    {
        // A quiz follows each question with "Points - Question" and "Feedback - Question".
        let marked = [" - ", " – "].iter().find_map(|dash| heading.name.split_once(dash));
        let is_marking = marked.is_some_and(|(mark, question)| {
            ["Points", "Feedback"].contains(&mark)
                || names[..column].iter().rev().take(2).any(|name| name == question)
        });
        if is_marking || column < MAX_METADATA_COLUMNS && MICROSOFT_METADATA.matches(&heading.name)
        {
            heading.role = ColumnRole::Metadata;
        } else if cells.values().take(SAMPLE_VALUES).all(|cell| cell.ends_with(';')) {
            heading.entry = EntryMode::Joined;
        }
    }
    headings
}

fn with_roles(table: &Table, first: &[ColumnRole]) -> Vec<Heading> {
    let mut headings: Vec<Heading> =
        table.header[0].iter().map(|name| Heading::new(name)).collect();
    headings.iter_mut().zip(first).for_each(|(heading, &role)| heading.role = role);
    // A form may itself ask for a start date, so the other columns get a role only from a reserved
    // name.
    headings
        .iter_mut()
        .skip(first.len())
        .for_each(|heading| heading.role = plain::reserved_role(&heading.name));
    headings
}
