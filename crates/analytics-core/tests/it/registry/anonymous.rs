//! The guarantee of an anonymous survey: shuffling whole answer sheets within blocks changes no
//! tool's output.

use analytics_core::{Analysis, Snapshot};
use expect_test::expect;
use serde_json::{Value, json};

use super::calls::{calls, check_all, with};
use crate::fixture::Survey;

const K: usize = 5;
const TEAMS: [&str; 4] = ["Sales", "Support", "Finance", "Legal"];
const ROLES: [&str; 2] = ["Manager", "Staff"];
const MANAGER: usize = 1;

fn definition() -> Value {
    let scale =
        |code: &str| json!({ "code": code, "kind": "scale", "min": 1, "max": 5, "group": "work" });
    json!({ "anonymous": true, "background_order": ["team", "role", "age"], "questions": [
        { "code": "team", "kind": "single", "options": TEAMS },
        { "code": "role", "kind": "single", "options": ROLES },
        { "code": "age", "kind": "number", "bands": [40] },
        { "code": "lead", "kind": "scale", "min": 1, "max": 5, "show_if": [{ "question": "role", "any_of": ["Manager"] }] },
        scale("trust"), scale("pay"), scale("tools"),
        { "code": "nps", "kind": "nps" },
        { "code": "comment", "kind": "text" } ] })
}

/// What an employer knows of someone. Code 0 is a skipped question.
#[derive(Clone)]
struct Person {
    background: [usize; 3],
    age: u32,
    weight: f64,
}

/// What someone said, and when. Everybody has a rating for `lead`, but only managers give it.
#[derive(Clone)]
struct Sheet {
    lead: u8,
    rest: String,
}

fn staff(random: &mut fastrand::Rng) -> (Vec<Person>, Vec<Sheet>) {
    let mut person = || {
        let age = random.u32(20..65);
        let team =
            [0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4][random.usize(..21)];
        let background =
            [team, if random.u8(..4) == 0 { MANAGER } else { 2 }, 1 + usize::from(age >= 40)];
        let [trust, pay, tools, lead] = [(); 4].map(|()| random.u8(1..=5));
        let comment = ["slow laptops", "great colleagues", "pay is low", ""][random.usize(..4)];
        let (nps, day) = (random.u8(0..=10), random.u8(10..28));
        let rest = match random.u8(..10) {
            0 => format!("{trust}, , , , , false, pay, "),
            _ => format!("{trust}, {pay}, {tools}, {nps}, {comment}, true, , 2026-03-{day}"),
        };
        (Person { background, age, weight: 0.5 + random.f64() }, Sheet { lead, rest })
    };
    (0..110).map(|_| person()).unzip()
}

/// The blocks, by the rule in `docs/privacy.md` and not by the engine.
fn blocks(people: &[Person], rows: Vec<usize>, question: usize) -> Vec<Vec<usize>> {
    if question == 3 {
        return vec![rows];
    }
    let with_answer = |answer| {
        rows.iter().copied().filter(|&row| people[row].background[question] == answer).collect()
    };
    let (small, mut groups): (Vec<Vec<usize>>, Vec<_>) =
        (0..5).map(with_answer).partition(|group: &Vec<usize>| group.len() < K);
    let mut pool = small.concat();
    groups.sort_by_key(Vec::len);
    if (1..K).contains(&pool.len()) {
        pool.extend(groups.remove(0));
    }
    groups.extend((!pool.is_empty()).then_some(pool));
    groups.into_iter().flat_map(|group| blocks(people, group, question + 1)).collect()
}

fn raw(people: &[Person], sheets: &[Sheet]) -> Survey {
    let line = |(person, sheet): (&Person, &Sheet)| {
        let [team, role, _] = person.background;
        let lead = if role == MANAGER { sheet.lead.to_string() } else { String::new() };
        let team = team.checked_sub(1).map_or("", |team| TEAMS[team]);
        format!(
            "{}, {team}, {}, {}, {lead}, {}\n",
            person.weight,
            ROLES[role - 1],
            person.age,
            sheet.rest
        )
    };
    let header = "_weight, team, role, age, lead, trust, pay, tools, nps, comment, _completed, _last_seen, _submitted_at\n";
    Survey::new(
        definition(),
        &(header.to_owned() + &people.iter().zip(sheets).map(line).collect::<String>()),
    )
}

fn masked(survey: &Survey) -> Survey {
    let snapshot = || Survey::of(Snapshot::new(survey.snapshot.mask().unwrap()));
    snapshot().after(snapshot())
}

#[test]
fn shuffling_answer_sheets_within_blocks_changes_no_output() {
    let mut random = fastrand::Rng::with_seed(11);
    let (people, sheets) = staff(&mut random);
    let mut shuffled = sheets.clone();
    for block in blocks(&people, (0..people.len()).collect(), 0) {
        assert!(block.len() >= K);
        let mut sources = block.clone();
        random.shuffle(&mut sources);
        block.iter().zip(sources).for_each(|(&row, source)| shuffled[row] = sheets[source].clone());
    }
    let (before, after) = (raw(&people, &sheets), raw(&people, &shuffled));
    let (masked_before, masked_after) = (masked(&before), masked(&after));
    let (before, after) = (before.unprotected(), after.unprotected());
    let by_team = json!({ "question": "trust", "split_by": "team" });
    assert_ne!(before.json("get_crosstab", by_team.clone()), after.json("get_crosstab", by_team));

    let is = |question: &str, label: &str| json!({ "question": question, "any_of": [label] });
    let filters = [
        json!([is("role", "Manager")]),
        json!([is("team", "Finance"), is("age", "under 40")]),
        json!([is("trust", "5")]),
    ];
    check_all(|analysis| {
        // The raw survey has times, and so an example for the tools that masking leaves without one.
        let plain = calls(analysis, &before, &["team", "role", "age", "lead", "trust", "nps"]);
        let filtered = plain
            .iter()
            .zip(filters.iter().cycle())
            .map(|(call, filter)| with(call, "filter", filter.clone()));
        let output =
            |survey: &Survey, call: &Value| format!("{:?}", survey.run(analysis.name(), call));
        let calls = filtered.chain(plain.iter().cloned());
        calls
            .filter(|call| output(&masked_before, call) != output(&masked_after, call))
            .map(|call| call.to_string())
            .collect()
    });
}

#[test]
fn nothing_but_the_questionnaire_is_given_before_masking() {
    let (people, sheets) = staff(&mut fastrand::Rng::with_seed(12));
    let (sealed, open) = (raw(&people, &sheets), raw(&people, &sheets).unprotected());
    let read_no_answers = [Analysis::DescribeSurvey, Analysis::PlanSampleSize];
    for analysis in Analysis::ALL.iter().filter(|analysis| !read_no_answers.contains(analysis)) {
        let refusal = sealed.refusal(analysis.name(), analysis.example(&open.snapshot).unwrap());
        assert!(refusal.message().contains("results open when it closes"), "{refusal}");
    }
    assert_eq!(sealed.json("describe_survey", json!({}))["questions"][0]["code"], "team");
}

#[test]
fn a_group_states_its_coverage_and_the_whole_keeps_its_totals() {
    let rows = "team, role, age, lead, trust
        6 * Sales, Manager, 30, 4, 4
        7 * Sales, Staff, 30, , 3
        1 * Finance, Manager, 50, 1, 1
        8 * Finance, Staff, 50, , 5";
    let survey = masked(&Survey::new(definition(), rows));
    expect![[r#"
        The mean of trust is highest for Manager (4) and lowest for Staff (3). Use test_significance to tell whether that is real.

        role     People  1 (%)  2 (%)  3 (%)  4 (%)  5 (%)  Mean
        Manager  6       0.0    0.0    0.0    100.0  0.0    4
        Staff    7       0.0    0.0    100.0  0.0    0.0    3

        base: n = 13
        note: This survey is anonymous: rare background answers are pooled, so a group may cover only part of its members.
        note: Some answers are pooled to keep people anonymous, so groups cover: 6 of 7 for Manager and 7 of 15 for Staff.
    "#]].assert_eq(
        &survey.text("get_crosstab", json!({ "question": "trust", "split_by": "role" })),
    );
    let roles = survey.json("get_distribution", json!({ "question": "role" }));
    assert_eq!((&roles["options"][0]["count"], &roles["base"]), (&json!(7), &json!({ "n": 22 })));
    // The one manager in Finance is pooled, so the question that only managers get is blanked.
    let lead = survey.json("get_distribution", json!({ "question": "lead" }));
    assert_eq!((&lead["mean"], &lead["base"]), (&json!(4.0), &json!({ "n": 6, "not_asked": 16 })));
}

#[test]
fn a_few_who_are_screened_out_by_age_do_not_blank_the_survey() {
    let questions = json!({ "anonymous": true, "questions": [
        { "code": "age", "kind": "number", "bands": [40], "jumps": [{ "if": [{ "question": "age", "max": 17 }], "to": "screen_out" }] },
        { "code": "pension", "kind": "scale", "min": 1, "max": 5, "show_if": [{ "question": "age", "min": 55 }] },
        { "code": "nps", "kind": "nps" } ] });
    let survey = masked(&Survey::new(
        questions,
        "age, pension, nps\n 2 * 16\n 6 * 30, , 9\n 5 * 45, , 7\n 5 * 60, 2, 3",
    ));
    assert_eq!(survey.json("get_nps", json!({}))["base"], json!({ "n": 16 }));
    assert_eq!(
        survey.json("get_distribution", json!({ "question": "pension" }))["base"],
        json!({ "n": 5, "not_asked": 11 })
    );
}
