//! Infers kinds, gates, weights and identifiers from the cells of a plain table.

use domain::{DateOrder, Field};
use import::Input;

use crate::support::*;

fn kind_of(header: &str, cells: &str) -> String {
    kinds(&read(&format!("{header}\n{}", cells.replace('|', "\n")))).remove(0)
}

#[test]
fn kinds_follow_the_cells_and_the_wording() {
    for (header, cells, kind) in [
        ("How hard was setup?", "0|3|7|10|10", "scale"),
        ("Would you recommend us?", "0|3|7|10|10", "nps"),
        ("Zou u ons aanbevelen?", "6|8|9|10", "nps"),
        ("Would you recommend us?", "1|3|4|5|5", "scale"),
        ("Would you recommend us (1-10)?", "1|3|9|10", "scale"),
        ("Recommend?", "10 - Extremely likely|9|7|0 - Not at all likely", "nps"),
        ("How many children do you have?", "0|1|2|3|2", "number"),
        ("How many people did you recommend us to?", "0|1|2|8|10", "number"),
        ("What would you be willing to pay?", "0|5|10", "number"),
        ("Date of visit", "45392|45393|45400", "date"),
        ("visit_date", "45392|45393|45400", "date"),
        ("Pay at start date", "45392|45393|45400", "number"),
        ("What do you spend on a date?", "15000|20000|25500", "number"),
        ("Sales to date", "45392|45393|45400", "number"),
        ("Salary", "45392|45393|45400", "number"),
        ("team", "1|2|3|3|2|1", "single"),
        ("Visits", "1|1|2|2|3+|3+", "single"),
        ("Stay", "1 star|3 stars|4 stars|5 stars", "scale"),
        ("Stay", "1 night|1 night|2 nights|2 nights", "single"),
        ("Born", "1990-04-01|2 March 1985|14/07/2001", "date"),
        ("Town", "\"Leeds, UK\"|\"Leeds, UK\"|\"York, UK\"|\"York, UK\"", "single"),
        ("Pay", "\"$10,000 - $19,999\"|\"$10,000 - $19,999\"|\"$20,000+\"|\"$20,000+\"", "single"),
    ] {
        assert_eq!(kind_of(header, cells), kind, "{header}: {cells}");
    }
}

#[test]
fn free_text_never_becomes_options() {
    for cells in [
        "My manager shouts at me",
        "Too loud|Too cold|Fine",
        "No|no|None|none|I was passed over for promotion|The night shift is unsafe",
        "I am the only one on nights here|I am the only one on nights here|Pay is late again this month",
    ] {
        assert_eq!(kind_of("Q7", cells), "text", "{cells}");
    }
}

#[test]
fn labels_are_cleaned_and_redacted() {
    let imported = read("Source\n2 * Mail pat@example.org\n3 * Wi\u{200b}ki\u{1b}[31m");
    assert_questions(&imported.dataset, &["Source single: Mail [email]=2, Wiki=3"]);
    let definition = serde_json::to_string(&imported.dataset.outline().questionnaire).unwrap();
    assert!(!definition.contains("example.org"));
}

#[test]
fn the_report_is_safe_to_print() {
    let imported =
        read("\"Lun\u{1b}[2Jch\nmenu\",e\u{202e}mail\n2 * Soup,a@example.org\nSoup,b@example.org");
    let text = imported.report.to_string();
    assert!(!text.contains(['\u{1b}', '\u{202e}']) && !text.contains("example.org"), "{text:?}");
}

#[test]
fn dont_know_is_missing_only_on_a_scale() {
    let imported = read(
        "
        Helpful,Pets,Speed
        2 * Agree,None,4
        2 * Strongly disagree,Don't know,99
        Don't know,None,n/a",
    );
    assert_questions(
        &imported.dataset,
        &[
            "Helpful scale: Strongly disagree=2, 2=0, 3=0, Agree=2, 5=0, ?Don't know=1",
            "Pets single: None=3, Don't know=2",
            "Speed scale: 1=0, 2=0, 3=0, 4=2, 5=0, ?99=2",
        ],
    );
}

#[test]
fn a_stray_text_among_numbers_is_kept_beside_them() {
    let imported = read("Age\n5 * 30\n5 * 41 years\nforty");
    assert_eq!(describe(&imported.dataset)[1], "Age_other text if Age is Other: forty");
    assert_eq!(imported.dataset.get(Field::Answer(0)).unwrap().chose(0).count(), 1);
}

#[test]
fn identifiers_are_found_by_header_or_by_content() {
    let imported = read("
        a,b,c,d,e,Your name,Revenue,Company name,Email
        x@example.org,+31 6 5550 1234,192.0.2.1,\"52.3702, 4.8952\",Mary Quill,Zed,1234567891,Acme,Yes
        y@example.org,+31 6 5550 4321,192.0.2.9,\"51.9244, 4.4777\",John Fenn,Yul,52345678,Acme,No
        z@example.org,+44 20 5550 1111,192.0.2.7,\"53.2194, 6.5665\",Ines Oduya,Xan,9100,Bolt,Yes");
    assert_eq!(identifiers(&imported), ["a", "b", "c", "d", "e", "Your name"]);
}

#[test]
fn what_people_weigh_is_not_a_survey_weight() {
    let weight = |cells: &str| read(&format!("Lunch,weight\n{cells}")).report.weight;
    assert_eq!(weight("Soup,0.4\nSoup,1.6").as_deref(), Some("weight"));
    assert_eq!(weight("Soup,61.5\nSoup,88.2"), None);
}

#[test]
fn a_plain_gate_is_inferred_and_removes_no_answer() {
    let imported = read(
        "
        Eats steak,Doneness,Region
        30 * Yes,Rare,North
        30 * Yes,Well,South
        3 * Yes,,South
        No,Well,North
        20 * No,,North
        20 * No,,South",
    );
    assert_eq!(
        describe(&imported.dataset)[1],
        "Doneness single if Eats steak is Yes: Rare=30, Well=31"
    );
    assert_eq!(imported.report.inferred_gates.len(), 1);
}

#[test]
fn skipping_is_not_a_gate() {
    for rows in ["30 * Yes,Rare\n25 * Yes,\n15 * No,Rare\n25 * No,", "3 * Yes,Rare\n2 * No,"] {
        assert_eq!(read(&format!("Eats steak,Doneness\n{rows}")).report.inferred_gates, []);
    }
}

#[test]
fn ambiguous_dates_wait_and_the_rest_opens() {
    let text = "Timestamp,Lunch\n03/04/2026 10:00:00,Soup\n04/05/2026 10:00:00,Soup\n";
    let imported = read(text);
    assert_questions(&imported.dataset, &["Lunch single: Soup=2"]);
    assert_eq!(imported.dataset.outline().waiting[0].field, Field::SubmittedAt);
    assert!(imported.report.waiting[0].contains("--date-order"));
    for (order, first) in [
        (DateOrder::DayFirst, "2026-04-03T10:00:00Z"),
        (DateOrder::MonthFirst, "2026-03-04T10:00:00Z"),
    ] {
        let settled = read_input(Input {
            date_order: Some(order),
            ..Input::new("poll.csv", text.as_bytes())
        });
        assert_eq!(submitted(&settled.dataset)[0], first);
    }
}

#[test]
fn a_late_cell_counts_as_much_as_an_early_one() {
    let amounts: String = (0..4000).map(|amount| format!("{amount}.5\n")).collect();
    let imported = read(&format!("Spend\n{amounts}a fortune"));
    assert_eq!(describe(&imported.dataset)[1], "Spend_other text if Spend is Other: a fortune");
}

#[test]
fn what_one_person_typed_into_a_form_is_not_a_label() {
    let imported = read(
        "
        Timestamp,Team,Kit
        3 * 2026-01-05 10:00:00,Sales,Pen;Ink
        3 * 2026-01-05 10:00:00,Support,Ink
        2 * 2026-01-05 10:00:00,night shift,Pen
        2026-01-05 10:00:00,Acting CFO,Pad;Ink;Wheelchair",
    );
    let lines = describe(&imported.dataset);
    assert_eq!(lines[0], "Team single: Sales=3, Support=3, Other=3");
    assert_eq!(lines[2], "Kit multi: Ink=7, Pad=1, Pen=5, Other=1");
}

#[test]
fn what_a_few_people_typed_alike_is_not_a_label_either() {
    for (answers, expected) in [
        ("4 * night shift", "Other=4"),
        ("3 * Mary Quill", "Other=3"),
        ("3 * Ask pat@example.org", "Other=3"),
        ("Night shift|2 * Night Shift", "Other=3"),
        ("4 * I was moved after my complaint about the rota", "Other=4"),
        ("3 * Night shift|Acting CFO|Post room", "Other=5"),
        // Either nothing shows that these were typed, or so many gave them that they identify
        // nobody.
        ("3 * Stores and yard|Acting CFO|Post room", "Stores and yard=3, Other=2"),
        ("2 * Stores", "Stores=2"),
        ("5 * Stores|Acting CFO|Post room", "Stores=5, Other=2"),
    ] {
        let question = form_question(&format!("40 * Admin|40 * Sales|{answers}"));
        assert_eq!(question, format!("Q single: Admin=40, Sales=40, {expected}"));
    }
}

/// The question that is inferred from a form with one column. `|` separates its cells.
fn form_question(cells: &str) -> String {
    let cells = file(&cells.replace('|', "\n"));
    let rows: String =
        cells.lines().map(|cell| format!("2026-01-05 10:00:00,\"{cell}\"\n")).collect();
    describe(&read(&format!("Timestamp,Q\n{rows}")).dataset).remove(0)
}

#[test]
fn an_option_that_few_chose_stays_an_option() {
    for (cells, expected) in [
        (
            "60 * Oak|50 * Ash|4 * Elm|2 * Yew|Fir|Box|Lime|Pine",
            "single: Ash=50, Elm=4, Oak=60, Yew=2, Other=4",
        ),
        (
            "60 * Oak|50 * Ash|4 * Elm|3 * Yew|3 * Fir|2 * Box|2 * Lime|Pine",
            "single: Ash=50, Box=2, Elm=4, Fir=3, Lime=2, Oak=60, Pine=1, Yew=3",
        ),
        (
            "90 * Oak|90 * Ash|3 * Elm|3 * Yew|3 * Fir|Box|Lime|Pine|no trees here",
            "single: Ash=90, Elm=3, Fir=3, Oak=90, Yew=3, Other=4",
        ),
        ("6 * Oak|5 * Ash|3 * Elm|ELM", "single: Ash=5, Elm=4, Oak=6"),
        ("8 * Emacs|6 * Kate|4 * nano|3 * vi", "single: Emacs=8, Kate=6, nano=4, vi=3"),
        (
            "30 * By bus|30 * On foot|2 * By boat|2 * In a shared car|dad drives|skates",
            "single: By boat=2, By bus=30, In a shared car=2, On foot=30, Other=2",
        ),
        (
            "40 * Pen, Ink|40 * Ink|Pen, Pad, Nib, Ink|Ink, Pad|Nib|Ink, my own|a quill|a slate",
            "multi: Ink=83, Nib=2, Pad=2, Pen=41, Other=3",
        ),
    ] {
        assert_eq!(form_question(cells), format!("Q {expected}"));
    }
}

#[test]
fn a_write_in_that_borrows_the_words_of_the_options_is_no_option() {
    assert_eq!(
        form_question("40 * Red bus|40 * Blue tram|Red tram|Skis|Horse|Canoe|Sled|Taxi"),
        "Q single: Blue tram=40, Red bus=40, Other=6"
    );
}

#[test]
fn ticks_are_cut_where_their_pieces_also_occur_apart() {
    for (cells, expected) in [
        ("9 * Git|9 * Make|2 * Git, curl|9 * Git, Make", "Git=20, Make=18, Other=2"),
        (
            "9 * Ink, pens, etc.|9 * Tape, pins, etc.|9 * Ink, pens, etc., Tape, pins, etc.",
            "Ink, pens, etc.=18, Tape, pins, etc.=18",
        ),
        (
            "9 * Ink https://example.org/a|9 * Pen https://example.org/b|9 * Ink https://example.org/a, Pen https://example.org/b",
            "Ink [url]=18, Pen [url]=18",
        ),
    ] {
        assert_eq!(form_question(cells), format!("Q multi: {expected}"));
    }
}

#[test]
fn codes_for_no_answer_do_not_make_a_box_a_list() {
    let typed = ["fair", "rodeo", "parade", "harvest", "regatta"].map(|own| format!("5,6,7,{own}"));
    let imported = read(&format!("A,B,C,Event\n30 * 99,99,99,99\n{}", typed.join("\n")));
    assert_eq!(kinds(&imported)[3], "text");
}

#[test]
fn a_short_code_among_codes_is_an_answer() {
    assert_eq!(column("State", "5 * NC|5 * NY"), "State single: NC=5, NY=5");
}

#[test]
fn a_rare_tick_is_an_option_if_another_follows_it() {
    let imported = read(
        r#"
        Timestamp,Kit
        30 * 2026-01-05 10:00:00,"Pen, Ink"
        30 * 2026-01-05 10:00:00,Ink
        2 * 2026-01-05 10:00:00,"Pad, Ink"
        2026-01-05 10:00:00,Pad
        2 * 2026-01-05 10:00:00,"Pen, Hearing aid"
        2026-01-05 10:00:00,Hearing aid
        2026-01-05 10:00:00,Wheelchair
        2026-01-05 10:00:00,Quill"#,
    );
    assert_eq!(describe(&imported.dataset)[0], "Kit multi: Ink=62, Pad=3, Pen=32, Other=5");
}

#[test]
fn a_numbered_scale_that_starts_at_its_high_end_is_reversed() {
    let imported = read("Fair\n1 - Strongly agree\n2 * 2\n3 * 4\n4 * 5 - Strongly disagree");
    assert_questions(
        &imported.dataset,
        &["Fair scale: 5 - Strongly disagree=4, 4=3, 3=0, 2=2, 1 - Strongly agree=1"],
    );
    let imported = read("Fair\n1 - Strongly agree\n2 - Agree\n3 - Neutral");
    assert!(describe(&imported.dataset)[0].ends_with("2 - Agree=1, 1 - Strongly agree=1"));
    let imported = read("Hard\n1 - Not difficult\n2\n3\n4 - Very difficult");
    assert!(describe(&imported.dataset)[0].starts_with("Hard scale: 1 - Not difficult=1"));
}

#[test]
fn codes_for_no_answer_are_not_quantities() {
    let imported = read("Age,Balance\n30,-99\n-99,-20\n999,999\n41,15");
    let missing =
        |at: usize| imported.dataset.outline().questionnaire.questions()[at].choices().len();
    assert_eq!((missing(0), missing(1)), (2, 0));
}

#[test]
fn numbered_columns_with_options_of_their_own_are_not_a_ranking() {
    let imported = read("q_1,q_2\n20 * Red,Cat\n20 * Blue,Dog");
    assert_eq!(kinds(&imported), ["single", "single"]);
}

#[test]
fn other_peoples_names_and_addresses_are_identifiers_too() {
    let imported = read(
        "
        Name of the parent,Name2,Billing address,Matrikelnummer,Name of the course
        Zed Oduya,Zed,1 Mill Lane,230011,Algebra
        Yul Fenn,Yul,2 Mill Lane,230012,Botany
        Xan Quill,Xan,3 Mill Lane,230013,Chemistry",
    );
    assert_eq!(
        identifiers(&imported),
        ["Name of the parent", "Name2", "Billing address", "Matrikelnummer"]
    );
}

#[test]
fn a_band_that_one_person_chose_is_an_option() {
    let imported =
        read("Timestamp,Stay\n3 * 2026-01-05 10:00:00,1-5\n2026-01-05 10:00:00,More than 5 years");
    assert_questions(&imported.dataset, &["Stay single: 1-5=3, More than 5 years=1"]);
}

#[test]
fn a_cue_in_a_whole_question_does_not_make_its_answers_identifiers() {
    let rows = (0..30).map(|row| format!("{},No\n{},None", row * 3 - 40, 39 - row * 3));
    let imported = read(&format!(
        "How well did the plan that you made address the problem?,Any feedback? Or write on Prolific
         {}\n5,The third page took a long time to load for me",
        Vec::from_iter(rows).join("\n")
    ));
    assert_eq!(identifiers(&imported), [""; 0]);
}

#[test]
fn a_list_as_a_program_writes_it_holds_ticks() {
    for (both, one) in [
        (r#""[""Tea, green"",""Cake""]""#, r#""[""Cake""]""#),
        (r#""['Tea, green', 'Cake']""#, "['Cake']"),
    ] {
        let imported = read(&format!("Order,Site\n3 * {both},Ely\n2 * {one},Ely\n[],Ely"));
        assert_eq!(describe(&imported.dataset)[0], "Order multi: Cake=5, Tea, green=3");
    }
}

#[test]
fn a_label_with_several_commas_is_one_option() {
    let long = "Sites such as blogs, Twitter, Slack, or forums";
    let cells = format!(
        "6 * \"Books, {long}\"|5 * \"{long}\"|6 * Books|5 * \"Friends, Slack\"|5 * Friends"
    );
    assert!(
        column("Help", &cells).ends_with(&format!("{long}=11, Slack=5")),
        "{}",
        column("Help", &cells)
    );
}
