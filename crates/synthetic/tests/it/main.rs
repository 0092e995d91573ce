//! The generated surveys hold what their documentation promises.

use std::collections::HashSet;

use domain::routing::Routes;
use domain::{Answer, Column, Dataset, Field};
use synthetic::{Shape, benchmark, demo, write_csv};

#[cfg(test)]
fn column<'a>(survey: &'a Dataset, code: &str) -> &'a Column {
    let index = survey.outline().questionnaire.find_code(code).unwrap();
    survey.get(Field::Answer(index)).unwrap()
}

fn mean_nps(survey: &Dataset, rows: impl Iterator<Item = usize>) -> f64 {
    let nps = column(survey, "nps");
    let scores: Vec<_> = rows
        .filter_map(
            |row| if let Answer::Choice(score) = nps.answer(row) { Some(score) } else { None },
        )
        .collect();
    scores.iter().sum::<usize>() as f64 / scores.len() as f64
}

#[test]
fn the_demo_has_its_planted_findings() {
    let survey = demo();
    let among = |code, choice| mean_nps(&survey, column(&survey, code).chose(choice).iter());
    assert!(among("role", 0) - among("role", 1) > 0.5);
    assert!(among("reliability", 4) - among("reliability", 1) > 2.0);
    assert!(among("effort", 3) - among("effort", 0) < -1.0);
    assert!(mean_nps(&survey, 1500..2000) - mean_nps(&survey, 0..500) > 0.5);

    let exits = survey.get(Field::Exit).unwrap();
    let questions = survey.outline().questionnaire.questions();
    let worst = (0..questions.len()).max_by_key(|&index| exits.chose(index).count()).unwrap();
    assert_eq!(questions[worst].code, "priorities");

    let Column::Texts(comments) = column(&survey, "improve") else { panic!("not text") };
    assert!(comments.iter().collect::<HashSet<_>>().len() > 500);
}

#[test]
fn nobody_answers_off_their_route_or_after_leaving() {
    for survey in [demo(), benchmark(Shape::new(2_000))] {
        let outline = survey.outline();
        let count = outline.questionnaire.questions().len();
        let answers: Vec<_> =
            survey.columns().take(count).map(|(_, column)| column.clone()).collect();
        let routes = Routes::of(&outline.questionnaire, outline.rows, &answers);
        let mut gone = domain::RowSet::none(outline.rows);
        for (index, column) in answers.iter().enumerate() {
            gone |= &survey.get(Field::Exit).unwrap().chose(index);
            assert!(!column.answered().is_empty());
            assert!((column.answered() - &routes.on_route()[index]).is_empty());
            assert!((column.answered() & &gone).is_empty());
        }
        assert!(!gone.is_empty() && !routes.screen_outs()[0].1.is_empty());
    }
}

#[test]
fn a_shape_fixes_the_size_and_the_answers() {
    for (shape, questions) in [(Shape::new(0), 50), (Shape::new(70), 50), (Shape::wide(10), 2_000)]
    {
        let survey = benchmark(shape);
        assert_eq!(survey.outline().rows, shape.responses);
        assert_eq!(survey.outline().questionnaire.questions().len(), questions);
        assert_eq!(survey, benchmark(shape));
    }
    assert_ne!(benchmark(Shape::new(70)), benchmark(Shape { seed: 2, ..Shape::new(70) }));
}

#[test]
fn the_written_file_reads_back_as_the_same_answers() {
    let survey = demo();
    let mut file = Vec::new();
    write_csv(&survey, &mut file).unwrap();
    let questionnaire = survey.outline().questionnaire.clone();
    let count = questionnaire.questions().len();

    let mut reader = csv::Reader::from_reader(file.as_slice());
    let extras: Vec<_> = reader.headers().unwrap().iter().skip(count).collect();
    assert_eq!(extras, ["_id", "_started_at", "_submitted_at", "_completed", "_last_seen"]);
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    let read =
        Dataset::from_rows(questionnaire, records.iter().map(|record| record.iter().take(count)))
            .unwrap();
    assert!(read.columns().eq(survey.columns().take(count)));

    let left_at_ranking = records.iter().find(|record| &record[count + 4] == "priorities").unwrap();
    assert_eq!([&left_at_ranking[count + 2], &left_at_ranking[count + 3]], ["", "false"]);
    assert!(records[0][count + 1].starts_with("2026-01-01T"));
}
