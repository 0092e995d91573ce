//! What the labels and the sets of an SPSS file say about its questions.

use std::{io::Cursor, sync::Arc};

use ambers::{Compression, MrSet, MrType, SpssMetadata, Value};
use arrow_array::{ArrayRef, Float64Array, RecordBatch};
use domain::{Dataset, Doubt};
use import::Input;

use crate::support::*;

/// A file whose variables all have the same `labels`. Several are declared as one set of mentions.
fn sav(names: &[&str], rows: &[&[i32]], labels: &[(i32, &str)]) -> Vec<u8> {
    sav_with(names, rows, labels, |dictionary| {
        let set = MrSet {
            name: "set".into(),
            label: "Set".into(),
            mr_type: MrType::MultipleCategory,
            counted_value: None,
            variables: names.iter().map(|&name| name.into()).collect(),
        };
        dictionary.mr_sets.extend((names.len() > 1).then(|| ("set".into(), set)));
    })
}

/// A row that ends early is empty from there on.
fn sav_with(
    names: &[&str],
    rows: &[&[i32]],
    labels: &[(i32, &str)],
    complete: impl FnOnce(&mut SpssMetadata),
) -> Vec<u8> {
    let column = |at: usize| {
        Float64Array::from_iter(rows.iter().map(|row| row.get(at).map(|&code| f64::from(code))))
    };
    let columns = names.iter().zip(0..).map(|(name, at)| (name, Arc::new(column(at)) as ArrayRef));
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut dictionary = SpssMetadata::from_arrow_schema(&batch.schema());
    for &name in names {
        let labels = labels.iter().map(|&(code, text)| (Value::Numeric(code.into()), text.into()));
        dictionary.variable_value_labels.insert(name.into(), labels.collect());
    }
    complete(&mut dictionary);
    let mut file = Cursor::new(Vec::new());
    ambers::write_sav_to_writer(&mut file, &batch, &dictionary, Compression::None, None).unwrap();
    file.into_inner()
}

fn described(file: &[u8]) -> Vec<String> {
    describe(&read_input(Input::new("poll.sav", file)).dataset)
}

fn read_variable(name: &str, values: &[i32], labels: &[(i32, &str)]) -> Dataset {
    let file = sav(&[name], &Vec::from_iter(values.chunks(1)), labels);
    read_input(Input::new("poll.sav", &file)).dataset
}

fn one_variable(values: &[i32], labels: &[(i32, &str)]) -> String {
    describe(&read_variable("view", values, labels)).remove(0)
}

#[test]
fn a_grid_that_is_declared_as_a_set_keeps_its_rows() {
    let labels = [(1, "Disagree"), (2, "Neutral"), (3, "Agree")];
    assert_eq!(
        described(&sav(&["tea", "cake"], &[&[1, 1], &[3, 3], &[3, 2]], &labels)),
        ["tea scale: Disagree=1, Neutral=0, Agree=2", "cake scale: Disagree=1, Neutral=1, Agree=1"]
    );
}

#[test]
fn mentions_are_one_multi_select_although_a_filler_repeats() {
    let labels = [(1, "Tea"), (2, "Cake"), (3, "Nothing else")];
    let file = sav(&["first", "second", "third"], &[&[1, 2, 3], &[1, 3, 3], &[2, 3, 3]], &labels);
    assert_eq!(described(&file), ["$set multi: Tea=2, Cake=2, Nothing else=3"]);
}

#[test]
fn ranks_that_are_declared_as_a_set_are_a_ranking() {
    let rows = [[&[1, 2, 3][..], &[2, 1, 3]]; 5].concat();
    let file = sav(&["tea", "cake", "soup"], &rows, &[(1, "1"), (2, "2"), (3, "3")]);
    assert_eq!(described(&file), ["$set ranking: tea=5, cake=5, soup=0"]);
}

#[test]
fn numbered_points_turn_round_with_their_ends() {
    let labels = [(1, "Very likely"), (2, "2"), (3, "3"), (4, "4"), (5, "Very unlikely")];
    assert_eq!(
        one_variable(&[1, 2, 2, 2, 4, 5, 5], &labels),
        "view scale: Very unlikely=2, 4=1, 3=0, 2=3, Very likely=1"
    );
}

#[test]
fn a_code_that_is_labelled_with_itself_is_no_point() {
    let labels = [(-999, "-999"), (1, "Disagree"), (2, "Neutral"), (3, "Agree")];
    assert_eq!(
        one_variable(&[-999, 1, 3, 3], &labels),
        "view scale: Disagree=1, Neutral=0, Agree=2, ?-999=1"
    );
}

#[test]
fn hours_that_are_labelled_with_themselves_are_numbers() {
    let texts = Vec::from_iter((0..=24).map(|hours| hours.to_string()));
    let labels = Vec::from_iter((0..).zip(texts.iter().map(String::as_str)));
    assert_eq!(one_variable(&[0, 8, 12], &labels), "view number: 0, 8, 12");
}

#[test]
fn does_not_apply_at_all_is_the_bottom_of_a_scale() {
    assert_eq!(
        one_variable(&[0, 1, 2, 3], &[(0, "Does not apply at all"), (3, "Applies completely")]),
        "view scale: Does not apply at all=1, 1=1, 2=1, Applies completely=1"
    );
}

#[test]
fn a_list_that_starts_with_nothing_is_no_scale() {
    let labels = [(1, "Nada"), (2, "Menús"), (3, "Películas"), (4, "Precio")];
    assert!(one_variable(&[1, 2, 3, 4], &labels).starts_with("view single"));
}

#[test]
fn a_short_name_may_be_padded_with_nuls() {
    let mut file = sav(&["Age"], &[&[34], &[51]], &[]);
    let at = file.windows(8).position(|name| name == b"AGE     ").unwrap();
    file[at + 3..at + 8].fill(0);
    assert_eq!(described(&file), ["Age number: 34, 51"]);
}

/// Two variables with these texts, which no set joins.
fn pair(texts: [&str; 2], rows: &[&[i32]], labels: &[(i32, &str)]) -> Vec<u8> {
    sav_with(&["had_1", "had_2"], rows, labels, |dictionary| {
        let texts = ["had_1", "had_2"].into_iter().zip(texts);
        dictionary.variable_labels.extend(texts.map(|(name, text)| (name.into(), text.into())));
    })
}

const DISHES: [(i32, &str); 3] = [(1, "Tea"), (2, "Cake"), (3, "Soup")];

#[test]
fn variables_with_one_label_that_fill_up_from_the_left_are_mentions() {
    let rows = [[&[1, 2][..], &[2, 3], &[3]]; 6].concat();
    let read = |texts, labels| described(&pair(texts, &rows, labels));
    assert_eq!(read(["What did you have?"; 2], &DISHES), ["had multi: Tea=6, Cake=12, Soup=12"]);
    assert_eq!(read(["Your favourite?", "Your next favourite?"], &DISHES).len(), 2);
    assert_eq!(read(["Age of child"; 2], &[]).len(), 2);
}

#[test]
fn stored_mentions_stay_together_in_a_small_later_export() {
    let export = |rows: &[&[i32]]| pair(["What did you have?"; 2], rows, &DISHES);
    let first = export(&[[&[1, 2][..], &[2, 3], &[3]]; 6].concat());
    let stored = read_input(Input::new("poll.sav", &first));
    let later = read_later(&stored, &export(&[&[1, 1], &[2, 2], &[2, 3]])).unwrap();
    assert_questions(&later.dataset, &["had multi: Tea=1, Cake=2, Soup=1"]);
}

#[test]
fn not_using_something_is_the_lowest_of_its_frequencies() {
    let labels = [(1, "Daily"), (2, "Weekly"), (3, "Monthly"), (4, "I do not use it")];
    assert_eq!(
        one_variable(&[1, 2, 3, 4], &labels),
        "view scale: I do not use it=1, Monthly=1, Weekly=1, Daily=1"
    );
}

#[test]
fn a_label_such_as_minus_999_takes_no_place_on_a_scale() {
    let labels = [(1, "-999"), (2, "Disagree"), (3, "Neutral"), (4, "Agree")];
    let dataset = read_variable("view", &[1, 2, 4], &labels);
    let question = &dataset.outline().questionnaire.definition().questions[0];
    assert_eq!((question.min, question.max), (Some(1.0), Some(3.0)));
}

#[test]
fn a_negative_code_in_unknown_words_is_left_out_with_a_doubt() {
    let labels = [(-5, "Several channels"), (-2, "Refused"), (1, "News 1"), (2, "Sport 2")];
    let dataset = read_variable("view", &[-5, -2, 1, 2], &labels);
    let doubt = Doubt::AssumedMissing { labels: vec!["Several channels".into()] };
    assert_eq!(dataset.outline().questionnaire.questions()[0].doubts, [doubt]);
}

#[test]
fn a_code_far_past_the_points_is_off_the_scale() {
    let labels = [(1, "Poor"), (2, "Fair"), (3, "Good"), (100, "New to me")];
    assert_eq!(
        one_variable(&[1, 2, 3, 100], &labels),
        "view scale: Poor=1, Fair=1, Good=1, ?New to me=1"
    );
}

#[test]
fn a_count_may_label_only_its_zero() {
    let described = one_variable(&[0, 1, 2, 3, 4, 6, 11], &[(0, "Under a month")]);
    assert_eq!(described, "view number: 0, 1, 2, 3, 4, 6, 11");
}

#[test]
fn labels_that_were_left_behind_by_a_recode_are_not_used() {
    let labels = [(2, "Neutral"), (3, "Disagree"), (4, "Agree"), (6, "Never"), (7, "Always")];
    let values = Vec::from_iter((1..=5).flat_map(|point| [point; 20]));
    assert_eq!(one_variable(&values, &labels), "view scale: 1=20, 2=20, 3=20, 4=20, 5=20");
}

#[test]
fn labels_stay_beside_codes_that_were_added_later() {
    let labels = [(1, "Tea"), (2, "Cake"), (3, "Soup"), (4, "Rice")];
    let values = Vec::from_iter([1, 2, 5, 6].into_iter().flat_map(|code| [code; 25]));
    assert_eq!(
        one_variable(&values, &labels),
        "view single: Tea=25, Cake=25, Soup=0, Rice=0, 5=25, 6=25"
    );
}

#[test]
fn an_unlabelled_value_beside_a_scale_is_a_doubt() {
    let labels = [(1, "Disagree"), (2, "Neutral"), (3, "Agree")];
    let dataset = read_variable("view", &[1, 1, 2, 2, 2, 3, 3, 3, 4], &labels);
    assert_eq!(
        dataset.outline().questionnaire.questions()[0].doubts,
        [Doubt::AssumedMissing { labels: vec!["4".into()] }]
    );
}

#[test]
fn a_negative_code_is_no_answer_unless_it_says_none() {
    let labels = [(-5, "None"), (-3, "Interviewer error"), (1, "Radio"), (2, "Papers")];
    assert_questions(
        &read_variable("news", &[-5, -3, 1, 2], &labels),
        &["news single: None=1, ?Interviewer error=1, Radio=1, Papers=1"],
    );
}

#[test]
fn columns_with_all_labels_and_only_their_own_code_are_ticks() {
    let rows: [&[i32]; 4] = [&[1, 2, 0], &[1, 0], &[0, 2, 0], &[0, 2, 3]];
    let labels = [(1, "School"), (2, "Work"), (3, "Home")];
    let file = sav_with(&["use_1", "use_2", "use_3"], &rows, &labels, |_| {});
    assert_eq!(described(&file), ["use multi: School=2, Work=3, Home=1"]);
}
