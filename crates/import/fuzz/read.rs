//! Checks that any bytes are read or refused without a panic, and that a file's own definition
//! reads it again in the same way. Bytes after a form feed are the definition or the `.qsf`.

#![no_main]

use import::{Input, List, merge, read};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut parts = data.splitn(2, |&byte| byte == 0x0C);
    let bytes = parts.next().unwrap_or_default();
    let input = Input { definition: parts.next(), ..Input::new("fuzz", bytes) };
    let _ = List::read(bytes);
    let first = match read(input) {
        Ok(imported) => imported.dataset,
        Err(import::ImportError::Definition(error)) if input.definition.is_none() => {
            panic!("an inferred definition is broken: {error}")
        }
        Err(_) => return,
    };
    let definition = serde_json::to_vec(&first.outline().questionnaire).unwrap();
    let again = read(Input { definition: Some(&definition), ..input }).unwrap().dataset;
    assert_eq!(merge(&first, again).unwrap().added, 0);
});
