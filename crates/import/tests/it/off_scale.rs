//! Tells the points of a scale from the options that are offered beside it.

use domain::{Doubt, Kind};

use crate::support::*;

#[test]
fn an_option_about_something_else_is_off_the_scale() {
    for scale in [
        "Not handy at all|Somewhat handy|Very handy|?I am not a member",
        "Not handy at all|Somewhat handy|Very handy|?My partner deals with this",
        "Strongly disagree|Disagree|Agree|Strongly agree|?Not relevant",
        "Strongly disagree|Disagree|Agree|Strongly agree|?I would prefer not to say",
        "Strongly oppose|Somewhat oppose|Somewhat support|Strongly support|?None",
        "Poor|Fair|Good|Excellent|?Other (please specify)",
        "1 (not at all)|2|3|4|5 (very much)|?I don't have a tutor",
        "Poor|Fair|Good|Excellent|?[DO NOT READ] Refused",
        "1 (by luck)|2|3|4|5 (by effort)",
        "1 = Poor|2 = Fair|3 = Good|4 = Excellent|?9 = Did not see it",
    ] {
        let question = chosen_evenly(&scale.replace('?', ""));
        assert_eq!(labels_of(&question), scale);
        assert_eq!((question.kind(), &question.doubts[..]), (Kind::Scale, &[][..]), "{scale}");
    }
}

#[test]
fn a_denial_is_the_bottom_of_options_that_lack_one() {
    for options in [
        "No experience|Beginner|Intermediate|Advanced|Expert",
        "Never used|Under 1 year|1-2 years|Over 2 years",
        "I do not cook|Once a month|Once a week|Every day",
        "No|Probably not|Probably|Definitely",
        "No difficulty|Some difficulty|A lot of difficulty|Cannot do at all",
    ] {
        assert_eq!(labels_of(&chosen_evenly(options)), options);
    }
}

#[test]
fn denials_do_not_turn_two_answers_into_a_scale() {
    let labels = ["Suits me", "Suits me not", "I do not own one", "I am not a customer"];
    let rows = labels.map(|label| format!("20 * {label},{label},{label}")).join("\n");
    assert_eq!(kinds(&read(&format!("Bike,Car,Van\n{rows}"))), ["single"; 3]);
}

#[test]
fn an_unknown_word_beside_a_one_sided_scale_is_guessed_to_be_its_top() {
    let scale = "Not at all useful|Hardly useful|Useful|Very useful|Priceless";
    let question = chosen_evenly(scale);
    assert_eq!((&*labels_of(&question), &question.doubts[..]), (scale, &[Doubt::GuessedOrder][..]));
}

#[test]
fn a_scale_with_a_middle_has_as_many_points_on_either_side() {
    let question = chosen_evenly("Somewhat unhappy|Neutral|Happy|Very happy");
    assert_eq!(labels_of(&question), "1|Somewhat unhappy|Neutral|Happy|Very happy");
    assert_eq!(question.doubts, [Doubt::UnchosenPoints]);
}

#[test]
fn columns_show_together_that_their_scale_has_no_other_points() {
    let labels = ["Not keen", "A little keen", "Very keen"];
    let rows = labels.map(|label| format!("4 * {label},{label},{label}")).join("\n");
    let imported = read(&format!("Golf,Chess,Polo\n{rows}"));
    assert_eq!(
        describe(&imported.dataset)[0],
        "Golf scale: Not keen=4, A little keen=4, Very keen=4"
    );
}

#[test]
fn a_battery_keeps_the_mirror_image_of_a_point() {
    let labels = ["Strongly disagree", "Neutral", "Agree", "Strongly agree"];
    let rows = labels.map(|label| format!("4 * {label},{label},{label}")).join("\n");
    let imported = read(&format!("Pay,Hours,Tools\n{rows}"));
    let first = &imported.dataset.outline().questionnaire.questions()[0];
    assert_eq!(labels_of(first), "Strongly disagree|2|Neutral|Agree|Strongly agree");
}

#[test]
fn rows_of_a_grid_may_be_on_different_scales() {
    let imported =
        read("Tea [Taste],Tea [Use]\n12 * Poor,Never\n12 * Fair,Sometimes\n12 * Good,Always");
    assert_eq!(kinds(&imported), ["scale", "scale"]);
}

#[test]
fn a_denial_after_the_top_of_a_numbered_scale_is_off_it() {
    let labels =
        "1. Very negative|2. Negative|3. Positive|4. Very positive|5. No contact with them";
    assert_eq!(labels_of(&chosen_evenly(labels)), labels.replace("5.", "?5."));
}

#[test]
fn two_non_answers_in_one_label_are_off_the_scale() {
    let labels = "Disagree|Neutral|Agree|NA/Don't know";
    assert_eq!(labels_of(&chosen_evenly(labels)), "Disagree|Neutral|Agree|?NA/Don't know");
    assert_eq!(labels_of(&chosen_evenly("NA-3801|NB-3804")), "NA-3801|NB-3804");
}

#[test]
fn zeros_that_fill_the_gaps_among_words_are_no_answers() {
    let imported = read("Lunch,Drink,Seat\n6 * Soup,Tea,Left\n6 * Rice,Milk,Right\n9 * 0,0,0");
    assert_eq!(describe(&imported.dataset)[0], "Lunch single: Rice=6, Soup=6, ?0=9");
}
