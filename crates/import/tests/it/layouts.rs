//! What the layout of a file says on any platform: second header rows, constant sums, durations
//! and columns that nobody was asked.

use domain::{Column, Dataset, Field};

use crate::support::*;

#[test]
fn options_in_a_second_header_row_are_not_a_response() {
    for questions in ["Travel?,,", "Travel?,Travel?,Travel?", "Travel?,Unnamed: 2,Unnamed: 3"] {
        let imported = read(&format!(
            "ID,{questions}
             ,Bus,Train,Bike
             1,Bus,Train,Bike
             2,Bus,,
             3,,,Bike
             4,,,"
        ));
        assert_eq!(imported.report.responses, 4);
        assert_questions(&imported.dataset, &["travel multi: Bus=2, Train=1, Bike=2"]);
    }
}

#[test]
fn a_title_above_two_header_rows_is_left_out() {
    let imported = read(
        "Club poll\nExported,5 May\nID,Travel?,,\n,Bus,Train,Bike\n1,Bus,,\n2,Bus,,Bike\n3,,Train,",
    );
    assert_questions(&imported.dataset, &["travel multi: Bus=2, Train=1, Bike=1"]);
}

#[test]
fn questions_above_a_full_row_of_names_are_not_a_title() {
    let imported = read("How good?,,How often?,\nFood,Room,Bus,Train\n2 * 1,2,3,4\n2 * 5,4,3,2");
    let texts: Vec<&str> = imported.report.questions.iter().map(|own| own.text.as_str()).collect();
    assert_eq!(texts[1..3], ["How good? [Room]", "How often? [Bus]"]);
}

#[test]
fn a_first_response_that_ticks_everything_is_kept() {
    let imported = read("ID,Travel?,,\n1,Bus,Train,Bike\n2,Bus,,\n3,,,Bike\n4,,Train,");
    assert_eq!(imported.report.responses, 4);
}

#[test]
fn a_blank_in_a_constant_sum_is_zero_for_those_who_answered() {
    let imported = read(
        "Age,Spend [Pitch],Spend [Bar]
         3 * 30,100,
         3 * 41,75,25
         2 * 52,40,60
         63,,",
    );
    assert_eq!(describe(&imported.dataset)[2], "spend_bar number: 0, 0, 0, 25, 25, 25, 60, 60");
}

#[test]
fn ranks_add_up_to_one_total_but_are_no_constant_sum() {
    let imported = read(
        "Rank [Pen],Rank [Ink],Rank [Nib]
         4 * 1,2,
         4 * ,1,2
         4 * 2,,1",
    );
    assert_eq!(kinds(&imported), ["ranking"]);
}

fn durations(dataset: &Dataset) -> String {
    let Some(Column::Numbers(seconds)) = dataset.get(Field::Duration) else { return String::new() };
    format!("{:?}", seconds.values)
}

#[test]
fn the_duration_is_kept_and_is_no_question() {
    for (file, expected) in [
        ("ResponseId,Duration (in seconds),Lunch\nR_1,95,Soup\nR_2,,Soup", "[95.0, NaN]"),
        ("id,submitdate,Lunch,interviewtime\n1,,Soup,12.5\n2,,Soup,80", "[12.5, 80.0]"),
        ("_duration,Lunch\n1:02:03,Soup\n4:05,Soup", "[3723.0, 245.0]"),
        (
            "start,end,Lunch,_submission_time
             2 * 2026-03-13T09:38:00.000+03:00,2026-03-13T09:47:00.000+03:00,Soup,2026-03-20T10:00:00",
            "[540.0, 540.0]",
        ),
    ] {
        let imported = read(file);
        assert_eq!(durations(&imported.dataset), expected);
        assert_eq!(imported.report.questions.len(), 1);
    }
    assert_eq!(durations(&read("Duration,Lunch\n95,Soup\n40,Soup").dataset), "");
}

#[test]
fn a_newer_export_keeps_the_durations() {
    let first = read("_id,_duration,Lunch\n1,30,Soup\n2,40,Soup").dataset;
    let later = read("_id,_duration,Lunch\n2,45,Soup\n3,50,Soup").dataset;
    assert_eq!(durations(&import::merge(&first, later).unwrap().dataset), "[30.0, 45.0, 50.0]");
}

#[test]
fn nobody_gives_up_at_a_column_that_was_added_later() {
    let imported = read(
        "submitdate,lastpage,lunch,drink,pudding,wave
         6 * 2026-03-01 10:00:00,3,Soup,Tea,Pie,Spring
         2 * ,1,Rice,,,Spring
         ,2,Rice,Tea,,Autumn
         ,3,Rice,Tea,Pie,Autumn",
    );
    assert_eq!(exits(&imported.dataset).unwrap()[6..], ["drink", "drink", "pudding", "pudding"]);
}

#[test]
fn an_owners_qualtrics_fields_are_not_taken_for_the_platforms() {
    let imported = read(
        r#"ResponseId,Progress,Q_age,Q2_Browser,device_os,Q_RecaptchaScore,app_version
           Response ID,Progress,Age?,Meta - Browser,device_os,Q_RecaptchaScore,app_version
           {'ImportId':'_recordId'},{'ImportId':'progress'},{'ImportId':'Q_age'},{'ImportId':'QID2_BROWSER'},{'ImportId':'device_os'},{'ImportId':'Q_RecaptchaScore'},{'ImportId':'app_version'}
           R_1,100,34,Firefox,iOS,0.9,beta
           R_2,100,51,Firefox,iOS,0.8,beta"#,
    );
    let codes: Vec<&str> = imported.report.questions.iter().map(|own| own.code.as_str()).collect();
    assert_eq!(codes, ["Q_age", "device_os", "app_version"]);
}

#[test]
fn grid_rows_in_a_second_header_row_are_not_a_response_whatever_else_the_header_has() {
    let imported = read(
        "Which tools,,Rate these,,\n,,Pay,Hours,Team\n4 * Saw,,Good,Bad,Good\n4 * ,Drill,Bad,Good,Bad",
    );
    assert_eq!(imported.report.responses, 8);
    assert_eq!(imported.report.questions.last().unwrap().text, "Rate these [Team]");
}

#[test]
fn a_question_after_ticks_in_a_second_header_row_stands_alone() {
    let imported =
        read("ID,Travel?,,\n,Bus,Train,Own a car?\n1,Bus,,Yes\n2,Bus,Train,No\n3,,Train,No");
    assert_questions(
        &imported.dataset,
        &["travel multi: Bus=2, Train=2", "own_car single: Yes=1, No=2"],
    );
}

#[test]
fn a_name_in_both_header_rows_is_read_once() {
    let imported = read(
        "Respondent ID,Start Date,Role,Travel?,
         ,Start Date,Role,Bus,Train
         1,46000.5,Cook,Bus,
         2,46001.5,Cook,,Train
         3,46002.5,Porter,Bus,Train",
    );
    assert_questions(
        &imported.dataset,
        &["Role single: Cook=2, Porter=1", "travel multi: Bus=2, Train=2"],
    );
}
