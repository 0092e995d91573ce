//! Small files that would need more memory than is allowed.

use import::{Allowance, ImportError, Input, List};

const REFUSAL: Option<ImportError> = Some(ImportError::Memory { limit_mib: 4 });

fn memory() -> Allowance {
    Allowance::of(4 << 20)
}

fn refusal(file: &[u8], definition: Option<&[u8]>) -> Option<ImportError> {
    assert!(file.len() < 200_000);
    import::read(Input { memory: memory(), definition, ..Input::new("file", file) }).err()
}

#[test]
fn short_rows_count_as_wide_as_their_header() {
    let header = (0..500).map(|column| format!("q{column}")).collect::<Vec<_>>().join(",");
    let file =
        |rows| format!("{header}\n{}{}", ("3,".repeat(499) + "3\n").repeat(30), "1\n".repeat(rows));
    assert_eq!(refusal(file(100).as_bytes(), None), None);
    assert_eq!(refusal(file(10_000).as_bytes(), None), REFUSAL);
}

#[test]
fn a_ranking_counts_with_all_its_options() {
    let options: Vec<_> = (0..400).map(|option| format!("o{option}")).collect();
    let question = serde_json::json!({ "code": "order", "kind": "ranking", "options": options });
    let definition = serde_json::json!({ "questions": [question] }).to_string();
    let read = |rows| {
        let file = format!("order\n{}", "o1\n".repeat(rows));
        refusal(file.as_bytes(), Some(definition.as_bytes()))
    };
    assert_eq!([read(100), read(20_000)], [None, REFUSAL]);
}

#[test]
fn a_list_counts_each_row() {
    let read =
        |rows| List::read_within(format!("name\n{}", "a\n".repeat(rows)).as_bytes(), memory());
    assert_eq!([read(100).err(), read(80_000).err()], [None, REFUSAL]);
}
