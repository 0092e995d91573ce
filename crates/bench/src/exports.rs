//! A generated survey's answers, laid out as each platform exports them.

use std::{io::Cursor, sync::Arc};

use anyhow::Result;
use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray};
use domain::{Dataset, Field};

/// The header of each question, and each response's cells.
pub(crate) struct Sheet {
    headers: Vec<String>,
    rows: Vec<Vec<String>>,
}

pub(crate) struct ExportFormat {
    pub(crate) name: &'static str,
    pub(crate) write: fn(&Sheet) -> Result<Vec<u8>>,
}

/// A platform's metadata columns, as header and cell. In a cell, `#` stands for the row's number.
type Metadata = &'static [(&'static str, &'static str)];

/// Makes a cell of an extra header row, from the column's index and its first header.
type HeaderRow = fn(usize, &str) -> String;

const TIME: &str = "2026-03-21 12:05:19";
const QUALTRICS: Metadata = &[
    ("StartDate", TIME),
    ("EndDate", TIME),
    ("Status", "0"),
    ("Finished", "1"),
    ("ResponseId", "R_#"),
];

pub(crate) const FORMATS: [ExportFormat; 9] = [
    ExportFormat { name: "Plain CSV", write: |sheet| sheet.delimited(b',', &[], &[]) },
    ExportFormat { name: "Qualtrics", write: |sheet| sheet.qualtrics(b',') },
    ExportFormat {
        name: "Qualtrics, UTF-16 TSV",
        write: |sheet| {
            let text = format!("\u{feff}{}", String::from_utf8(sheet.qualtrics(b'\t')?)?);
            Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
        },
    },
    ExportFormat {
        name: "SurveyMonkey",
        write: |sheet| {
            let second =
                |column, _: &str| if column < 2 { String::new() } else { "Response".to_owned() };
            sheet.delimited(b',', &[("Respondent ID", "#"), ("End Date", TIME)], &[second])
        },
    },
    ExportFormat {
        name: "Google Forms",
        write: |sheet| sheet.delimited(b',', &[("Timestamp", TIME)], &[]),
    },
    ExportFormat {
        name: "Typeform",
        write: |sheet| {
            sheet.delimited(
                b',',
                &[("#", "t#"), ("Submit Date (UTC)", TIME), ("Network ID", "n#")],
                &[],
            )
        },
    },
    ExportFormat {
        name: "LimeSurvey",
        write: |sheet| {
            sheet.delimited(
                b';',
                &[("id", "#"), ("submitdate", TIME), ("lastpage", "1"), ("startlanguage", "en")],
                &[],
            )
        },
    },
    ExportFormat { name: "Microsoft Forms, XLSX", write: Sheet::workbook },
    ExportFormat { name: "SPSS", write: Sheet::spss },
];

impl Sheet {
    pub(crate) fn of(dataset: &Dataset) -> Self {
        let questions = dataset.outline().questionnaire.questions();
        let cells = |row: usize| {
            let columns =
                (0..questions.len()).filter_map(|index| dataset.get(Field::Answer(index)));
            questions
                .iter()
                .zip(columns)
                .map(|(question, column)| question.write(&column.answer(row)))
                .collect()
        };
        Self {
            headers: questions.iter().map(|question| question.code.clone()).collect(),
            rows: (0..dataset.outline().rows).map(cells).collect(),
        }
    }

    /// The header and then each row, with the platform's metadata columns first.
    fn lines(&self, metadata: Metadata) -> impl Iterator<Item = Vec<String>> {
        let header =
            metadata.iter().map(|(header, _)| (*header).to_owned()).chain(self.headers.clone());
        let row = move |(cells, number): (&Vec<String>, usize)| {
            metadata
                .iter()
                .map(|(_, cell)| cell.replace('#', &number.to_string()))
                .chain(cells.clone())
                .collect()
        };
        [header.collect()].into_iter().chain(self.rows.iter().zip(1..).map(row))
    }

    fn delimited(
        &self,
        delimiter: u8,
        metadata: Metadata,
        more_headers: &[HeaderRow],
    ) -> Result<Vec<u8>> {
        let mut file = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        for (number, line) in self.lines(metadata).enumerate() {
            file.write_record(&line)?;
            for derive in more_headers.iter().filter(|_| number == 0) {
                file.write_record(
                    line.iter().enumerate().map(|(column, header)| derive(column, header)),
                )?;
            }
        }
        Ok(file.into_inner()?)
    }

    fn qualtrics(&self, delimiter: u8) -> Result<Vec<u8>> {
        let id = |column: usize, _: &str| {
            let own = ["startDate", "endDate", "status", "finished", "_recordId"].get(column);
            format!(
                r#"{{"ImportId":"{}"}}"#,
                own.map_or_else(|| format!("QID{column}"), |id| (*id).to_owned())
            )
        };
        self.delimited(delimiter, QUALTRICS, &[|_, header| header.to_owned(), id])
    }

    fn workbook(&self) -> Result<Vec<u8>> {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet();
        let metadata = &[
            ("ID", "#"),
            ("Start time", TIME),
            ("Completion time", TIME),
            ("Email", "anonymous"),
            ("Name", ""),
        ];
        for (line, row) in self.lines(metadata).zip(0..) {
            sheet.write_row(row, 0, line)?;
        }
        Ok(workbook.save_to_buffer()?)
    }

    fn spss(&self) -> Result<Vec<u8>> {
        let variable = |(column, name): (usize, &String)| {
            let cells = || self.rows.iter().map(move |row| row[column].as_str());
            let array: ArrayRef =
                match cells().all(|cell| cell.is_empty() || cell.parse::<f64>().is_ok()) {
                    true => Arc::new(
                        cells().map(|cell| cell.parse::<f64>().ok()).collect::<Float64Array>(),
                    ),
                    false => Arc::new(StringArray::from_iter_values(cells())),
                };
            (name.clone(), array)
        };
        let batch = RecordBatch::try_from_iter(self.headers.iter().enumerate().map(variable))?;
        let mut file = Cursor::new(Vec::new());
        let dictionary = ambers::SpssMetadata::from_arrow_schema(&batch.schema());
        ambers::write_sav_to_writer(
            &mut file,
            &batch,
            &dictionary,
            ambers::Compression::Bytecode,
            None,
        )?;
        Ok(file.into_inner())
    }
}
