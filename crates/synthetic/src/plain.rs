//! Writes a data set as the plain response file.

use std::io;

use domain::{Answer, Column, Dataset, Field, Question};

/// Writes a CSV that, with the data set's definition, imports as the same data set.
///
/// A rating is written as its number and any other choice as its label. Text is written as it is,
/// so this is for programs to read, not spreadsheets.
pub fn write_csv(dataset: &Dataset, out: impl io::Write) -> io::Result<()> {
    let columns: Vec<_> =
        dataset.columns().flat_map(|(field, column)| cells_of(dataset, field, column)).collect();
    let mut file = csv::WriterBuilder::new().buffer_capacity(1 << 20).from_writer(out);
    file.write_record(columns.iter().map(|(header, _)| header))?;
    let mut record = csv::ByteRecord::new();
    for row in 0..dataset.outline().rows {
        record.clear();
        for (_, cells) in &columns {
            cells(row, &mut record);
        }
        file.write_byte_record(&record)?;
    }
    file.flush()
}

/// Adds a row's cell to a record.
type Cells<'a> = Box<dyn Fn(usize, &mut csv::ByteRecord) + 'a>;

/// The columns of the file that hold one field, with their headers.
fn cells_of<'a>(
    dataset: &'a Dataset,
    field: Field,
    column: &'a Column,
) -> Vec<(&'a str, Cells<'a>)> {
    let questionnaire = &dataset.outline().questionnaire;
    let questions = questionnaire.questions();
    let moments = || match column {
        Column::Times(times) => spelt(move |row| times.get(row).map(|moment| moment.to_string())),
        _ => plain(column),
    };
    match field {
        Field::Answer(index) => vec![(&questions[index].code, answers(&questions[index], column))],
        Field::Id => vec![("_id", plain(column))],
        Field::StartedAt => vec![("_started_at", moments())],
        Field::SubmittedAt => vec![("_submitted_at", moments())],
        Field::Weight => {
            vec![(questionnaire.definition().weight.as_deref().unwrap_or("weight"), plain(column))]
        }
        Field::Exit => {
            let completed = looked_up(column, "true", questions.iter().map(|_| "false"));
            let last_seen =
                looked_up(column, "", questions.iter().map(|question| question.code.as_str()));
            vec![("_completed", completed), ("_last_seen", last_seen)]
        }
    }
}

fn answers<'a>(question: &'a Question, column: &'a Column) -> Cells<'a> {
    let names = question
        .choices
        .iter()
        .map(|choice| if question.is_rating() { &choice.value } else { &choice.label });
    match column {
        Column::Coded(_) => looked_up(column, "", names.map(String::as_str)),
        _ => spelt(|row| Some(question.write(&column.answer(row)))),
    }
}

fn looked_up<'a>(
    column: &'a Column,
    blank: &'a str,
    names: impl Iterator<Item = &'a str>,
) -> Cells<'a> {
    let Column::Coded(codes) = column else { return plain(column) };
    let names: Vec<_> = [blank].into_iter().chain(names).collect();
    Box::new(move |row, record| record.push_field(names[codes.get(row)].as_bytes()))
}

fn plain(column: &Column) -> Cells<'_> {
    spelt(|row| match column.answer(row) {
        Answer::Text(text) => Some(text),
        Answer::Number(number) => Some(number.to_string()),
        _ => None,
    })
}

fn spelt<'a>(cell: impl Fn(usize) -> Option<String> + 'a) -> Cells<'a> {
    Box::new(move |row, record| record.push_field(cell(row).unwrap_or_default().as_bytes()))
}
