//! Reads a fixture, and describes the result in one line per question.

use domain::{Column, Dataset, Field, Question};
use import::{ImportError, Imported, Input, Omission};

/// Expands a line that starts with `3 * ` into that many copies, and drops the indentation.
pub(crate) fn file(text: &str) -> String {
    let lines = text.trim_start_matches('\n').lines().map(|line| {
        let line = line.trim_start_matches(' ');
        let counted =
            line.split_once(" * ").and_then(|(count, rest)| Some((count.parse().ok()?, rest)));
        let (count, line) = counted.unwrap_or((1, line));
        format!("{line}\n").repeat(count)
    });
    lines.collect()
}

/// Reads a file, and checks that its own definition gives the same data set again.
pub(crate) fn read_input(input: Input<'_>) -> Imported {
    let imported = import::read(input).unwrap();
    let definition = serde_json::to_vec(&imported.dataset.outline().questionnaire).unwrap();
    let again = import::read(Input { definition: Some(&definition), ..input }).unwrap();
    assert_eq!(again.dataset, imported.dataset, "the definition does not read its own file");
    imported
}

pub(crate) fn read(text: &str) -> Imported {
    read_input(Input::new("poll.csv", file(text).as_bytes()))
}

/// Reads a newer export of a stored survey.
pub(crate) fn read_later(stored: &Imported, bytes: &[u8]) -> Result<Imported, ImportError> {
    let definition = stored.dataset.outline().questionnaire.definition();
    import::read(Input { stored: Some(definition), ..Input::new("poll", bytes) })
}

/// Describes a file with one column, whose cells are separated by `|`.
pub(crate) fn column(header: &str, cells: &str) -> String {
    describe(&read(&format!("{header}\n{}", cells.replace('|', "\n"))).dataset).remove(0)
}

/// The question in which twelve people chose each label.
pub(crate) fn chosen_evenly(labels: &str) -> Question {
    let mut rows: Vec<String> = labels.split('|').map(|own| format!("12 * \"{own}\",x")).collect();
    rows.sort_unstable();
    let imported = read(&format!("Your view,Wave\n{}", rows.join("\n")));
    imported.dataset.outline().questionnaire.questions()[0].clone()
}

/// A question's labels between `|`, with `?` before a missing one.
pub(crate) fn labels_of(question: &Question) -> String {
    let mark = |missing| if missing { "?" } else { "" };
    let labels = question.choices().iter().map(|own| format!("{}{}", mark(own.missing), own.label));
    Vec::from_iter(labels).join("|")
}

pub(crate) fn read_with(text: &str, definition: &str) -> Imported {
    let text = file(text);
    read_input(Input {
        definition: Some(definition.as_bytes()),
        ..Input::new("poll.csv", text.as_bytes())
    })
}

pub(crate) fn refusal(text: &str, definition: Option<&str>) -> String {
    let input = Input {
        definition: definition.map(str::as_bytes),
        ..Input::new("poll.csv", text.as_bytes())
    };
    import::read(input).unwrap_err().to_string()
}

/// `code kind: label=count, ...`, with `?` before a missing option. A ranking counts first places,
/// and other kinds list their answers.
pub(crate) fn describe(dataset: &Dataset) -> Vec<String> {
    let questionnaire = &dataset.outline().questionnaire;
    let lines = questionnaire.questions().iter().enumerate().map(|(index, question)| {
        let column = dataset.get(Field::Answer(index)).unwrap();
        let counts = question.choices().iter().enumerate().map(|(at, choice)| {
            format!(
                "{}{}={}",
                if choice.missing { "?" } else { "" },
                choice.label,
                column.chose(at).count()
            )
        });
        let parts: Vec<String> = match column {
            Column::Coded(_) | Column::Ticks(_) | Column::Ranks(_) => counts.collect(),
            _ => column.answered().iter().map(|row| question.write(&column.answer(row))).collect(),
        };
        let rule =
            question.show_if.as_ref().map(|rule| format!(" if {}", rule.describe(questionnaire)));
        format!(
            "{} {}{}: {}",
            question.code,
            question.kind(),
            rule.unwrap_or_default(),
            parts.join(", ")
        )
    });
    lines.collect()
}

#[track_caller]
pub(crate) fn assert_questions(dataset: &Dataset, expected: &[&str]) {
    assert_eq!(describe(dataset), expected);
}

pub(crate) fn kinds(imported: &Imported) -> Vec<String> {
    imported.report.questions.iter().map(|question| question.kind.to_string()).collect()
}

pub(crate) fn identifiers(imported: &Imported) -> Vec<&str> {
    let columns = imported.report.columns_left_out.iter();
    columns
        .filter(|column| column.reason == Omission::Identifier)
        .map(|column| column.header.as_str())
        .collect()
}

/// The code of the question at which each response gave up, if the data set knows.
pub(crate) fn exits(dataset: &Dataset) -> Option<Vec<&str>> {
    let Column::Coded(exits) = dataset.get(Field::Exit)? else { return None };
    let questions = dataset.outline().questionnaire.questions();
    Some(
        exits
            .iter()
            .map(|exit| exit.checked_sub(1).map_or("", |index| &questions[index].code))
            .collect(),
    )
}

pub(crate) fn submitted(dataset: &Dataset) -> Vec<String> {
    let Some(Column::Times(times)) = dataset.get(Field::SubmittedAt) else { return Vec::new() };
    (0..times.rows())
        .map(|row| times.get(row).map(|time| time.to_string()).unwrap_or_default())
        .collect()
}
