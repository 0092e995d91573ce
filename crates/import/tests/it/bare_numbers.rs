//! Tells ratings, counts, codes, ids and weights apart where a file gives only their numbers.

use domain::{Doubt, Kind};

use crate::support::*;

#[test]
fn the_spread_of_numbers_shows_what_they_are() {
    for (header, cells, kind, doubts) in [
        ("v7", "5 * 1|20 * 2|40 * 3|30 * 4|9 * 5", Kind::Scale, vec![Doubt::PossibleCodes]),
        ("v7", "50 * 1|4 * 2|40 * 3|3 * 4|35 * 5", Kind::Single, vec![Doubt::PossibleScale]),
        ("v7", "50 * 1|20 * 2|9 * 3", Kind::Single, vec![Doubt::PossibleScale]),
        ("v7", "40 * 1|20 * 2|6 * 3|2 * 4|7", Kind::Number, vec![Doubt::PossibleCodes]),
        (
            "v7",
            "50 * 1|4 * 2|40 * 3|3 * 4|35 * 12|9 * 95",
            Kind::Single,
            vec![Doubt::PossibleScale],
        ),
        (
            "v7",
            "40 * 0|60 * 1|90 * 2|99 * 3|50 * 4|30 * 5|20 * 6|3 * 8|3 * 9",
            Kind::Number,
            vec![Doubt::PossibleCodes],
        ),
        ("How fair is the fee, given its cost?", "2 * 1|9 * 3|9 * 4|9 * 5", Kind::Scale, vec![]),
        ("v7", "30 * -1|20 * 1", Kind::Single, vec![]),
        ("v7", "9 * 40213|9 * 40377|9 * 51908", Kind::Single, vec![]),
        ("v7", "9 * 40000|9 * 45000|9 * 52500", Kind::Number, vec![]),
        ("district", "9 * 1401|9 * 304|9 * 1005", Kind::Single, vec![]),
        ("swimDays", "5 * 1|20 * 2|40 * 3|30 * 4|9 * 5", Kind::Number, vec![]),
        ("Rent", "9 * 450|9 * 700|1.2e34", Kind::Number, vec![]),
    ] {
        let imported = read(&format!("{header}\n{}", cells.replace('|', "\n")));
        let question = &imported.dataset.outline().questionnaire.questions()[0];
        assert_eq!((question.kind(), &question.doubts), (kind, &doubts), "{cells}");
    }
}

#[test]
fn a_battery_of_two_codes_gets_no_mean() {
    let imported = read("q4_1,q4_2,q4_3\n20 * 1,2,2\n20 * 2,1,2\n20 * 2,2,1");
    assert_eq!(kinds(&imported), ["single"; 3]);
}

#[test]
fn a_row_of_small_numbers_among_quantities_is_one_too() {
    let imported = read("Own [Cups],Own [Pans],Own [Woks]\n9 * 12,14,1\n9 * 30,3,3\n9 * 8,11,4");
    assert_eq!(kinds(&imported), ["number"; 3]);
}

#[test]
fn a_top_band_among_numbers_is_named_and_doubted() {
    let ages = Vec::from_iter((18..35).map(|age| format!("6 * {age}"))).join("\n");
    let imported = read(&format!("Age\n{ages}\n7 * 35 or older"));
    let doubt = Doubt::AssumedMissing { labels: vec!["35 or older".into()] };
    assert_eq!(imported.dataset.outline().questionnaire.questions()[0].doubts, [doubt]);
}

#[test]
fn serial_numbers_are_no_question() {
    let rows =
        (0..30).map(|row| format!("Soup,{},{},{}", 500 + 2 * row, row * 37 % 101, row * 7 % 31));
    let imported = read(&format!("Lunch,lfdn,hhid,Minutes\n{}", Vec::from_iter(rows).join("\n")));
    assert_eq!(identifiers(&imported), ["lfdn", "hhid"]);
}

#[test]
fn of_two_weights_the_fuller_is_applied_and_the_other_is_named() {
    let imported =
        read("Lunch,w_vote,w_age\n20 * Soup,0.5,0.8\n20 * Rice,1.5,1.2\nRice,,\nRice,,1.2");
    let definition = imported.dataset.outline().questionnaire.definition();
    assert_eq!(definition.weight.as_deref(), Some("w_age"));
    assert_eq!(definition.doubts, [Doubt::UnusedWeight { column: "w_vote".into() }]);
}

#[test]
fn short_codes_that_a_file_uses_are_no_answer_in_its_other_columns() {
    let imported = read(
        "
        aa,bb,cc,dd,Age
        20 * 1,1,1,1,60
        20 * 2,2,2,3,96
        9 * 2,1,2,6,97
        3 * 9,9,9,9,99",
    );
    let questions = imported.dataset.outline().questionnaire.questions();
    assert_eq!((questions[3].kind(), &*labels_of(&questions[3])), (Kind::Single, "1|3|6|?9"));
    assert_eq!((&*labels_of(&questions[4]), &questions[4].doubts[..]), ("?99", &[][..]));
}

#[test]
fn padded_numbers_and_numbered_states_are_codes() {
    assert_eq!(column("v7", "4 * 014|4 * 098|4 * 120"), "v7 single: 014=4, 098=4, 120=4");
    let states = Vec::from_iter((1..=50).map(|state| format!("3 * {state}"))).join("\n");
    assert_eq!(kinds(&read(&format!("state\n{states}"))), ["single"]);
    assert_eq!(kinds(&read("v7\n9 * 0.0\n4 * 12.0\n4 * 40.0")), ["number"]);
}

#[test]
fn columns_that_each_hold_their_own_code_are_ticks() {
    let imported = read("pet.cat,pet.eel,pet.dog,pet.hen\n3 * 1,,3,\n2 * ,,3,4\n1,,,");
    assert_questions(&imported.dataset, &["pet multi: pet.cat=4, pet.eel=0, pet.dog=5, pet.hen=2"]);
}

#[test]
fn a_plain_or_constant_weight_leaves_no_doubt() {
    for (text, weight) in [
        ("Lunch,cellweight,weight\n9 * Soup,0.5,0.8\n9 * Rice,1.5,1.2", Some("weight")),
        ("Lunch,wgt\n9 * Soup,1\n9 * Rice,", None),
    ] {
        let imported = read(text);
        let definition = imported.dataset.outline().questionnaire.definition();
        assert_eq!((definition.weight.as_deref(), &definition.doubts[..]), (weight, &[][..]));
    }
}

#[test]
fn numbers_that_peak_in_odd_places_are_codes_even_in_a_battery() {
    let rows = "20 * 1,1,1\n90 * 2,2,2\n5 * 3,3,3\n5 * 4,4,4\n60 * 7,7,7\n9 * 10,10,10";
    assert_eq!(kinds(&read(&format!("pick1,pick2,pick3\n{rows}"))), ["single"; 3]);
    let polarised = "9 * 1,1,1\n60 * 2,2,2\n5 * 3,3,3\n60 * 4,4,4\n9 * 5,5,5";
    assert_eq!(kinds(&read(&format!("view1,view2,view3\n{polarised}"))), ["scale"; 3]);
}

#[test]
fn a_battery_outweighs_a_word_in_one_name() {
    let rows = "9 * 1,2,1,2\n9 * 3,3,4,4\n9 * 5,5,5,5";
    let header = "fee_is_fair,living_cost_worry,job_prospects_good,staff_are_kind";
    assert_eq!(kinds(&read(&format!("{header}\n{rows}"))), ["scale"; 4]);
    assert_eq!(kinds(&read("age_group\n9 * 1\n9 * 2\n9 * 3\n9 * 4")), ["single"]);
}

#[test]
fn minus_one_is_a_point_in_a_battery_around_zero() {
    let imported = read("mood1,mood2,mood3\n3 * -3,-2,-1\n3 * 0,0,0\n3 * 3,1,2");
    let last = &imported.dataset.outline().questionnaire.questions()[2];
    assert_eq!(labels_of(last), "-3|-2|-1|0|1|2|3");
}

#[test]
fn numbers_that_are_wrapped_for_a_spreadsheet_are_unwrapped() {
    assert_eq!(column("Rent", r#"="450"|="700""#), "Rent number: 450, 700");
}

#[test]
fn a_numerical_survey_monkey_export_gets_no_means() {
    let header = "Respondent ID,Role?,Site?,Team?,Shift?,Size?\n,Response,Response,Response,Response,Response";
    let rows = (1..=9).map(|id| format!("{id}{}\n", format!(",{}", id % 5 + 1).repeat(5)));
    let imported = read(&format!("{header}\n{}", String::from_iter(rows)));
    assert_eq!(kinds(&imported), ["single"; 5]);
    assert_eq!(
        imported.dataset.outline().questionnaire.definition().doubts,
        [Doubt::MissingLabels]
    );
}

#[test]
fn a_lone_question_in_a_file_of_codes_may_be_codes() {
    let doubts_beside = |options: [&str; 2]| {
        let header = Vec::from_iter((1..=8).map(|at| format!("Own item {at}?"))).join(",");
        let row = |code: usize| format!("4 * {code},{}", [options[code % 2]; 8].join(","));
        let rows = Vec::from_iter((1..=5).map(row)).join("\n");
        let imported = read(&format!("Which shop did you use last?,{header}\n{rows}"));
        imported.dataset.outline().questionnaire.questions()[0].doubts.clone()
    };
    assert_eq!(doubts_beside(["1", "2"]), [Doubt::PossibleCodes]);
    assert_eq!(doubts_beside(["Yes", "No"]), []);
}

#[test]
fn negative_codes_do_not_centre_a_scale_on_zero() {
    let rows = "9 * 1,1,1\n9 * 2,2,2\n9 * 3,3,3\n9 * 4,4,4\n9 * 5,5,5\n2 * -3,-3,-3";
    let described = describe(&read(&format!("taste,smell,look\n{rows}")).dataset);
    assert_eq!(described[0], "taste scale: 1=9, 2=9, 3=9, 4=9, 5=9, ?-3=2");
}

#[test]
fn an_age_from_one_to_five_is_a_band() {
    assert_eq!(column("Age", "2 * 1|3 * 2|2 * 5"), "Age single: 1=2, 2=3, 5=2");
    assert!(column("How old is your youngest child?", "2 * 1|3 * 2|2 * 5").contains("number"));
}

#[test]
fn codes_between_commas_are_no_decimals() {
    let cells = "6 * 5|4 * 2|3 * \"2,5\"|2 * \"1,2,5\"";
    assert_eq!(column("Race", cells), "Race multi: 1=2, 2=9, 5=11");
}

#[test]
fn one_mistyped_point_does_not_make_a_rating_a_number() {
    let rows = "12 * 1,1,2,1\n12 * 2,3,1,2\n12 * 3,2,3,4\n12 * 4,5,4,3\n12 * 5,4,5,5\n44,4,4,4";
    for header in ["op1,op2,op3,op4", "Rate [Tea],Rate [Cake],Rate [Soup],Rate [Figs]"] {
        let described = describe(&read(&format!("{header}\n{rows}")).dataset);
        assert!(
            described[0].ends_with("scale: 1=12, 2=12, 3=12, 4=12, 5=12, ?Other=1"),
            "{described:?}"
        );
    }
}

#[test]
fn texts_beside_a_whole_scale_are_not_its_ends() {
    let cells = "5 * 1|5 * 2|9 * 3|9 * 4|9 * 5|nothing|Actually it helps a lot";
    assert!(
        column("How useful is it?", cells).ends_with("scale: 1=5, 2=5, 3=9, 4=9, 5=9, ?Other=2")
    );
}

#[test]
fn ratios_that_average_one_may_be_a_weight_under_any_name() {
    let imported = read("Lunch,wr4\n30 * Soup,0.625\n30 * Rice,1.375");
    let doubts = &imported.dataset.outline().questionnaire.definition().doubts;
    assert_eq!(doubts, &[Doubt::UnusedWeight { column: "wr4".into() }]);
}

#[test]
fn a_question_whose_variable_is_called_w2_is_no_weight() {
    let weight = |name: &str, text: &str| {
        let header = format!("age,{name}\nYour age,{text}");
        read(&format!("{header}\n3 * 30,0.75\n3 * 40,1.25")).report.weight
    };
    assert_eq!(weight("w2", "Design weight").as_deref(), Some("w2"));
    assert_eq!(weight("wt", "Adjustment for age and sex and region").as_deref(), Some("wt"));
    assert_eq!(weight("w2", "I sleep with my phone by the bed"), None);
}

#[test]
fn imputed_rows_are_no_responses() {
    let imported = read("Lunch,_mi_m,_mi_id\nSoup,0,1\nSoup,0,2\n,0,3\nRice,1,3");
    assert_questions(&imported.dataset, &["Lunch single: Soup=2"]);
}

#[test]
fn a_row_called_country_amid_ratings_is_one_too() {
    let rows = Vec::from_iter(
        (1..=5).map(|point| format!("8 * {}", vec![point.to_string(); 9].join(","))),
    );
    let header = "Pop,Rock,Folk,Jazz,Country,Soul,Punk,Blues,Opera";
    assert_eq!(kinds(&read(&format!("{header}\n{}", rows.join("\n")))), ["scale"; 9]);
}

#[test]
fn the_last_row_of_a_battery_keeps_its_end_beside_a_longer_scale() {
    let header = Vec::from_iter(('a'..='i').map(|item| format!("I agree with claim {item}")));
    let rows = "60 * 1,1,1,1,7,7,7,7,7
                50 * 2,2,2,2,6,6,6,6,6
                40 * 3,3,3,3,5,5,5,5,5
                20 * 4,4,4,4,4,4,4,4,4
                15 * 5,5,5,5,2,2,2,2,2
                11 * 6,6,6,6,1,1,1,1,1";
    let imported = read(&format!("{}\n{rows}", header.join(",")));
    assert_eq!(labels_of(&imported.dataset.outline().questionnaire.questions()[3]), "1|2|3|4|5|6");
}

#[test]
fn a_zero_that_fills_the_gaps_among_joined_ticks_is_no_option() {
    let imported = read("Reasons,Wave\n6 * 0,x\n5 * Cost;Speed,x\n4 * Speed,x\n3 * Comfort;Cost,x");
    assert_eq!(describe(&imported.dataset)[0], "Reasons multi: Comfort=3, Cost=8, Speed=9, ?0=6");
}
