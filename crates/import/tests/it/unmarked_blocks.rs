//! Multi-selects and rankings whose columns the file does not join.

use crate::support::*;

#[test]
fn ticks_are_split_into_questions_by_their_headers() {
    let imported = read(
        "
        1.1. Bus,1.2. Bike,1.3. Other,1.4. None,2.1. Tea,2.2. Milk
        3 * 1,,,,1,
        2 * 1,1,,,,1
        ,,,1,1,1
        ,,Canoe,,,
        ,,Horse,,,",
    );
    let lines = describe(&imported.dataset);
    assert!(
        lines[0].ends_with("multi: 1.1. Bus=5, 1.2. Bike=2, 1.4. None=1, Other=2"),
        "{lines:?}"
    );
    assert!(lines[1].ends_with("Canoe, Horse"), "{lines:?}");
    assert!(lines[2].ends_with("multi: 2.1. Tea=4, 2.2. Milk=3"), "{lines:?}");
}

#[test]
fn an_option_loses_the_question_that_its_header_starts_with() {
    let imported = read(
        "
        Which pets do you have? (Cat),Which pets do you have? (Dog),Which pets do you have? (Eel)
        3 * 1,0,0
        2 * 1,1,0
        0,0,1",
    );
    assert_questions(&imported.dataset, &["pets multi: Cat=5, Dog=2, Eel=1"]);
}

#[test]
fn people_who_said_no_to_everything_stay_in_the_base() {
    let imported = read("own_car,own_bike,own_boat\n3 * Yes,No,No\n2 * Yes,Yes,No\n4 * No,No,No");
    assert_questions(
        &imported.dataset,
        &["own multi: own_car=5, own_bike=2, own_boat=0, None of these=4"],
    );
}

#[test]
fn columns_of_yes_and_no_stay_apart_unless_they_are_one_list() {
    for text in [
        // Their bases differ.
        "own_car,own_bike,own_boat\n3 * Yes,No,No\n2 * No,,Yes\nNo,Yes,No",
        "is_female,is_married,is_employed\n3 * 1,0,0\n2 * 0,1,1\n0,0,0",
        "smokes,drinks,runs\n3 * 1,0,0\n2 * 0,1,1\n0,0,0",
    ] {
        assert_eq!(kinds(&read(text)), ["single"; 3], "{text}");
    }
}

#[test]
fn the_box_beside_a_tick_for_other_is_no_second_option() {
    let imported = read(
        "
        Respondent ID,Pets?,,,
        ,Cat,Dog,Other (please specify),Other (please specify) Comment
        1,Cat,,,
        2,,Dog,Other (please specify),Eel
        3,Cat,,Other (please specify),Hen",
    );
    assert_eq!(
        describe(&imported.dataset)[0],
        "pets multi: Cat=2, Dog=1, Other (please specify)=2"
    );
    assert_eq!(kinds(&imported), ["multi", "text"]);
}

#[test]
fn a_block_that_the_same_people_answer_twice_is_two_questions() {
    let imported =
        read("When? [Day],When? [Night],When? [Day],When? [Night]\n3 * x,,x,x\n2 * ,x,,x");
    assert_eq!(kinds(&imported), ["multi"; 2]);
}

#[test]
fn columns_in_which_nobody_repeats_a_rank_are_a_ranking() {
    let imported = read("Taste,Price,Size,Rating\n20 * 1,2,3,3\n10 * 2,3,1,1\n5 * 3,1,2,5");
    assert!(describe(&imported.dataset)[0].ends_with("ranking: Taste=20, Price=5, Size=10"));
    assert_eq!(kinds(&imported), ["ranking", "scale"]);
}

#[test]
fn a_reason_after_yes_or_no_is_no_second_tick() {
    let cells = r#"9 * No|9 * "No, Mum drives me"|9 * "Yes, By bus"|9 * Yes"#;
    assert!(column("Commute", cells).starts_with("Commute single"));
}

#[test]
fn a_box_for_other_does_not_shrink_the_base() {
    let imported =
        read("use_bus,use_car,use_other\n3 * 1,0,\n2 * 0,1,\n4 * 0,0,\n0,0,Canoe\n0,0,Horse");
    assert_eq!(
        describe(&imported.dataset)[0],
        "use multi: use_bus=3, use_car=2, None of these=4, Other=2"
    );
}

#[test]
fn texts_that_start_with_an_initial_are_no_lettered_options() {
    assert_eq!(kinds(&read("Why\nA. Jansen shouted at me\nB. Okafor took my bonus")), ["text"]);
}

#[test]
fn a_list_of_ticks_ends_with_its_none() {
    let imported =
        read("Cat,Dog,None of these,Tea,Milk\n3 * Cat,,,Tea,\n2 * ,Dog,,,Milk\n,,None of these,,");
    assert_eq!(kinds(&imported), ["multi"; 2]);
}

#[test]
fn lettered_ticks_in_one_cell_are_split() {
    let line = column("Drinks", "9 * a) Tea; b) Milk|9 * b) Milk; c) Juice|9 * c) Juice");
    assert!(line.starts_with("Drinks multi"), "{line}");
}
