//! Single choices and ratings that have a column for each option.

use crate::support::*;

const RATING: &str = "Respondent ID,How was it?,,,\n,Poor,Fair,Good,Excellent";
const RATINGS: &str = "3 * ,Poor,,,\n3 * ,,Fair,,\n4 * ,,,Good,\n2 * ,,,,Excellent";
const SITE: &str = "Respondent ID,Your site?,,\n,North,South,Other (please specify)";
const SITES: &str = "7 * ,North,,\n4 * ,,South,\n,,,A boat";

#[test]
fn a_rating_is_one_scale_unless_someone_ticked_two_points() {
    let imported = read(&format!("{RATING}\n{RATINGS}"));
    assert!(describe(&imported.dataset)[0].ends_with("scale: Poor=3, Fair=3, Good=4, Excellent=2"));
    assert_eq!(kinds(&read(&format!("{RATING}\n{RATINGS}\n,Poor,Fair,,"))), ["multi"]);
}

#[test]
fn a_point_that_nobody_chose_keeps_its_place() {
    let imported = read(&format!("{RATING}\n6 * ,,Fair,,\n4 * ,,,Good,\n2 * ,,,,Excellent"));
    assert!(describe(&imported.dataset)[0].ends_with("scale: Poor=0, Fair=6, Good=4, Excellent=2"));
}

#[test]
fn a_single_choice_counts_its_write_ins_as_other() {
    assert_questions(
        &read(&format!("{SITE}\n{SITES}")).dataset,
        &["site single: North=7, South=4, Other=1", "site_other text if site is Other: A boat"],
    );
}

#[test]
fn ticks_stay_a_multi_select_where_single_choices_have_one_column() {
    let file = "Respondent ID,Pets?,,Role?\n,Cat,Dog,Response\n7 * ,Cat,,Cook\n5 * ,,Dog,Porter";
    assert_eq!(kinds(&read(file)), ["multi", "single"]);
}

#[test]
fn each_row_of_a_matrix_is_a_question_even_with_codes() {
    let imported = read(
        "Respondent ID,Rate these,,,,,
         ,Tea - Bad,Tea - Neutral,Tea - Good,Cake - Bad,Cake - Neutral,Cake - Good
         2 * ,1,,,,,3
         3 * ,,2,,,,3
         6 * ,,,3,,2,",
    );
    assert_questions(
        &imported.dataset,
        &["rate_tea scale: Bad=2, Neutral=3, Good=6", "rate_cake scale: Bad=0, Neutral=6, Good=5"],
    );
}

#[test]
fn a_later_export_is_read_as_the_stored_survey_was() {
    let scale = read(&format!("{RATING}\n{RATINGS}"));
    assert_eq!(
        kinds(
            &read_later(&scale, file(&format!("{RATING}\n,Poor,,,\n,,,Good,")).as_bytes()).unwrap()
        ),
        ["scale"]
    );
    let multi = read(&format!("{RATING}\n{RATINGS}\n,Poor,Fair,,"));
    assert_eq!(
        kinds(&read_later(&multi, file(&format!("{RATING}\n{RATINGS}")).as_bytes()).unwrap()),
        ["multi"]
    );
}

#[test]
fn a_part_before_a_colon_may_hold_colons_itself() {
    let imported = read(
        "Mon:Lunch:When do you serve it?,Tue:Lunch:When do you serve it?,\
         Mon:Dinner:When do you serve it?,Tue:Dinner:When do you serve it?
         3 * Mon,Tue,,Tue
         2 * Mon,,Mon,",
    );
    let counts = describe(&imported.dataset);
    assert!(counts[0].ends_with("multi: Mon=5, Tue=3"), "{counts:?}");
    assert!(counts[1].ends_with("multi: Mon=2, Tue=3"), "{counts:?}");
}

#[test]
fn dont_know_may_have_the_code_zero() {
    let header = "Respondent ID,Is there a policy?,,\n,Don't know,Yes,No";
    let imported = read(&format!("{header}\n2 * ,0,,\n6 * ,,1,\n3 * ,,,2"));
    assert!(describe(&imported.dataset)[0].ends_with("single: Don't know=2, Yes=6, No=3"));
}

#[test]
fn a_dash_inside_an_option_does_not_cut_its_question() {
    let imported = read(
        "6. Cloud - AWS,6. Cloud - Azure,6. Laptop,6. Server
         3 * Cloud - AWS,,Laptop,
         2 * ,Cloud - Azure,,Server
         4 * ,,Laptop,Server",
    );
    assert_eq!(kinds(&imported), ["multi"]);
}

#[test]
fn a_second_tick_on_a_stored_single_choice_is_refused() {
    let stored = read(&format!("{SITE}\n{SITES}"));
    let later = file(&format!("{SITE}\n{SITES}\n,North,South,"));
    let refusal = read_later(&stored, later.as_bytes()).unwrap_err().to_string();
    assert!(refusal.contains("line 15") && refusal.contains("a second tick"), "{refusal}");
}

#[test]
fn a_stored_box_stays_an_option_when_someone_also_comments_in_it() {
    let stored = read(&format!("{SITE}\n{SITES}"));
    let later = file(&format!("{SITE}\n{SITES}\n,North,,By the river"));
    let described = describe(&read_later(&stored, later.as_bytes()).unwrap().dataset);
    assert_eq!(described[0], "site single: North=8, South=4, Other=1");
}

#[test]
fn an_option_with_only_zeros_among_ones_and_zeros_has_no_ticks() {
    let file = "Respondent ID,You own?,,,Role?\n,Cars,Bikes,Boats,Response\n7 * ,1,0,0,Cook\n5 * ,0,1,0,Cook";
    assert!(describe(&read(file).dataset)[0].ends_with("multi: Cars=7, Bikes=5, Boats=0"));
}

#[test]
fn a_box_belongs_to_the_option_that_its_writers_ticked() {
    let imported = read(
        "_uuid,food/1,food/2,food/9,food_other
         5 * ,1,0,0,
         ,0,1,0,Plums from the garden
         ,1,1,0,Whatever is left over
         ,0,1,0,Fish on most Fridays
         2 * ,0,0,1,",
    );
    assert_eq!(labels_of(&imported.dataset.outline().questionnaire.questions()[0]), "1|2|9");
}
