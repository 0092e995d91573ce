//! Codes for no answer, weights and odd columns: what is settled, and what is left as a doubt.

use domain::{DesignPart, Doubt, Field, Question};
use import::{Imported, Input};

use crate::support::*;

fn first(imported: &Imported) -> &Question {
    &imported.dataset.outline().questionnaire.questions()[0]
}

#[test]
fn codes_for_no_answer_are_told_from_large_answers() {
    let possible = |value: &str| vec![Doubt::PossibleMissingCodes { values: vec![value.into()] }];
    let assumed = |label: &str| vec![Doubt::AssumedMissing { labels: vec![label.into()] }];
    for (header, cells, missing, doubts) in [
        ("Hours of sleep", "9 * 6|9 * 12|98|2 * 99", &["98", "99"][..], vec![]),
        ("Minutes of travel", "9 * 20|9 * 99|9 * 140|999", &["999"], vec![]),
        ("Years employed", "9 * 2|9 * 30|3 * -1|-9", &["-1", "-9"], vec![]),
        ("Age", "9 * 20|9 * 95|2 * 97|99", &[], vec![]),
        ("Percent done", "9 * 5|9 * 30|3 * 99", &[], vec![]),
        ("Change", "9 * -3|9 * -1|9 * 0|9 * 3", &[], vec![]),
        ("Age", "2 * 20|2 * 50|2 * 80|6 * 99", &["99"], assumed("99")),
        ("Rate the food", "9 * 1|9 * 2|9 * 3|9 * 4|9 * 5|4 * 9", &["9"], assumed("9")),
        ("Age", "12 * 20|12 * 35|12 * 50|715550123", &[], vec![Doubt::PossibleTypingError]),
        ("Age", "12 * 20|12 * 35|12 * 50|-50", &[], vec![Doubt::PossibleTypingError]),
        ("Age", "12 * 20|12 * 35|12 * 50|99999999999", &["99999999999"], vec![]),
        ("Rate the schools", "40 * 0|2 * 1|9 * 2|30 * 3|20 * 4|9 * 5", &[], possible("0")),
        ("Price paid", "9 * 120|9 * 400|999", &[], possible("999")),
    ] {
        let imported = read(&format!("{header}\n{}", cells.replace('|', "\n")));
        let choices = first(&imported).choices().iter().filter(|choice| choice.missing);
        let found: Vec<&str> = choices.map(|choice| choice.label.as_str()).collect();
        assert_eq!((&found[..], &first(&imported).doubts), (missing, &doubts), "{header}: {cells}");
    }
}

#[test]
fn a_code_that_the_whole_file_uses_is_no_answer_anywhere() {
    let imported = read(
        "
        Rooms,Job,Rent,Comment
        6 * 2,Cook,700,999
        6 * 12,Nurse,1500,999
        2 * 999,999,999,999
        3,Cook,800,The stairs are far too steep
        3,Cook,800,Nobody empties the bins here",
    );
    let lines = describe(&imported.dataset);
    assert_eq!(lines[1], "Job single: Cook=8, Nurse=6, ?999=2");
    assert_eq!(imported.dataset.outline().questionnaire.questions()[2].choices()[0].label, "999");
    assert!(lines[3].starts_with("Comment text: The stairs"), "{lines:?}");
}

#[test]
fn a_choice_keeps_dont_know_and_drops_not_applicable() {
    let imported = read(
        "Repaid\n5 * Yes\n4 * No\n3 * Don't know\n2 * Not applicable\n2 * Refused\n6 * Not asked\n2 * Refused the loan",
    );
    assert_questions(
        &imported.dataset,
        &[
            "Repaid single: Yes=5, Refused the loan=2, No=4, Don't know=3, ?Not applicable=2, ?Not asked=6, ?Refused=2",
        ],
    );
    assert_eq!(first(&imported).not_asked, [5]);
    assert_questions(&read("Zone\n2 * EU\n3 * NA").dataset, &["Zone single: EU=2, NA=3"]);
}

#[test]
fn a_weight_is_applied_or_named() {
    for (header, cells, is_applied, is_doubted) in [
        ("final_weight", "0.5|1.7|0", true, false),
        ("SampleWeight_Final_", "120.5|3400.25|890", true, false),
        ("wt", "0.4|1.6|", false, true),
        ("hh_weight", "2.5|40.5|7", false, true),
        ("Final weight", "61.5|88.2|70", false, false),
    ] {
        let imported = read(&format!("Lunch,{header}\nSoup,{}", cells.replace('|', "\nSoup,")));
        let definition = imported.dataset.outline().questionnaire.definition();
        let doubt = is_doubted.then(|| Doubt::UnusedWeight { column: header.into() });
        assert_eq!(definition.weight.is_some(), is_applied, "{header}");
        assert_eq!(definition.doubts, Vec::from_iter(doubt), "{header}");
    }
}

#[test]
fn strata_and_clusters_are_used_when_their_names_are_certain_and_doubted_otherwise() {
    let (strata, clusters) = (DesignPart::Strata, DesignPart::Clusters);
    // The first column has 4 values and the second has `groups`.
    for (headers, groups, used, doubted) in [
        ("Stratum,PSU", 2, [Some("Stratum"), Some("PSU")], None),
        ("Region,psu", 12, [None, Some("psu")], None),
        ("Region,psu", 2, [None, None], Some((clusters, "psu"))),
        ("Region,Cluster number", 12, [None, None], Some((clusters, "Cluster number"))),
        ("strata_2019,Team", 12, [None, None], Some((strata, "strata_2019"))),
        ("Region,Which cluster do you use?", 12, [None, None], None),
    ] {
        let rows = (0..48).map(|row| format!("\nSoup,{},{}", row % 4 + 1, row / 4 % groups + 1));
        let imported = read(&format!("Lunch,{headers}{}", rows.collect::<String>()));
        let outline = imported.dataset.outline();
        let definition = outline.questionnaire.definition();
        assert_eq!(DesignPart::ALL.map(|part| definition.design_column(part)), used, "{headers}");
        assert_eq!(outline.has(Field::Design(clusters)), used[1].is_some());
        assert_eq!(definition.questions.len(), 3 - used.iter().flatten().count(), "{headers}");
        let doubt =
            doubted.map(|(part, column)| Doubt::UnusedDesign { part, column: column.into() });
        assert_eq!(definition.doubts, Vec::from_iter(doubt), "{headers}");
    }
}

#[test]
fn one_odd_column_does_not_break_up_a_multi_select() {
    let imported = read(
        "
        q_1,q_2,q_3,q_4
        3 * Bus,,Train,
        2 * ,,Train,Tram
        Bus,On my roller skates,,
        Bus,My sister drives me there,,",
    );
    assert_eq!(describe(&imported.dataset)[0], "q multi: Bus=5, Train=5, Tram=2, Other=2");
}

#[test]
fn ticks_are_found_in_columns_and_cells_of_a_plain_file() {
    for (text, expected) in [
        ("Crops\n4 * maize beans\n3 * maize\n2 * beans", "Crops multi: maize=7, beans=6"),
        ("Q5A,Q5B\n3 * Bus,\n2 * Bus,Tram\n,Tram", "Q5 multi: Bus=5, Tram=3"),
        (
            "Trips\n5 * Bus/ Tram\n5 * Bus/ Car\n5 * Car/ Tram\n5 * Tram\n5 * Bus",
            "Trips multi: Bus=15, Car=10, Tram=15",
        ),
        (
            "Status\n5 * Single\n5 * Married/ partner\n5 * Divorced/ separated",
            "Status single: Divorced/ separated=5, Married/ partner=5, Single=5",
        ),
    ] {
        assert_questions(&read(text).dataset, &[expected]);
    }
}

#[test]
fn an_open_box_stays_text_although_many_typed_the_same() {
    let rare: String = ('a'..='n').map(|letter| format!("Trade {letter}\n")).collect();
    let imported = read(&format!("Industry\n20 * Finance\n9 * finance\n12 * IT\n4 * It\n{rare}"));
    assert_eq!(kinds(&imported), ["text"]);
}

#[test]
fn the_report_gives_reasons_doubts_and_reversals() {
    let report =
        read("Fair,Price paid\n9 * 1 - Strongly agree,120\n9 * 2,400\n5 - Strongly disagree,999")
            .report;
    assert_eq!(
        format!("{report:#}"),
        "Plain table. Responses: 19. Questions: 2.
  Fair        scale    (its labels are numbered points)
  Price paid  number   (the cells are numbers)
Turned round, so that more is higher: Fair
Doubt about Price paid: It counts \"999\" as a real value, which may be a code for no answer. To settle this, say which values stand for no answer.
"
    );
    assert!(!report.to_string().contains("the cells are"));
}

#[test]
fn a_time_at_the_start_of_1970_is_no_time() {
    let imported = read("_submitted_at,Lunch\n1970-01-01 00:00:00,Soup\n2026-02-01 10:00:00,Soup");
    assert_eq!(submitted(&imported.dataset), ["", "2026-02-01T10:00:00Z"]);
}

#[test]
fn a_generated_code_repeats_no_word() {
    let imported =
        read("My manager… [My manager genuinely cares],My manager… [My manager listens]\n1,5\n4,2");
    let codes: Vec<&str> = imported.report.questions.iter().map(|q| q.code.as_str()).collect();
    assert_eq!(codes, ["my_manager_genuinely_cares", "my_manager_listens"]);
}

#[test]
fn a_newer_export_fits_a_survey_that_was_read_in_another_way() {
    let definition = r#"{ "questions": [
        { "code": "old_a", "kind": "single", "headers": ["Q5A"], "options": ["Bus"] },
        { "code": "old_b", "kind": "single", "headers": ["Q5B"], "options": ["Tram"] },
        { "code": "renew", "kind": "single", "headers": ["Renew"], "options": ["Yes", "Ja"] },
        { "code": "hours", "kind": "number", "headers": ["Hours"] }] }"#;
    let rows =
        "_id,language,Q5A,Q5B,Renew,Hours\n1,en,Bus,,Yes,6\n2,de,,Tram,Ja,99\n3,de,Bus,,Ja,99";
    let stored = read_with(rows, definition).dataset;
    let text = format!("{rows}\n4,en,Bus,Tram,Yes,8");
    let own = stored.outline().questionnaire.definition();
    let newer = read_input(Input { stored: Some(own), ..Input::new("poll.csv", text.as_bytes()) });
    let merged = import::merge(&stored, newer.dataset).unwrap();
    assert_eq!((merged.added, merged.updated), (1, 0));
    assert_questions(
        &merged.dataset,
        &[
            "old_a single: Bus=3",
            "old_b single: Tram=2",
            "renew single: Yes=2, Ja=2",
            "hours number: 6, 99, 99, 8",
        ],
    );
}
