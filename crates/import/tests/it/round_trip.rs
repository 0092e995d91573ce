//! Generated surveys are written as each platform writes them, and must come back as they were.

use std::collections::BTreeSet;

use domain::{Answer, Dataset, Field, Kind};
use fastrand::Rng;
use import::{Format, Input};

use crate::support::read_input;

const THINGS: [&str; 7] =
    ["Bus", "Tram (day, night)", "Café", "5\" wheel", "None", "Walk & run", "Ferry"];
const AGREEMENT: [&str; 5] =
    ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"];
const WORDS: [&str; 8] =
    ["late", "the \"new\" desk", "so, so", "line\nbreak", "naïve", "a;b", "tab\there", "fine"];

/// A question with each respondent's ticks, or their one answer.
struct Generated {
    kind: Kind,
    text: String,
    options: Vec<&'static str>,
    answers: Vec<Vec<String>>,
}

fn generate(random: &mut Rng, number: usize, rows: usize) -> Generated {
    let kind = [Kind::Single, Kind::Multi, Kind::Scale, Kind::Nps, Kind::Number, Kind::Text]
        [random.usize(..6)];
    let mut options = THINGS.to_vec();
    random.shuffle(&mut options);
    options.truncate(random.usize(3..=5));
    let mut answer = |row: usize| match kind {
        _ if random.usize(..10) == 0 => Vec::new(),
        Kind::Single => vec![options[random.usize(..options.len())].to_owned()],
        Kind::Multi => {
            options.iter().filter(|_| random.bool()).map(|&option| option.to_owned()).collect()
        }
        Kind::Scale => vec![AGREEMENT[random.usize(..5)].to_owned()],
        Kind::Nps => vec![random.usize(..=10).to_string()],
        Kind::Number => vec![(f64::from(random.i32(-500..5000)) / 4.0).to_string()],
        _ => vec![format!("I found it {} on day {row}", WORDS[random.usize(..WORDS.len())])],
    };
    let answers = (0..rows).map(&mut answer).collect();
    let text = format!(
        "Would you {} thing {number}?",
        if kind == Kind::Nps { "recommend" } else { "judge" }
    );
    Generated { kind, text, options, answers }
}

/// A column's header rows, then its cells.
type Column = Vec<String>;

fn column(header: &[&str], cells: impl Iterator<Item = String>) -> Column {
    header.iter().map(|&name| name.to_owned()).chain(cells).collect()
}

fn metadata(format: Format, rows: usize) -> Vec<Column> {
    let id = |header: &[&str]| column(header, (1..=rows).map(|row| row.to_string()));
    let time = |header: &[&str]| {
        column(header, (0..rows).map(|row| format!("2026-03-21 10:{:02}:00", row % 60)))
    };
    let same = |header: &[&str], cell: &str| column(header, (0..rows).map(|_| cell.to_owned()));
    match format {
        Format::Qualtrics => {
            vec![id(&["ResponseId", "Response ID", r#"{"ImportId":"_recordId"}"#])]
        }
        Format::SurveyMonkey => vec![id(&["Respondent ID", ""])],
        Format::GoogleForms => vec![time(&["Timestamp"])],
        Format::MicrosoftForms => {
            vec![
                id(&["ID"]),
                time(&["Start time"]),
                time(&["Completion time"]),
                same(&["Email"], "anonymous"),
                same(&["Name"], ""),
            ]
        }
        Format::Typeform => vec![id(&["#"]), same(&["Network ID"], "n1")],
        Format::LimeSurvey => {
            vec![id(&["Response ID"]), time(&["Date submitted"]), same(&["Last page"], "1")]
        }
        _ => vec![id(&["_id"])],
    }
}

fn columns(format: Format, number: usize, question: &Generated) -> Vec<Column> {
    let Generated { kind, text, options, answers } = question;
    let joined = |separator: &'static str| answers.iter().map(move |answer| answer.join(separator));
    let spread = |header: &dyn Fn(usize, &str) -> Vec<String>,
                  cell: &dyn Fn(&str, bool) -> String| {
        let each = options.iter().enumerate().map(|(at, option)| {
            let cells =
                answers.iter().map(|ticks| cell(option, ticks.iter().any(|tick| tick == option)));
            header(at, option).into_iter().chain(cells).collect()
        });
        each.collect()
    };
    match (format, kind) {
        (Format::Qualtrics, _) => {
            let suffix = if matches!(kind, Kind::Text | Kind::Number) { "_TEXT" } else { "" };
            vec![column(
                &[&format!("Q{number}"), text, &format!(r#"{{"ImportId":"QID{number}{suffix}"}}"#)],
                joined(","),
            )]
        }
        (Format::SurveyMonkey, Kind::Multi) => spread(
            &|at, option| {
                vec![if at == 0 { text.clone() } else { String::new() }, option.to_owned()]
            },
            &|option, is_ticked| option.repeat(is_ticked.into()),
        ),
        (Format::SurveyMonkey, Kind::Text | Kind::Number) => {
            vec![column(&[text, "Open-Ended Response"], joined(""))]
        }
        (Format::SurveyMonkey, _) => vec![column(&[text, "Response"], joined(""))],
        (Format::LimeSurvey, Kind::Multi) => {
            spread(&|_, option| vec![format!("{text} [{option}]")], &|_, is_ticked| {
                if is_ticked { "Yes" } else { "No" }.to_owned()
            })
        }
        (Format::MicrosoftForms, Kind::Multi) => {
            vec![column(
                &[text],
                answers.iter().map(|ticks| ticks.iter().map(|tick| format!("{tick};")).collect()),
            )]
        }
        (Format::GoogleForms | Format::Typeform, _) => vec![column(&[text], joined(", "))],
        _ => vec![column(&[text], joined(";"))],
    }
}

fn write(columns: &[Column], random: &mut Rng) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b",;\t"[random.usize(..3)])
        .quote_style([csv::QuoteStyle::Always, csv::QuoteStyle::Necessary][random.usize(..2)])
        .from_writer(Vec::new());
    (0..columns[0].len())
        .for_each(|row| writer.write_record(columns.iter().map(|column| &column[row])).unwrap());
    writer.into_inner().unwrap()
}

fn assert_same(dataset: &Dataset, index: usize, expected: &Generated) {
    let question = &dataset.outline().questionnaire.questions()[index];
    assert_eq!((question.kind(), &question.text), (expected.kind, &expected.text));
    for (row, said) in expected.answers.iter().enumerate() {
        let found: BTreeSet<String> = match dataset.get(Field::Answer(index)).unwrap().answer(row) {
            Answer::Blank => BTreeSet::new(),
            Answer::Ticks(ticks) => {
                ticks.iter().map(|&tick| question.choices()[tick].label.clone()).collect()
            }
            answer => [question.write(&answer)].into(),
        };
        assert_eq!(found, said.iter().cloned().collect(), "{}, row {row}", expected.text);
    }
}

#[test]
fn every_text_format_gives_back_the_survey() {
    use Format::*;
    for seed in 0..6 {
        let mut random = Rng::with_seed(seed);
        let rows = random.usize(50..80);
        let questions: Vec<_> =
            (1..=random.usize(2..7)).map(|number| generate(&mut random, number, rows)).collect();
        for format in
            [Plain, Qualtrics, SurveyMonkey, GoogleForms, MicrosoftForms, Typeform, LimeSurvey]
        {
            let mut table = metadata(format, rows);
            table.extend(
                questions
                    .iter()
                    .zip(1..)
                    .flat_map(|(question, number)| columns(format, number, question)),
            );
            let imported = read_input(Input::new("generated.csv", &write(&table, &mut random)));
            let report = &imported.report;
            assert_eq!(
                (report.format, report.responses, report.questions.len()),
                (format, rows, questions.len()),
                "seed {seed}\n{report}"
            );
            questions
                .iter()
                .enumerate()
                .for_each(|(index, question)| assert_same(&imported.dataset, index, question));
        }
    }
}
