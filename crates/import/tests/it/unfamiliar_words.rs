//! Reads labels that are not literally in any word list.

use domain::{Doubt, Kind};

use crate::support::*;

#[test]
fn scales_are_found_in_sentences_slips_and_other_scripts() {
    for scale in [
        "Parking is much more difficult now|Parking is somewhat more difficult now|Parking is about the same now|Parking is somewhat easier now|Parking is much easier now",
        "Less crowded|About the same|More crowded",
        "Strnogly disagree|Disagree|Neutral|Agree|Strongly agree",
        "StronglyDisagree|Disagree|Neutral|Agree|StronglyAgree",
        "Muy DSC|DSC|Ni DC ni DSC|DC|Muy DC",
        "Not useful|Slightly useful|Neutral|Useful|Very useful",
        "Not useful|Less useful|Neutral|Useful|Very useful",
        "Very unlikely|Unlikely|Somewhat likely|Likely|Very likely",
        "Never|A few times|Once a month|Once a week|?I have no garden",
        "Nie|Einmal im Monat|Einmal in der Woche|Mehrmals in der Woche",
        "Not at all keen|Not so keen|Somewhat keen|Very keen|Extremely keen|?I don't swim",
        "Non mi piace|Mi piace così e così|Mi piace|?Non lo conosco",
        "Poor|Fair|Good|Excellent|?Not applicable to my household",
        "很不方便|不太方便|一般|比较方便|很方便",
        "从不|每月1-2次|每周1-2次|每天",
        "KESİNLİKLE KATILMIYORUM|KATILMIYORUM|KARARSIZIM|KATILIYORUM|KESİNLİKLE KATILIYORUM",
        "غير موافق بشدة|غير موافق|محايد|موافق|موافق بشدة",
        "Not important|Slightly important|Somewhat important|Very important|Crucial",
        "Not useful|Less useful|Useful|Very useful|Most useful",
        "Never|Occasionally|Often|Daily",
        "Not at all|Once|Once a month|A few times a week",
        "1_very_bad|2_bad|3_neutral|4_good|5_very_good|?don_t_know",
        "Definitely not|Probably not|Unsure|Probably yes|Definitely yes",
    ] {
        let question = chosen_evenly(&scale.replace('?', ""));
        assert_eq!(labels_of(&question), scale);
        assert_eq!((question.kind(), &question.doubts[..]), (Kind::Scale, &[][..]), "{scale}");
    }
}

#[test]
fn ordered_options_keep_their_order() {
    for options in [
        "I never call|Once|Twice|Four times|More than six times",
        "1 - Menys de 2 anys|2 - Entre 2 i 5 anys|3 - Més de 5 anys",
        "Under a year|Six to ten years|Eleven to twenty years",
        "9am|11am|1pm|10pm",
        "5'2\"\"|5'9\"\"|5'10\"\"|6'1\"\"",
        "Under 500K|500K - 2M|2M - 30M|Over 30M",
        "Under 50 MB|50 MB to 2 GB|Over 2 GB",
        "20% less|10% less|Unchanged|10% more|20% more",
        "da 5 a 10|da 10 a 50|oltre 50",
        "No diploma|Diploma|Laurea|Dottorato",
        "No experience|Beginner|Intermediate|Expert",
    ] {
        assert_eq!(labels_of(&chosen_evenly(options)), options.replace("\"\"", "\""));
    }
}

#[test]
fn lists_that_only_resemble_scales_get_no_mean() {
    for options in [
        "1. We paid on time|2. We paid late|3. We could not pay|4. We had no bill",
        "1. It stayed the same|2. It improved|3. It worsened|4. It closed",
        "Too expensive|Not interested|Lack of time|Very far from home",
        "A2|A3|A4|A5|A6",
        "Not tracked / Unknown|Yearly|Monthly|Weekly",
        "Better price|Better quality|More choice|Less waste",
    ] {
        assert_eq!(chosen_evenly(options).kind(), Kind::Single, "{options}");
    }
}

#[test]
fn not_knowing_is_an_answer_about_knowledge() {
    let question = chosen_evenly("I don't know it|I know it a little|I know it well");
    assert!(question.choices().iter().all(|choice| !choice.missing));
}

#[test]
fn not_sure_is_the_middle_of_a_battery_and_off_a_lone_question() {
    let rows = |columns: usize| {
        let labels = ["Strongly disagree", "Disagree", "Not sure", "Agree", "Strongly agree"];
        labels.map(|label| format!("12 * {}", vec![label; columns].join(","))).join("\n")
    };
    let first = |text: String| read(&text).dataset.outline().questionnaire.questions()[0].clone();
    let row = first(format!("Pay,Hours,Tools\n{}", rows(3)));
    assert_eq!(labels_of(&row), "Strongly disagree|Disagree|Not sure|Agree|Strongly agree");
    assert_eq!(row.doubts, [Doubt::GuessedOrder]);
    let alone = first(format!("Pay\n{}", rows(1)));
    assert_eq!(labels_of(&alone), "Strongly disagree|Disagree|Agree|Strongly agree|?Not sure");
    assert_eq!(alone.doubts, [Doubt::AssumedMissing { labels: vec!["Not sure".into()] }]);
}

#[test]
fn a_numbered_scale_runs_the_way_its_words_do() {
    assert_eq!(
        column("Q", "5 * 1: Much higher|5 * 2: Somewhat higher|5 * 3: The same"),
        "Q scale: 5=0, 4=0, 3: The same=5, 2: Somewhat higher=5, 1: Much higher=5"
    );
    assert_eq!(
        column("Q", "2 * Strongly disagree|3 * 3|3 * 4|3 * Strongly agree"),
        "Q scale: Strongly disagree=2, 2=0, 3=3, 4=3, Strongly agree=3"
    );
}

#[test]
fn dashes_are_no_answer() {
    assert_eq!(column("Q", "6 * Yes|4 * ---|5 * No"), "Q single: Yes=6, No=5");
}

#[test]
fn a_rare_option_is_known_by_its_pattern_or_from_another_column() {
    let imported = read(
        "
        Timestamp,Branch,Spend,Morning,Evening
        8 * 2026/03/01 9:00,Library north,0 to 10,Bus,Cable car
        8 * 2026/03/01 9:00,Library south,11 to 20,Tram,Tram
        8 * 2026/03/01 9:00,Library east,21 to 30,Tram,Bus
        2026/03/01 9:00,Library west,31 to 40,Cable car,Bus",
    );
    assert_questions(
        &imported.dataset,
        &[
            "Branch single: Library east=8, Library north=8, Library south=8, Library west=1",
            "Spend single: 0 to 10=8, 11 to 20=8, 21 to 30=8, 31 to 40=1",
            "Morning single: Bus=8, Cable car=1, Tram=16",
            "Evening single: Bus=9, Cable car=8, Tram=8",
        ],
    );
}

#[test]
fn ticks_are_split_however_few_joined_them() {
    let imported = read("Pets,Wave\n90 * Cat,x\n90 * Dog,x\n2 * \"Cat,Dog\",x");
    assert_eq!(describe(&imported.dataset)[0], "Pets multi: Cat=92, Dog=92");
    assert_eq!(
        column("Q", "6 * 茶┋水|6 * 水|6 * 茶|茶┋其他〖豆浆〗|其他〖果汁〗"),
        "Q multi: 水=12, 茶=13, Other=2"
    );
}

#[test]
fn an_other_that_holds_yes_and_no_is_a_tick() {
    let imported = read(
        "
        id,submitdate,lastpage,Bus[SQ1],Bus[SQ2],Bus[other]
        1,2026-03-01 09:00:00,1,Oui,Non,Non
        2,2026-03-01 09:00:00,1,Oui,Oui,Non
        3,2026-03-01 09:00:00,1,Non,Non,Oui",
    );
    assert_questions(&imported.dataset, &["Bus multi: SQ1=2, SQ2=1, other=1"]);
}

#[test]
fn questions_that_differ_in_piped_text_stay_apart() {
    let imported = read(
        "
        Response ID,Date submitted,Last page,Do you own {A}?,Do you own {B}?
        1,2026-03-01 09:00:00,1,Yes,No
        2,2026-03-01 09:00:00,1,No,No
        3,2026-03-01 09:00:00,1,No,Yes",
    );
    assert_eq!(kinds(&imported), ["single", "single"]);
}

#[test]
fn a_kobo_export_is_read_after_r_renamed_its_columns() {
    let imported = read(
        "
        fuel,fuel.wood,fuel.gas,fuel.other,X_uuid,X_status
        wood gas,TRUE,TRUE,FALSE,a1,submitted_via_web
        gas,FALSE,TRUE,FALSE,a2,submitted_via_web
        other,FALSE,FALSE,TRUE,a3,submitted_via_web",
    );
    assert_questions(&imported.dataset, &["fuel multi: wood=1, gas=2, other=1"]);
}

#[test]
fn a_time_may_be_written_with_points() {
    let imported = read("Informazioni cronologiche,Pranzo\n2 * 21/03/2026 14.05.09,Riso");
    assert_eq!(submitted(&imported.dataset), ["2026-03-21T14:05:09Z"; 2]);
}

#[test]
fn two_sides_around_a_middle_have_the_same_strengths() {
    let question =
        chosen_evenly("Dislike somewhat|Neither like nor dislike|Like somewhat|Like a great deal");
    assert_eq!(
        labels_of(&question),
        "1|Dislike somewhat|Neither like nor dislike|Like somewhat|Like a great deal"
    );
}

#[test]
fn the_ends_of_numbered_points_may_be_unknown_words() {
    let scale = "Not a cause of unrest|2|3|4|Key cause of unrest";
    let question = chosen_evenly(scale);
    assert_eq!((question.kind(), labels_of(&question).as_str()), (Kind::Scale, scale));
}

#[test]
fn a_long_battery_shows_the_order_of_three_unknown_words() {
    let battery = |answer: &dyn Fn(usize, usize) -> usize| {
        let row = |person| [2, 3, 5, 7, 11].map(|row| ["Yuck", "Eh", "Yum"][answer(person, row)]);
        let rows = Vec::from_iter((0..400).map(|person| row(person).join(",")));
        read(&format!("Figs,Kale,Leek,Nuts,Oats\n{}", rows.join("\n")))
    };
    // Each answer is the person's appetite plus a whim.
    let imported = battery(&|person, row| (person % 9 + person / 9 * row % 13 / 2) / 5);
    let question = &imported.dataset.outline().questionnaire.questions()[0];
    assert_eq!(labels_of(question), "Yuck|Eh|Yum");
    assert_eq!(question.doubts, [Doubt::GuessedOrder]);
    // People who merely repeat their answer show no order.
    assert_eq!(kinds(&battery(&|person, _| person % 3)), ["single"; 5]);
}
