//! Finds scales and the order of options, from words, from other columns and from answers.

use import::Imported;

use crate::support::*;

#[test]
fn points_that_nobody_chose_come_from_any_column_of_the_file() {
    let imported = read(
        "
        Roads,Town,Parks
        8 * Not a problem,Ely,A big problem
        8 * A small problem,Ely,A big problem
        8 * A moderate problem,Rye,A very big problem
        8 * A big problem,Rye,A very big problem
        8 * A very big problem,Rye,A very big problem",
    );
    assert_eq!(
        describe(&imported.dataset)[2],
        "Parks scale: Not a problem=0, A small problem=0, A moderate problem=0, A big problem=16, A very big problem=24"
    );
}

#[test]
fn a_middle_that_many_went_without_was_not_offered() {
    let imported = read(
        "
        Pay,Hours
        20 * Strongly disagree,Strongly disagree
        20 * Disagree,Disagree
        20 * Neutral,Agree
        20 * Agree,Agree
        20 * Strongly agree,Strongly agree",
    );
    assert_eq!(
        describe(&imported.dataset)[1],
        "Hours scale: Strongly disagree=20, Disagree=20, Agree=40, Strongly agree=20"
    );
}

#[test]
fn a_numbered_scale_ends_where_its_neighbours_do() {
    let imported = read("Pay is fair,Work is fun,I am heard\n30 * 1,2,7\n30 * 7,4,1\n2 * 3,6,3");
    assert_eq!(imported.dataset.outline().questionnaire.questions()[1].max(), Some(7.0));
}

#[test]
fn labels_of_many_forms_are_scales() {
    for (cells, expected) in [
        ("2 * 1 - Dreary|2 * 2|2 * 3|2 * 4 - Gripping", "1 - Dreary=2, 2=2, 3=2, 4 - Gripping=2"),
        ("2 * SA|2 * D|2 * N|2 * A|2 * SD", "SD=2, D=2, N=2, A=2, SA=2"),
        ("2 * ★★★★★|2 * ★|2 * ★★★", "★=2, 2=0, ★★★=2, 4=0, ★★★★★=2"),
        ("2 * Neutral|2 * 4|2 * Superb|2 * 2|2 * Poor", "Poor=2, 2=2, Neutral=2, 4=2, Superb=2"),
        (
            "3 * It depends|2 * Agree|2 * Neutral|2 * Disagree|2 * Strongly agree|2 * Strongly disagree",
            "Strongly disagree=2, Disagree=2, Neutral=2, Agree=2, Strongly agree=2, ?It depends=3",
        ),
    ] {
        assert_eq!(column("Q", cells), format!("Q scale: {expected}"));
    }
}

#[test]
fn options_with_a_natural_order_are_listed_in_it() {
    for options in [
        "Under 18|18 to 24|25 to 64|65 or older",
        "18 a 24 años|25 a 34 años|35 a 44 años|Más de 45 años",
        "Less than 6 months|6-12 months|1-2 years|More than 2 years",
        "<20k|20-50k|50-100k|>100k",
        "bis 900 €|901 - 2.000 €|über 2.000 €",
        "No children|1 child|2 children|3 or more",
        "Primary school|High school|Some college|Bachelor's degree|Master's degree|PhD|Other",
        "Monday|Wednesday|Friday",
        "Yes|Maybe|No|Don't know",
        "1. Sales|2. Legal|3. Support",
    ] {
        let reversed: Vec<String> =
            options.rsplit('|').map(|label| format!("9 * {label}")).collect();
        let expected = format!("Q single: {}=9", options.replace('|', "=9, "));
        assert_eq!(column("Q", &reversed.join("|")), expected);
    }
}

/// Six columns in which each of 300 people picks among `labels`, given their own leaning.
fn battery(labels: &[&str], pick: impl Fn(usize, &mut fastrand::Rng) -> usize) -> Imported {
    let mut random = fastrand::Rng::with_seed(7);
    let mut text = "a,b,c,d,e,f\n".to_owned();
    for _ in 0..300 {
        let leaning = random.usize(..labels.len());
        let cells: Vec<&str> = (0..6).map(|_| labels[pick(leaning, &mut random)]).collect();
        text += &(cells.join(",") + "\n");
    }
    read(&text)
}

#[test]
fn answers_show_the_order_of_a_scale_in_an_unknown_language() {
    let labels = ["Vox", "Ard", "Zel", "Mun", "Kip"];
    let near = |leaning: usize, random: &mut fastrand::Rng| {
        (leaning + random.usize(..4)).saturating_sub(1).min(4)
    };
    let imported = battery(&labels, near);
    let question = &imported.dataset.outline().questionnaire.questions()[0];
    let found: Vec<&str> = question.choices().iter().map(|choice| choice.label.as_str()).collect();
    assert_eq!((question.kind().is_scale(), &found[..]), (true, &labels[..]));
    assert_eq!(question.doubts, [domain::Doubt::GuessedOrder]);
}

#[test]
fn repeating_an_unordered_answer_makes_no_scale() {
    let loyal = |leaning: usize, random: &mut fastrand::Rng| {
        if random.bool() { leaning } else { random.usize(..5) }
    };
    assert_eq!(kinds(&battery(&["Vox", "Ard", "Zel", "Mun", "Kip"], loyal)), ["single"; 6]);
}

#[test]
fn translations_of_an_option_are_one_option() {
    let imported = read(
        "
        language,Renew,Service,Team
        6 * de,Ja,Zufrieden,Vertrieb
        6 * de,Nein,Sehr unzufrieden,Einkauf
        5 * en,Yes,Satisfied,Sales
        5 * en,No,Very satisfied,Buying
        5 * en,No,Neutral,Buying
        5 * en,No,Very dissatisfied,Buying",
    );
    let lines = describe(&imported.dataset);
    assert_eq!(lines[1], "Renew single: Yes=11, No=21");
    assert_eq!(
        lines[2],
        "Service scale: Very dissatisfied=11, 2=0, Neutral=5, Satisfied=11, Very satisfied=5"
    );
    let team = &imported.dataset.outline().questionnaire.questions()[3];
    assert_eq!(team.doubts, [domain::Doubt::SplitByLanguage]);
}

#[test]
fn lettered_options_keep_their_order() {
    for (labels, kind) in [
        ("d) Poor|c) Average|b) Good|a) Excellent", "scale"),
        ("a. Walking|b. Bus|c. Car", "single"),
    ] {
        let question = chosen_evenly(labels);
        assert_eq!((&*labels_of(&question), &*question.kind().to_string()), (labels, kind));
    }
}

#[test]
fn words_outweigh_numbers_that_contradict_them() {
    let labels = "Disagree (2)|Somewhat disagree (3)|Neutral (4)|Somewhat agree (8)|Agree (5)";
    assert_eq!(labels_of(&chosen_evenly(labels)), labels);
}

#[test]
fn a_non_answer_is_a_point_if_the_others_grade_its_word() {
    let labels = "Not applicable|Slightly applicable|Very applicable";
    assert_eq!(labels_of(&chosen_evenly(labels)), labels);
}

#[test]
fn amounts_and_times_are_listed_from_low_to_high() {
    for labels in [
        "Just me|2-10|11-50|More than 50",
        "Under £10k|£10k - £500k|Over £1m",
        "Less than a mile|1-2 miles|3-5 miles",
        "Less than an hour|1-2 hours|3-4 hours",
        "Once in 3 months|Once a month|Once in 2 weeks|Daily",
        "100万円未満|500万円未満|1,000万円以上",
    ] {
        assert_eq!(labels_of(&chosen_evenly(labels)), labels);
    }
}

#[test]
fn states_are_not_taken_for_non_answers() {
    let labels = "CA|DE|NC|ND|NE|NY|OR|TX";
    assert!(!labels_of(&chosen_evenly(labels)).contains('?'));
}

#[test]
fn a_slip_in_one_column_adds_no_point_to_the_others() {
    let scale =
        ["Strongly disagree", "Somewhat disagree", "Neutral", "Somewhat agree", "Strongly agree"];
    let rows = scale.map(|point| format!("3 * {}", [point; 4].join(","))).join("\n");
    for slip in ["Disagree", "Somehwhat agree"] {
        let imported = read(&format!("Tea,Cake,Soup,Figs\n{rows}\nNeutral,Neutral,Neutral,{slip}"));
        let tea = &imported.dataset.outline().questionnaire.questions()[0];
        assert_eq!(labels_of(tea), scale.join("|"), "{slip}");
    }
}
