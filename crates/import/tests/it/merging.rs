//! A newer export joins a stored survey.

use domain::{Dataset, Field};
use import::{Input, MergeError, Merged, merge};

use crate::support::*;

fn merged(stored: &Dataset, newer: &str) -> Merged {
    let merged = merge(stored, read(newer).dataset).unwrap();
    let again = merge(&merged.dataset, read(newer).dataset).unwrap();
    assert_eq!((again.added, again.updated), (0, 0), "the same file was imported twice");
    assert_eq!(again.dataset, merged.dataset);
    merged
}

#[test]
fn responses_are_added_and_updated_by_id_and_columns_matched_by_name() {
    let stored =
        read("_id,_completed,Lunch,Age\n1,true,Soup,30\n2,false,Soup,\n3,true,Soup,50").dataset;
    let Merged { dataset, added, updated, .. } = merged(
        &stored,
        "
        _id,_completed,Age,Drink,Lunch
        4,true,60,Tea,Dal
        5,false,,Tea,Dal
        2,true,40,,Soup
        3,true,50,,Soup",
    );
    assert_eq!((added, updated), (2, 1));
    assert_questions(
        &dataset,
        &["Lunch single: Soup=3, Dal=2", "Age number: 30, 40, 50, 60", "Drink single: Tea=2"],
    );
    assert_eq!(exits(&dataset).unwrap()[..4], ["", "", "", ""]);
}

#[test]
fn an_older_export_does_not_undo_a_finished_response() {
    let stored = read("_id,_completed,Lunch,Age\n1,true,Soup,30\n2,true,Soup,40").dataset;
    let result = merged(&stored, "_id,_completed,Lunch,Age\n1,true,Soup,30\n2,false,Soup,");
    assert_eq!(result.dataset, stored);
}

#[test]
fn without_ids_responses_are_matched_by_time_and_answers() {
    let stored =
        read("Timestamp,Lunch,Age\n2 * 2026-01-05 10:00:07,Soup,30\n2026-01-05 11:00:09,Soup,400")
            .dataset;
    let newer = "Timestamp,Lunch,Age\n3 * 2026-01-05 10:00:07,Soup,30\n2026-01-05 11:00:09,Soup,40\n2026-01-06 09:00:01,Soup,30";
    let Merged { dataset, added, updated, .. } = merged(&stored, newer);
    assert_eq!((added, updated), (2, 1));
    assert_eq!(describe(&dataset)[1], "Age number: 30, 30, 40, 30, 30");
}

#[test]
fn without_ids_or_times_only_a_clear_overlap_is_accepted() {
    let stored = read("Lunch\n2 * Soup\n2 * Rice").dataset;
    assert_questions(
        &merged(&stored, "Lunch\n3 * Rice\n2 * Soup").dataset,
        &["Lunch single: Rice=3, Soup=2"],
    );
    assert_eq!(
        merge(&stored, read("Lunch\n2 * Soup\n2 * Dal").dataset).unwrap_err(),
        MergeError::Unmatchable
    );
}

#[test]
fn a_scale_that_grows_keeps_its_stored_scores() {
    let stored = read("_id,Food\n1,Poor\n2,Good\n3,Great").dataset;
    let dataset = merged(&stored, "_id,Food\n1,Poor\n2,Good\n3,Great\n4,Fair\n5,Terrible").dataset;
    let choices = &dataset.outline().questionnaire.questions()[0].choices();
    let scores: Vec<_> =
        choices.iter().map(|choice| (choice.label.as_str(), choice.score.unwrap())).collect();
    assert_eq!(
        scores,
        [("Terrible", 0.0), ("Poor", 1.0), ("Fair", 1.5), ("Good", 2.0), ("Great", 3.0)]
    );
    assert_questions(&dataset, &["Food scale: Terrible=1, Poor=1, Fair=1, Good=1, Great=1"]);
}

#[test]
fn the_stored_kind_holds_when_inference_differs() {
    let stored = read("_id,Town,Lunch,Score\n1,Leeds,Soup,2\n2,York,Soup,5").dataset;
    let dataset = merged(&stored, "_id,Town,Lunch,Score\n3,Leeds,Soup,12\n4,Leeds,I bring my own,3\n5,Leeds,Whatever is left,3").dataset;
    assert_eq!(
        describe(&dataset)[..3],
        [
            "Town text: Leeds, York, Leeds, Leeds, Leeds",
            "Lunch single: Soup=3, Other=2",
            "Lunch_other text if Lunch is Other: I bring my own, Whatever is left",
        ]
    );
    assert!(describe(&dataset)[3].starts_with("Score scale: 1=0, 2=1, 3=2, 4=0, 5=1,"));
    assert!(describe(&dataset)[3].ends_with("12=1"));
}

#[test]
fn a_write_in_becomes_an_option_without_doubling_its_author() {
    let first = "Timestamp,Travel\n2 * 2026-01-05 10:00:07,\"Bus, Walk\"\n2026-01-05 10:01:07,Walk\n2026-01-05 11:00:09,\"Bus, Canoe\"";
    let stored = read(first).dataset;
    assert_eq!(describe(&stored)[0], "Travel multi: Bus=3, Walk=3, Other=1");
    let Merged { dataset, added, .. } =
        merged(&stored, &format!("{first}\n2026-01-06 09:00:01,Canoe"));
    assert_eq!(added, 1);
    assert_questions(
        &dataset,
        &[
            "Travel multi: Bus=3, Walk=3, Other=0, Canoe=2",
            "Travel_other text if Travel is Other: ",
        ],
    );
}

#[test]
fn the_owners_definition_survives() {
    let definition = r#"{ "title": "Canteen", "min_group": 10, "questions": [
        { "code": "meal", "headers": ["Lunch"], "kind": "single", "background": false,
          "options": [{ "value": "Soup", "label": "Broth" }] } ] }"#;
    let stored =
        read_with("_id,Lunch,Health,weight\n1,Soup,Fine,0.5\n2,Soup,Fine,1.5", definition).dataset;
    let dataset =
        merged(&stored, "_id,Lunch,Health,weight\n3,Soup,Fine,0.5\n4,Soup,Fine,1.5").dataset;
    assert_eq!(dataset.outline().questionnaire, stored.outline().questionnaire);
    assert_questions(&dataset, &["meal single: Broth=4"]);
    assert_eq!(dataset.get(Field::Weight), None);
}

#[test]
fn another_survey_or_one_without_weights_is_refused() {
    let stored = read("_id,Lunch,weight\n1,Soup,0.5\n2,Soup,1.5").dataset;
    let refusal = |newer| merge(&stored, read(newer).dataset).unwrap_err();
    assert_eq!(refusal("_id,Pets\n3,Cat\n4,Cat"), MergeError::OtherSurvey);
    assert_eq!(refusal("_id,Lunch\n3,Soup\n4,Soup"), MergeError::Unweighted);
}

#[test]
fn unnamed_columns_are_matched_by_their_labels() {
    let stored = read("_id,Tools,Column2\n1,Git,SQL\n2,Git,").dataset;
    let dataset = merged(&stored, "_id,Tools,Column2,Column3\n3,Git,Make,\n4,,Make,SQL").dataset;
    assert_questions(&dataset, &["Tools multi: Git=3, SQL=2, Make=2"]);
}

#[test]
fn dates_that_wait_do_not_blank_stored_ones() {
    let stored = read("_id,Visit\n1,13/04/2026\n2,03/04/2026").dataset;
    let dataset = merged(&stored, "_id,Visit\n2,03/04/2026").dataset;
    assert_eq!(dataset, stored);
}

const FORM: [&str; 4] = [
    "Timestamp,Age,Rent,Trips,Miles",
    "2026-01-05 10:00:07,30,500,11,12",
    "2026-01-05 11:00:09,40,600,21,22",
    "2026-01-05 12:00:11,50,700,31,32",
];

#[test]
fn a_form_response_that_was_edited_is_updated() {
    let [header, first, _, third] = FORM;
    let stored = read(&FORM.join("\n")).dataset;
    let (edited, new) = ("2026-01-07 09:00:01,41,600,21,22", "2026-01-06 09:00:01,60,800,41,42");
    for rows in [[header, first, edited, third, new], [header, first, third, new, edited]] {
        let Merged { dataset, added, updated, .. } = merged(&stored, &rows.join("\n"));
        assert_eq!((added, updated), (1, 1));
        assert_eq!(describe(&dataset)[0], "Age number: 30, 41, 50, 60");
        assert_eq!(
            merged(&dataset, &FORM.join("\n")).dataset,
            dataset,
            "the older export undid it"
        );
    }
}

#[test]
fn a_response_that_is_gone_is_not_taken_for_another_persons() {
    let [header, first, second, third] = FORM;
    let stored = read(&FORM.join("\n")).dataset;
    for rows in [
        [header, first, third, "2026-01-07 09:00:01,41,650,21,22"],
        [header, second, third, "2026-01-07 09:00:01,31,500,11,12"],
    ] {
        let Merged { added, updated, .. } = merged(&stored, &rows.join("\n"));
        assert_eq!((added, updated), (1, 0));
    }
}

#[test]
fn a_response_that_keeps_its_row_is_updated_if_half_of_it_stays() {
    let [header, first, _, third] = FORM;
    let stored = read(&FORM.join("\n")).dataset;
    let newer = [header, first, "2026-01-07 09:00:01,99,999,21,22", third].join("\n");
    let Merged { dataset, added, updated, note, .. } = merged(&stored, &newer);
    assert_eq!((added, updated, note), (0, 1, None));
    assert_eq!(describe(&dataset)[0], "Age number: 30, 99, 50");
}

#[test]
fn an_edit_below_cleared_rows_updates_its_own_response() {
    let row = |n: usize| format!("2026-01-05 10:{n}:07,{n},{n}0,{n}1,{n}2\n");
    let rows = |from: usize| (from..30).map(row).collect::<String>();
    let stored = read(&format!("{}\n{}", FORM[0], rows(10))).dataset;
    let newer = format!("{}\n2026-01-09 09:00:01,99,160,161,162\n{}", FORM[0], rows(17));
    let Merged { dataset, added, updated, .. } = merged(&stored, &newer);
    assert_eq!((added, updated), (0, 1));
    assert!(describe(&dataset)[0].starts_with("Age number: 10, 11, 12, 13, 14, 15, 99, 17,"));
}

#[test]
fn a_response_that_moved_is_known_by_its_comment() {
    let comment = "The lift on the second floor has been broken since May";
    let form = |rows: [&str; 3]| format!("Timestamp,Age,Rent,Remarks\n{}", rows.join("\n"));
    let (first, third) = ("2026-01-05 10:00:07,30,500,Fine", "2026-01-05 12:00:11,50,700,Too loud");
    let stored = read(&form([first, &format!("2026-01-05 11:00:09,40,600,{comment}"), third]));
    let newer = form([first, third, &format!("2026-01-07 09:00:01,41,650,{comment}")]);
    let Merged { added, updated, .. } = merged(&stored.dataset, &newer);
    assert_eq!((added, updated), (0, 1));
}

#[test]
fn what_may_be_an_edit_or_a_deletion_is_kept_and_named() {
    let [header, first, second, third] = FORM;
    let new = "2026-01-07 09:00:01,99,999,98,97";
    let (earlier, half_alike) =
        ("2026-01-06 09:00:01,60,800,41,42", "2026-01-07 09:00:01,50,700,98,97");
    let stored = read(&FORM.join("\n")).dataset;
    for newer in [
        &[header, first, second, new][..],
        &[header, first, second, half_alike],
        &[header, first, second, new, earlier],
        &[header, first, new, third],
        &[header, new, second, third],
        &[header, new, third, first],
    ] {
        let Merged { dataset, added, updated, note, .. } = merged(&stored, &newer.join("\n"));
        assert_eq!((added, updated, note.is_some()), (newer.len() - 3, 0, true), "{newer:?}");
        assert!(describe(&dataset)[0].starts_with("Age number: 30, 40, 50, "));
    }
}

/// An export of `people` responses to eight skewed ratings, with the ids from 1 on. `answer` may
/// change each rating, given its row and its question.
fn wave(people: usize, seed: u64, mut answer: impl FnMut(usize, usize, u8) -> u8) -> Dataset {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut csv = "_id,a,b,c,d,e,f,g,h\n".to_owned();
    for row in 0..people {
        let ratings = (0..8).map(|question| {
            answer(row, question, [1, 2, 3, 4, 4, 4, 4, 5, 5, 5][random.usize(..10)]).to_string()
        });
        csv += &format!("{},{}\n", row + 1, ratings.collect::<Vec<_>>().join(","));
    }
    read(&csv).dataset
}

#[test]
fn another_wave_under_the_same_ids_is_refused_and_corrections_are_not() {
    let unchanged = |_, _, rating| rating;
    for (people, seed) in
        [12, 100, 3_000].into_iter().flat_map(|n| (0..3).map(move |seed| (n, seed)))
    {
        let stored = wave(people, seed, unchanged);
        let mut random = fastrand::Rng::with_seed(seed + 100);
        let strangers = wave(people + 5, seed + 50, unchanged);
        // A panel keeps its background, and repeats some of its opinions.
        let panel = wave(people, seed, |_, question, rating| {
            if question < 3 || random.usize(..4) == 0 { rating } else { random.u8(1..=5) }
        });
        for other in [strangers, panel] {
            let refusal = merge(&stored, other.clone()).unwrap_err();
            assert_eq!(refusal, MergeError::AnotherWave { matched: people });
            assert!(Merged::overwriting(&stored, other).unwrap().updated > 0);
        }
        let recoded =
            wave(people, seed, |_, question, own| if question == 2 { 6 - own } else { own });
        let edited = wave(people, seed, |row, _, own| if row % 10 == 0 { 6 - own } else { own });
        for corrected in [recoded, edited] {
            assert!(merge(&stored, corrected).unwrap().updated > 0, "{people} people, seed {seed}");
        }
    }
}

#[test]
fn a_wave_is_also_known_by_its_dates_and_finishing_is_no_wave() {
    let rows = |day: &str, rest: &str| {
        let rows: String =
            (1..=6).map(|id| format!("{id},2026-{day} 10:00:0{id},{rest}{id}\n")).collect();
        read(&format!("_id,_submitted_at,_completed,Lunch,Age\n{rows}")).dataset
    };
    let stored = rows("01-05", "true,Soup,3");
    assert!(merge(&stored, rows("01-05", "true,Rice,3")).is_ok());
    assert!(merge(&stored, rows("07-05", "true,Rice,3")).is_err());
    assert!(merge(&rows("01-05", "false,Soup,4"), rows("07-05", "true,Rice,3")).is_ok());
}

#[test]
fn a_stored_date_takes_a_spreadsheets_day_numbers() {
    let stored = read("_id,Visit\n1,2018-07-09\n2,2018-07-10").dataset;
    // Excel shows 43290 as 9 July 2018.
    let result = merged(&stored, "_id,Visit\n1,43290.53\n2,43291.1");
    assert_eq!(result.dataset, stored);
}

#[test]
fn a_few_new_rows_join_the_columns_that_the_survey_reads_together() {
    let rows = (0..32).map(|id| format!("{id},{}\n", ["1,0,0,1,2,3", "0,0,0,2,3,1"][id % 2]));
    let header = "_id,use_bus,use_car,use_tram,Taste,Price,Size";
    let stored = read(&format!("{header}\n{}", String::from_iter(rows))).dataset;
    let newer = format!("{header}\n90,,1,0,3,1,2\n91,0,0,0,1,2,3");
    let definition = stored.outline().questionnaire.definition();
    let input = Input { stored: Some(definition), ..Input::new("poll.csv", newer.as_bytes()) };
    let lines = describe(&merge(&stored, read_input(input).dataset).unwrap().dataset);
    assert_eq!(lines[0], "use multi: use_bus=16, use_car=1, use_tram=0, None of these=17");
    assert!(lines[1].ends_with("ranking: Taste=17, Price=1, Size=16"), "{lines:?}");
}

#[test]
fn a_question_that_falls_apart_in_a_newer_export_is_refused() {
    let rows = "_id,Lunch,Lunch\n1,Soup,\n2,Soup,\n3,,Rice\n4,,Rice";
    let stored = read(rows);
    let later = read_later(&stored, format!("{rows}\n5,Soup,Rice").as_bytes()).unwrap();
    let refusal = import::merge(&stored.dataset, later.dataset).unwrap_err().to_string();
    assert!(refusal.contains("do not fit the stored question"), "{refusal}");
}
