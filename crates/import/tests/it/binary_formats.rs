//! Workbooks and SPSS files, written here so that no binary fixture is needed.

use std::{
    io::{Cursor, Write},
    sync::Arc,
};

use ambers::{Compression, MissingSpec, MrSet, MrType, SpssMetadata, Value};
use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray};
use import::{Allowance, ImportError, Input};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::support::*;

/// Sheets of comma-separated rows, which start at B2. A number after `@` is styled as a date.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    let each = |part: &dyn Fn(usize) -> String| (1..=sheets.len()).map(part).collect::<String>();
    let mut parts = vec![
        ("_rels/.rels".to_owned(), r#"<Relationships><Relationship Id="w" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#.to_owned()),
        ("xl/workbook.xml".to_owned(), format!("<workbook><sheets>{}</sheets></workbook>", each(&|n| format!(r#"<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>"#)))),
        ("xl/_rels/workbook.xml.rels".to_owned(), format!("<Relationships>{}</Relationships>", each(&|n| format!(r#"<Relationship Id="r{n}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/s{n}.xml"/>"#)))),
        ("xl/styles.xml".to_owned(), r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#.to_owned()),
    ];
    for (sheet, number) in sheets.iter().zip(1..) {
        let rows = sheet.lines().zip(2..).map(|(line, row)| {
            let cells =
                line.split(',').zip('B'..).map(|(cell, column)| match cell.strip_prefix('@') {
                    Some(serial) => format!(r#"<c r="{column}{row}" s="1"><v>{serial}</v></c>"#),
                    None if cell.parse::<f64>().is_ok() => {
                        format!(r#"<c r="{column}{row}"><v>{cell}</v></c>"#)
                    }
                    None => {
                        format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{cell}</t></is></c>"#)
                    }
                });
            format!(r#"<row r="{row}">{}</row>"#, cells.collect::<String>())
        });
        let xml =
            format!("<worksheet><sheetData>{}</sheetData></worksheet>", rows.collect::<String>());
        parts.push((format!("xl/worksheets/s{number}.xml"), xml));
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive
            .start_file(
                name,
                SimpleFileOptions::default().compression_method(CompressionMethod::Deflated),
            )
            .unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn the_sheet_with_the_responses_is_found() {
    let responses = "ID,Start time,Completion time,Email,Name,Talks,Wait\n\
        2,@46146.375,@46146.5,anonymous,,Opening;Rust;,1.234\n\n\
        3,@46146.375,@46147,anonymous,,Rust;Opening;,12\n\
        4,@46146.375,@46147,anonymous,,Rust;,";
    let imported = read_input(Input::new(
        "poll.xlsx",
        &workbook(&["Read me\nThe data are on the next sheet", responses]),
    ));
    assert_eq!(imported.report.format, import::Format::MicrosoftForms);
    assert_questions(
        &imported.dataset,
        &["Talks multi: Opening=2, Rust=3", "Wait number: 1.234, 12"],
    );
    assert_eq!(submitted(&imported.dataset)[..2], ["2026-05-04T12:00:00Z", "2026-05-05T00:00:00Z"]);
}

fn sav(compression: Compression) -> Vec<u8> {
    let numbers = |values: [f64; 4]| Arc::new(Float64Array::from(values.to_vec())) as ArrayRef;
    let batch = RecordBatch::try_from_iter([
        ("kind", numbers([1.0, 1.0, 3.0, 9.0])),
        ("mood", numbers([1.0, 4.0, 7.0, 4.0])),
        ("care", numbers([1.0, 2.0, 2.0, 3.0])),
        ("age", numbers([34.0, 999.0, -1.0, 51.5])),
        ("pen", numbers([1.0, 1.0, 2.0, 2.0])),
        ("ink", numbers([2.0, 1.0, 2.0, 2.0])),
        ("shop", Arc::new(StringArray::from(vec!["a", "a", "b", "Z"])) as ArrayRef),
        ("factor", numbers([1.0, 2.0, 3.0, 4.0])),
    ])
    .unwrap();
    let mut dictionary = SpssMetadata::from_arrow_schema(&batch.schema());
    for (name, labels) in [
        ("kind", &[(1.0, "Agree"), (2.0, "Neutral"), (3.0, "Disagree"), (9.0, "Away")][..]),
        ("mood", &[(1.0, "Gloomy"), (7.0, "Sunny")]),
        ("care", &[(1.0, "Very satisfied"), (5.0, "Very dissatisfied")]),
        ("age", &[(999.0, "Refused")]),
    ] {
        let labels = labels.iter().map(|&(value, label)| (Value::Numeric(value), label.to_owned()));
        dictionary.variable_value_labels.insert(name.into(), labels.collect());
    }
    dictionary
        .variable_labels
        .extend([("pen".into(), "A pen".into()), ("ink".into(), "Some ink".into())]);
    dictionary.variable_missing_values.extend([
        ("kind".into(), vec![MissingSpec::Value(9.0)]),
        ("age".into(), vec![MissingSpec::Range { lo: -9.0, hi: 0.0 }, MissingSpec::Value(999.0)]),
        ("shop".into(), vec![MissingSpec::StringValue("Z".into())]),
    ]);
    let variables = vec!["pen".into(), "ink".into()];
    let set = MrSet {
        name: "kit".into(),
        label: "Kit".into(),
        mr_type: MrType::MultipleDichotomy,
        counted_value: Some("1".into()),
        variables,
    };
    dictionary.mr_sets.insert("kit".into(), set);
    dictionary.weight_variable = Some("factor".into());
    let mut file = Cursor::new(Vec::new());
    ambers::write_sav_to_writer(&mut file, &batch, &dictionary, compression, None).unwrap();
    file.into_inner()
}

#[test]
fn spss_labels_missing_values_sets_and_weight() {
    for compression in [Compression::None, Compression::Bytecode, Compression::Zlib] {
        let imported = read_input(Input::new("poll.sav", &sav(compression)));
        assert_questions(
            &imported.dataset,
            &[
                "kind scale: Disagree=1, Neutral=0, Agree=2, ?Away=1",
                "mood scale: Gloomy=1, 2=0, 3=0, 4=2, 5=0, 6=0, Sunny=1",
                "care scale: Very dissatisfied=0, 4=0, 3=1, 2=2, Very satisfied=1",
                "age number: 34, Refused, 51.5",
                "$kit multi: A pen=2, Some ink=1",
                "shop single: a=2, b=1",
            ],
        );
        assert_eq!(imported.report.weight.as_deref(), Some("factor"));
    }
}

#[test]
fn a_file_that_was_cut_off_is_refused() {
    for bytes in [sav(Compression::None), sav(Compression::Zlib), workbook(&["Lunch\nSoup\nSoup"])]
    {
        assert!(import::read(Input::new("poll", &bytes[..bytes.len() - 60])).is_err());
    }
}

#[test]
fn a_workbook_counts_as_what_it_unpacks_to() {
    let read = |rows| {
        let file = workbook(&[&format!("Lunch\n{}", "Soup\nRice\n".repeat(rows))]);
        assert!(file.len() < 200_000);
        import::read(Input { memory: Allowance::of(2 << 20), ..Input::new("a.xlsx", &file) }).err()
    };
    assert_eq!([read(100), read(6_000)], [None, Some(ImportError::Memory { limit_mib: 2 })]);
}

#[test]
fn a_workbook_is_held_to_the_size_that_it_states() {
    let stating = |size: u32| {
        let mut bytes = workbook(&["Lunch\nSoup\nSoup"]);
        // The sheet comes last, and its size is stated both in its own header and in the directory.
        for (mark, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
            let at = bytes.windows(4).rposition(|start| start == mark).unwrap() + offset;
            bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        }
        import::read(Input::new("poll.xlsx", &bytes)).unwrap_err().to_string()
    };
    assert_eq!(
        stating(4_100_000_000),
        "the unpacked size in bytes is over the limit of 4000000000"
    );
    assert!(stating(40).contains("larger than its declared"), "{}", stating(40));
}

#[test]
fn more_numbers_than_are_cached_keep_their_values() {
    let amounts: Vec<String> =
        (0..900).map(|row| (f64::from(row % 300) / 4.0).to_string()).collect();
    let bytes = workbook(&[&format!("Spend\n{}", amounts.join("\n"))]);
    let imported = read_input(Input::new("poll.xlsx", &bytes));
    assert_questions(&imported.dataset, &[&format!("Spend number: {}", amounts.join(", "))]);
}
