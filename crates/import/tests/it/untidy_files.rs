//! An untidy file gives the same result as the clean one, or an error that names the cause.

use domain::DecimalMark;
use import::{Format, Input, List, RowsLeftOut, limits};

use crate::support::*;

const CLEAN: &str = "Lunch,Wait,Paid\nSoup,2.5,1200\nSoup,4,30\nRice,11,7\nRice,0.25,8\n";

#[test]
fn other_spellings_give_the_same_answers() {
    let expected = describe(&read(CLEAN).dataset);
    for text in [
        "Lunch;Wait;Paid\r\nSoup;2,5;1.200\r\nSoup;4;30\r\nRice;11;7\r\nRice;0,25;8".to_owned(),
        CLEAN.replace(',', "\t").replace('\n', "\r"),
        CLEAN.replace(',', " , ").replace("Rice , 11", "RICE\u{a0}, 11.0").replace("RICE", "Rice."),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace("\nRice,11", "\n\n,,\n   \nRice,11"),
        CLEAN.replace("\nRice,11", "\nLunch,Wait,Paid\nRice,11"),
        CLEAN.replace("1200", "\"1,200.0\""),
        format!("\u{feff}sep=,\n{CLEAN}"),
        format!("Canteen poll\n\n{CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
        CLEAN.replace("Paid\n", "Paid\n,min,EUR\n"),
        format!("Canteen poll,,\nExported,2026-01-05,\n,,\n{CLEAN}"),
        CLEAN.replace("Paid\n", "Paid\n,-,$\n"),
        CLEAN.replace("Soup,", "\"Soup\", ").replace(",7", ",  \"7\""),
        format!("{CLEAN}Total,17.75,1245\n"),
    ] {
        let imported = import::read(Input::new("poll.csv", text.as_bytes())).unwrap();
        let lines: Vec<String> =
            describe(&imported.dataset).iter().map(|line| line.replace("Rice.", "Rice")).collect();
        assert_eq!(lines, expected, "{text:?}");
    }
}

#[test]
fn a_row_of_units_is_not_a_response_or_a_question() {
    for units in [",min", "text,[minutes]", "-,in hours", ",-", ",%", ",(0-60)"] {
        let imported = read(&format!("Lunch,Wait\n{units}\nSoup,2.5\nSoup,40"));
        assert_questions(&imported.dataset, &["Lunch single: Soup=2", "Wait number: 2.5, 40"]);
        assert_eq!(imported.report.questions[1].text, "Wait");
        assert_eq!(imported.report.rows_left_out, [RowsLeftOut { reason: "units", count: 1 }]);
    }
    assert_questions(&read("Wait\nmin\n2.5\n40").dataset, &["Wait number: 2.5, 40"]);
    let form = read("Timestamp,Wait\n,min\n2026-01-05 10:00:00,2.5");
    assert_eq!((form.report.format, form.report.responses), (Format::GoogleForms, 1));
}

#[test]
fn a_first_response_is_not_taken_for_units_or_texts() {
    for first in ["Soup,min", "Rice,-", ",NA", ",(12)", "Soup,forty", ",(don't know)"] {
        let imported = read(&format!("Lunch,Wait\n{first}\n5 * Soup,2.5\n5 * Dal,40"));
        assert_eq!(imported.report.responses, 11, "{first}");
    }
    for text in [
        "Sex,Age\nF,-\nM,33\nM,41\nM,29",
        "Size,Count\nL,(a few)\nM,3\nS,4\nM,2",
        "Paid per,Sum\nweek,-\nmonth,30\nmonth,40\nyear,20",
        "Hours\n1-2\n3\n4\n8",
        "Age,Pets\n?,None\n30,1\n41,2\n52,1",
        "Team,Ask,Ask too\nLegal,Any news?,When?\nOps,More desks,\nOps,A bonus?,\nOps,Tea,Soon",
    ] {
        assert_eq!(read(text).report.responses, 4, "{text}");
    }
    for first in ["Rice,None", "Rice,30ish"] {
        let imported = read(&format!("Lunch,Wait\n{first}\n5 * Soup,2.5\n5 * Dal,40"));
        assert_eq!(imported.report.responses, 11, "{first}");
    }
}

#[test]
fn a_row_of_question_texts_gives_the_wording() {
    for rows in ["5 * Soup,2.5\n5 * Dal,40", "5 * Soup,Yes\n5 * Dal,No"] {
        let report = read(&format!("q1,q2\nWhat did you eat?,Did you wait?\n{rows}")).report;
        assert_eq!((report.responses, &*report.questions[0].text), (10, "What did you eat?"));
    }
    assert_eq!(read("q1,q2\nage,wait\n5 * 30,2.5\n5 * 41,40").report.responses, 10);
}

#[test]
fn lines_above_a_single_column_are_not_responses() {
    for (above, table) in [
        ("Canteen poll 2026", "Wait\n2.5\n40\n7"),
        ("Canteen poll\nSecond floor only", "Wait\n2.5\n40\n7"),
        ("Canteen poll\n", "What did you eat?\nSoup\nDal\nDal"),
        ("Canteen\nExported 5 January 2026", "Lunch\nSoup\nDal\nDal"),
        ("# Exported: 2026-01-05\n# Source: Canteen", "Lunch\nSoup\nDal\nDal"),
        ("Canteen poll 2026\n", "Remarks\nToo loud\nToo cold\nFine"),
        ("Staff\n", "email\na@example.org\nb@example.org\nc@example.org"),
    ] {
        let list = List::read(format!("{above}\n{table}").as_bytes()).unwrap();
        let lines: Vec<String> = list.headers.into_iter().chain(list.rows.concat()).collect();
        assert_eq!(lines.join("\n"), table, "{above}");
    }
}

#[test]
fn a_header_that_may_be_a_title_is_kept_and_named() {
    for (text, is_doubtful) in [
        ("Canteen\nWait\n2.5\n40\n7", true),
        ("Canteen poll\nLunch\nSoup\nDal\nDal", true),
        ("How long did you wait?\nages\n2.5\n40\n7", false),
        ("Notes on the survey\nWhy so long?\nToo many grids\nGood fun\nFine", true),
        ("Responses\n\nToo loud\nToo cold\nKind staff\nSlow", true),
        ("Lunch\n\nRice\nSoup\nSoup\nDal", true),
        ("Anything else?\n\nWhy no fish?\nToo cold\nKind staff\nSlow", false),
        ("Anything else?\nSurvey was shorter in 2025\nToo cold\nKind staff\nSlow", false),
        ("Remarks\nSurvey was shorter in 2025\nToo cold\nKind staff\nSlow", false),
        ("# of visits\nnone\n2\n40\n7", false),
        ("Remarks\n#Hungry\nToo loud\nToo cold\nFine", false),
        ("Source: who told you?\nA friend\nRadio\nRadio\nRadio", false),
        ("Remarks\nWhy so slow?\nToo loud\nToo cold\nFine", false),
    ] {
        let report = read(text).report;
        assert_eq!(report.responses, 4, "{text}");
        assert_eq!(report.notes.concat().contains("If it is a title"), is_doubtful, "{text}");
    }
}

#[test]
fn words_above_numbers_in_one_column_are_responses() {
    for header in ["How old are you?", "Age"] {
        assert_eq!(read(&format!("{header}\nfifty\nsixty-one\n25\n31\n47")).report.responses, 5);
    }
}

#[test]
fn a_stray_quote_after_a_space_swallows_no_rows() {
    for text in [
        "Score, Remark\n3, \"Good\n4, fine\n2, slow\n5, a screen of 27\"",
        "Score, Team, Age\n1, Ops, 30\n2, \", 41\n3, \", 52\n4, Ops, 63",
    ] {
        assert_eq!(read(text).report.responses, 4, "{text}");
    }
}

#[test]
fn what_only_looks_like_a_shared_unit_gives_no_numbers() {
    for cells in [
        "$2M\n$1.5M\n$4M\n$750000",
        "$2 M\n$1.5 M\n$4 M",
        "1 hour\n2 hours\n3 hours\n45\n30",
        "30 min\n45 min\n50 min\n1",
        "60s\n70s\n80s\n2000s",
    ] {
        assert_eq!(kinds(&read(&format!("Q\n{cells}"))), ["text"], "{cells}");
    }
}

#[test]
fn numbers_may_share_a_unit_but_not_mix_two() {
    let imported = read("Wait\n2.5 min\n40 mins\n7\n12min");
    assert_questions(&imported.dataset, &["Wait number: 2.5, 40, 7, 12"]);
    assert_eq!(kinds(&read("Wait\n25 min\n40 min\n2 hours\n3 hours")), ["text"]);
    assert_eq!(kinds(&read("Wait\n4 * 15 min\n4 * 30 min")), ["single"]);
}

#[test]
fn a_definition_may_come_in_a_code_fence() {
    let definition =
        "```json\n{ \"questions\": [{ \"code\": \"Lunch\", \"kind\": \"text\" }] }\n```\n";
    assert_questions(&read_with("Lunch\nSoup", definition).dataset, &["Lunch text: Soup"]);
}

#[test]
fn a_legacy_encoding_is_decoded() {
    let bytes = b"R\xe9gion\nH\xe9rault\nH\xe9rault\nC\xf4te d'Or\nC\xf4te d'Or\n";
    assert_questions(
        &read_input(Input::new("poll.csv", bytes)).dataset,
        &["Région single: Côte d'Or=2, Hérault=2"],
    );
}

#[test]
fn one_column_may_hold_any_separator() {
    assert_questions(&read("Wait\n2,5\n0,25\n4").dataset, &["Wait number: 2.5, 0.25, 4"]);
    assert_questions(
        &read("Kit\nPen;Ink\nPen\nInk;Pad\nPad").dataset,
        &["Kit multi: Ink=2, Pad=2, Pen=2"],
    );
}

#[test]
fn a_number_that_could_be_either_waits_for_the_decimal_mark() {
    let text = "Spend,Lunch\n\"1,250\",Soup\n30,Soup";
    let imported = read(text);
    assert_questions(&imported.dataset, &["Spend number: ", "Lunch single: Soup=2"]);
    assert!(imported.report.waiting[0].contains("decimal_mark"));
    for (mark, expected) in
        [("point", "Spend number: 1250, 30"), ("comma", "Spend number: 1.25, 30")]
    {
        let definition = format!(
            r#"{{ "decimal_mark": "{mark}", "questions": [{{ "code": "Spend", "kind": "number" }}] }}"#
        );
        assert_questions(&read_with(text, &definition).dataset, &[expected]);
    }
}

#[test]
fn round_thousands_are_not_taken_for_ratings() {
    let text = b"Spend;Lunch\n1.000;Soup\n3.000;Soup\n5.000;Soup\n";
    for (decimal_mark, expected) in [
        (None, "Spend number: "),
        (Some(DecimalMark::Comma), "Spend number: 1000, 3000, 5000"),
        (Some(DecimalMark::Point), "Spend scale: 1=1, 2=0, 3=1, 4=0, 5=1"),
    ] {
        let imported = read_input(Input { decimal_mark, ..Input::new("poll.csv", text) });
        assert_eq!(describe(&imported.dataset)[0], expected);
    }
}

#[test]
fn the_other_columns_or_the_separator_settle_such_a_number() {
    for (text, expected) in [
        ("Spend,Wait\n\"1,250\",2.5\n30,4", "1250, 30"),
        ("Spend,Wait\n\"1,250\",\"2,5\"\n30,4", "1.25, 30"),
        ("Spend;Wait\n1.250;2,5\n30;4", "1250, 30"),
        ("Spend;Wait\n1,250;3\n30;4", "1.25, 30"),
        ("Spend,Wait\n1.250,3\n30,4", "1.25, 30"),
        ("Spend,Wait\n\"$1,250\",3\n$30,4", "1250, 30"),
        ("Spend;Wait\n1.250;3\n30;4", ""),
    ] {
        assert_eq!(describe(&read(text).dataset)[0], format!("Spend number: {expected}"), "{text}");
    }
}

#[test]
fn of_rows_with_one_id_the_last_counts() {
    let imported = read("_id,Lunch\nb,Soup\na,Rice\nb,Rice");
    assert_questions(&imported.dataset, &["Lunch single: Rice=2"]);
    assert_eq!(imported.report.rows_left_out[0].count, 1);
}

#[test]
fn broken_files_are_refused_with_their_line() {
    for (text, message) in [
        (
            "a,b\n1,\"two\nlines\"\n2,x\n3,x\n4,x\n5,x\n6,x,y\n",
            "line 8: the row has 3 cells under 2 headers",
        ),
        ("a,b\n1,x\n2,\"cut o", "line 3: a quote opens here and never closes"),
        ("a,b,c\n1,x,y\n2,x,y\n3,x,y\n4,x", "line 5: the file ends in the middle of a row"),
        ("", "the file holds no table"),
        ("a,b\n", "the file has a header but no responses"),
        ("_id,b\n1,\n", "no column holds answers"),
        ("PK\u{3}\u{4}nonsense", "the file cannot be read as an XLSX workbook"),
        ("$FL2nonsense", "the file cannot be read as an SPSS file"),
    ] {
        let refusal = refusal(text, None);
        assert!(refusal.starts_with(message), "{text:?}: {refusal}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let long_cell = format!("a,b\n1,{}\n", "x".repeat(limits::CELL_BYTES + 1));
    assert_eq!(
        refusal(&long_cell, None),
        "line 2: a cell's length in bytes is over the limit of 1000000"
    );
    let wide = "a,".repeat(limits::COLUMNS + 1);
    assert_eq!(refusal(&wide, None), "the number of columns is over the limit of 50000");
}

#[test]
fn a_list_is_read_as_a_survey_is() {
    let list = List::read(
        "Cellar\n\nName;Style;Style;\nCôte Brune; Red ;Dry;\n;;;\nHill Top;White;;\n".as_bytes(),
    )
    .unwrap();
    assert_eq!(list.headers, ["Name", "Style", "Style (2)"]);
    assert_eq!(list.rows, [["Côte Brune", "Red", "Dry"], ["Hill Top", "White", ""]]);
}
