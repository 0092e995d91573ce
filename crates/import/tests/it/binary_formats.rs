//! Workbooks, SPSS and Stata files, and the formats that are refused.

use std::{io::Cursor, sync::Arc};

use ambers::{Compression, MissingSpec, MrSet, MrType, SpssMetadata, Value};
use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray};
use import::{Allowance, ImportError, Input};

use crate::{
    support::*,
    writers::{archive, workbook},
};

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

#[test]
fn cells_that_are_merged_down_a_column_hold_in_every_row() {
    let sheet = "Team,Mood\nSales,1\n,2\n,3\nLegal,4\n,5\n,1\nmerge B3:B5\nmerge B6:B7";
    let imported = read_input(Input::new("poll.xlsx", &workbook(&[sheet])));
    assert_eq!(describe(&imported.dataset)[0], "Team single: Legal=2, Sales=3");
}

#[test]
fn a_duration_in_a_workbook_is_in_seconds() {
    let file = workbook(&["Wait\n~0.00381944444444444\n~1.5"]);
    let imported = read_input(Input::new("poll.xlsx", &file));
    assert_questions(&imported.dataset, &["Wait number: 330, 129600"]);
    assert!(imported.report.notes[0].contains("read as seconds"));
}

/// A big-endian SPSS file with one labelled number, whose cases are 1, 2, 2 and a gap.
fn big_endian_sav(labels: [&[u8]; 2], encoding: Option<&str>, is_compressed: bool) -> Vec<u8> {
    let integers = |values: &[i32]| values.iter().flat_map(|n| n.to_be_bytes()).collect::<Vec<_>>();
    let mut file = format!("{:64}", "$FL2").into_bytes();
    file.extend(integers(&[2, 1, is_compressed.into(), 0, 4]));
    file.extend(100_f64.to_be_bytes());
    file.extend([b' '; 84]);
    file.extend(integers(&[2, 0, 0, 0, 0x05_08_02, 0x05_08_02]));
    file.extend(b"CITY    ");
    file.extend(integers(&[3, 2]));
    for (value, label) in [1_f64, 2.0].into_iter().zip(labels) {
        file.extend(value.to_be_bytes());
        let mut counted = [&[label.len() as u8], label].concat();
        counted.resize(counted.len().next_multiple_of(8), b' ');
        file.extend(counted);
    }
    file.extend(integers(&[4, 1, 1]));
    if let Some(name) = encoding {
        file.extend(integers(&[7, 20, 1, name.len() as i32]));
        file.extend(name.as_bytes());
    }
    file.extend(integers(&[999, 0]));
    if is_compressed {
        file.extend([101, 102, 253, 255, 252, 0, 0, 0]);
        file.extend(2_f64.to_be_bytes());
    } else {
        file.extend([1.0, 2.0, 2.0, f64::MIN].into_iter().flat_map(f64::to_be_bytes));
    }
    file
}

#[test]
fn spss_in_another_byte_order_and_in_japanese() {
    let labels = ["東京に住んでいます", "大阪に住んでいます"];
    let encoded = labels.map(|label| encoding_rs::SHIFT_JIS.encode(label).0);
    for (encoding, is_compressed) in
        [(Some("CP932"), true), (Some("Shift_JIS"), false), (None, true)]
    {
        let file = big_endian_sav([&encoded[0], &encoded[1]], encoding, is_compressed);
        assert_questions(
            &read_input(Input::new("poll.sav", &file)).dataset,
            &["CITY single: 東京に住んでいます=1, 大阪に住んでいます=2"],
        );
    }
}

#[test]
fn spss_long_texts_and_many_batches() {
    let essay: String = (0..150).map(|word| format!("é{word} ")).collect::<String>() + "end";
    let rows = 3_000;
    let essays = (0..rows).map(|row| if row == 2_999 { essay.as_str() } else { "" });
    let amounts = (0..rows).map(|row| f64::from(row) / 2.0);
    let batch = RecordBatch::try_from_iter([
        ("comments", Arc::new(StringArray::from_iter_values(essays)) as ArrayRef),
        ("amount_in_euros", Arc::new(Float64Array::from_iter_values(amounts.clone())) as ArrayRef),
    ])
    .unwrap();
    let mut dictionary = SpssMetadata::from_arrow_schema(&batch.schema());
    dictionary.variable_formats.insert("comments".into(), "A1000".into());
    dictionary.variable_storage_widths.insert("comments".into(), 1_000);
    let amounts: Vec<String> = amounts.map(|amount| amount.to_string()).collect();
    for compression in [Compression::None, Compression::Bytecode, Compression::Zlib] {
        let mut file = Cursor::new(Vec::new());
        ambers::write_sav_to_writer(&mut file, &batch, &dictionary, compression, None).unwrap();
        assert_questions(
            &import::read(Input::new("poll.sav", file.get_ref())).unwrap().dataset,
            &[
                &format!("comments text: {essay}"),
                &format!("amount_in_euros number: {}", amounts.join(", ")),
            ],
        );
    }
}

/// Written by pandas: see the script beside the files.
const STATA_FILES: [&[u8]; 4] = [
    include_bytes!("../stata/114-big-endian.dta"),
    include_bytes!("../stata/117.dta"),
    include_bytes!("../stata/118.dta"),
    include_bytes!("../stata/119-big-endian.dta"),
];

#[test]
fn stata_labels_missing_values_dates_and_long_texts() {
    for file in STATA_FILES {
        let imported = read_input(Input::new("poll.dta", file));
        assert_questions(
            &imported.dataset,
            &[
                "drink single: Café=2, Thé à la crème=1, ?Refusé=1",
                "spend number: 0.1, -2.5, 1200",
                "born date: 1959-12-31, 2001-02-03, 1984-07-01",
                "comments text: The soup was far too cold to eat, Très bien",
            ],
        );
        assert_eq!(imported.report.questions[0].text, "Boisson préférée");
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let stata = [STATA_FILES[0], STATA_FILES[2]].map(<[u8]>::to_vec);
    for file in [sav(Compression::Bytecode), sav(Compression::Zlib)].into_iter().chain(stata) {
        let mut refused = 0;
        for _ in 0..300 {
            let mut damaged = file.clone();
            damaged[random.usize(4..file.len())] = random.choice([0, 1, 0x7F, 0xFF]).unwrap();
            refused += usize::from(import::read(Input::new("poll", &damaged)).is_err());
        }
        assert!((1..300).contains(&refused));
    }
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let sas = [&[0; 12][..], b"\xc2\xea\x81\x60\xb3\x14\x11\xcf"].concat();
    let zip = archive(vec![("poll.csv".into(), "Lunch\nSoup\n".into())]);
    for (bytes, format) in [
        (&sas[..], "a SAS file"),
        (&zip, "a ZIP archive"),
        (b"PAR1\x15\x04", "a Parquet file"),
        (b"\x1f\x8b\x08\0", "an archive or an R data file"),
        (b"[\n {\"id\": 1}]", "JSON"),
        (b"<?xml version=\"1.0\"?>", "XML or HTML"),
    ] {
        let refusal = import::read(Input::new("poll", bytes)).unwrap_err().to_string();
        assert!(
            refusal.starts_with(&format!("it is {format}, which Peil does not read; ")),
            "{refusal}"
        );
    }
    assert_eq!(kinds(&read("PAR1,[a]\n3 * Soup,Tea\n3 * Rice,Milk")), ["single", "single"]);
}
