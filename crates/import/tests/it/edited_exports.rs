//! Exports whose owner deleted, moved or flattened columns.

use import::Format;

use crate::support::*;

#[test]
fn partial_responses_are_known_from_what_is_left_of_the_metadata() {
    let time = "2026-02-01 10:00:00";
    for (format, text) in [
        (Format::LimeSurvey, format!("Q1,lastpage,submitdate,id\nYes,2,{time},1\nNo,1,,2")),
        (Format::LimeSurvey, format!("submitdate,Q1\n{time},Yes\n,No")),
        (Format::LimeSurvey, format!("Q1,Response ID,Date submitted\nYes,1,{time}\nNo,2,")),
        (Format::LimeSurvey, format!("Q1. Well?,submitdate. Date submitted\nYes,{time}\nNo,")),
        (Format::LimeSurvey, format!("Q1,Dernière page,Date de soumission\nYes,2,{time}\nNo,1,")),
        (Format::Typeform, format!("#,Q1,Submit Date (UTC)\na,Yes,{time}\nb,No,")),
        (
            Format::Qualtrics,
            "Q1,Progress,ResponseId\nWell?,Progress,ID\nYes,100,R_1\nNo,1,R_2".into(),
        ),
    ] {
        let imported = read(&text);
        assert_eq!(imported.report.format, format, "{text}");
        assert_questions(&imported.dataset, &["Q1 single: Yes=1, No=1"]);
        assert_eq!(exits(&imported.dataset).unwrap(), ["", "Q1"], "{text}");
    }
}

#[test]
fn an_emptied_time_of_submission_makes_nobody_partial() {
    assert_eq!(exits(&read("id,submitdate,lastpage,Q1\n1,,2,Yes\n2,,2,No").dataset), None);
}

#[test]
fn a_question_in_the_place_of_a_deleted_column_is_kept() {
    for header in ["ID,Start time,Completion time,Email", "ID,Startzeit,Fertigstellungszeit,E-Mail"]
    {
        let times = "5/14/26 9:00:00,5/14/26 9:02:00,anonymous";
        let imported = read(&format!("{header},Talks\n1,{times},A;B;\n2,{times},B;A;"));
        assert_questions(&imported.dataset, &["Talks multi: A=2, B=2"]);
    }
}

#[test]
fn survey_monkey_without_its_first_columns() {
    let imported = read("Own,,Role\nBike,Car,Response\nBike,,Cook\nBike,Car,Cook");
    assert_questions(&imported.dataset, &["Own multi: Bike=2, Car=1", "Role single: Cook=2"]);
}

#[test]
fn only_real_timings_are_left_out_of_lime_survey() {
    let imported = read("id,submitdate,leisureTime,age,ageTime\n1,,12,30,4.5\n2,,15,41,3.5");
    assert_questions(&imported.dataset, &["leisureTime number: 12, 15", "age number: 30, 41"]);
}

#[test]
fn two_header_rows_that_were_joined_by_a_dash() {
    let imported = read(
        "
        Sides? - Corn,Sides? - Kale,Sides? - Other,Sides? - Other
        Corn,,,
        Corn,Kale,Other,Yams",
    );
    assert_eq!(describe(&imported.dataset)[0], "sides multi: Corn=2, Kale=1, Other=1");
    assert_eq!(kinds(&imported), ["multi", "text"]);
}

#[test]
fn kobo_tells_options_from_the_questions_of_a_group() {
    let imported = read(
        "
        today;username;hh/land;hh/well;food;food/farm;food/shop/market;_uuid
        2 * 2026-01-01;kim;1;0;farm;1;0;a
        2 * 2026-01-02;kim;0;0;farm shop;1;1;b",
    );
    assert_eq!(kinds(&imported), ["single", "single", "multi"]);
    assert_eq!(describe(&imported.dataset)[2], "food multi: farm=4, shop/market=2");
    assert_eq!(identifiers(&imported), ["username", "_uuid"]);
}

#[test]
fn the_nps_question_is_found_wherever_its_group_went() {
    let imported = read("ResponseId,Progress,Q1,Q1_NPS_GROUP,Q2\nR_1,100,9,3,4\nR_2,100,6,1,5");
    assert_eq!(kinds(&imported), ["nps", "scale"]);
}

#[test]
fn ones_and_zeros_that_gained_a_decimal() {
    let typeform = read("#,Happy,NETWORK ID\na,1.0,n\nb,0.0,n\nc,1.0,n");
    assert_questions(&typeform.dataset, &["Happy single: Yes=2, No=1"]);
    let kobo = read("food,food/farm,food/shop\nfarm,1.0,0.0\nfarm shop,1.0,1.0");
    assert_questions(&kobo.dataset, &["food multi: farm=2, shop=1"]);
}

#[test]
fn comment_boxes_that_share_a_stem_stay_text() {
    let imported = read(
        "
        Timestamp,Your remarks - Morning,Your remarks - Evening
        2026-01-05 10:00:00,The room was far too cold,Nobody could hear the talk
        2026-01-05 11:00:00,My manager came in late,The bus had already left",
    );
    assert_eq!(kinds(&imported), ["text", "text"]);
}
