//! The set of ratings that a call names, one by one or as a grid.

use domain::names::{fold, nearest, quoted};
use serde_json::{Value, json};

use crate::{
    Error, ErrorCode, Result, Sample, Snapshot,
    engine::{Kinds, Subject},
    report::prose,
};

/// At least two questions with a mean. With neither argument, they are the survey's only grid.
pub(super) fn named<'a>(
    survey: &'a Snapshot,
    questions: &[String],
    group: Option<&str>,
) -> Result<Vec<Subject<'a>>> {
    let (field, items) = match (questions, group) {
        ([], group) => ("group", rows_of(survey, group)?),
        (names, None) => ("questions", survey.question_list("questions", names, Kinds::NUMERIC)?),
        (_, Some(_)) => return Err(Error::argument("group", "Give questions or group, not both")),
    };
    if items.len() < 2 {
        let problem = "This needs at least two different questions; get_distribution describes one";
        return Err(Error::argument(field, problem));
    }
    Ok(items)
}

fn rows_of<'a>(survey: &'a Snapshot, name: Option<&str>) -> Result<Vec<Subject<'a>>> {
    let rows = || survey.questions_of(Kinds::NUMERIC);
    let mut grids: Vec<&str> = rows().filter_map(|row| row.question().group.as_deref()).collect();
    grids.sort_unstable();
    grids.dedup();
    let wanted = match (name, grids.as_slice()) {
        (_, []) => {
            let problem = "This survey has no grid of ratings, so name the items in questions";
            return Err(Error::argument("questions", problem));
        }
        (Some(name), _) => name,
        (None, [only]) => only,
        (None, several) => {
            let error = Error::argument("group", "Name a grid, or the items in questions");
            return Err(error.with_nearest(several.iter().copied().take(10)));
        }
    };
    let folded = fold(wanted);
    let is_in_grid = |row: &Subject<'_>| row.group.as_deref().is_some_and(|g| fold(g) == folded);
    let found: Vec<_> = rows().filter(is_in_grid).collect();
    if found.is_empty() {
        let problem = format!("No grid of ratings is called {}", quoted(wanted));
        return Err(Error::argument("group", problem).with_nearest(nearest(wanted, grids, 6)));
    }
    Ok(found)
}

/// The figures of each question. One that the data has none for is passed over with a note, as
/// long as `least` are left.
pub(super) fn each_possible<'a, T>(
    sample: &Sample<'_>,
    subjects: &[Subject<'a>],
    least: usize,
    mut figures_of: impl FnMut(Subject<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let (mut found, mut passed_over, mut cause) = (Vec::new(), Vec::new(), None);
    for &subject in subjects {
        match figures_of(subject) {
            Ok(figures) => found.push(figures),
            Err(error) if error.is_about_the_data() => {
                // What the masked level leaves out has a note of its own.
                if error.code() != ErrorCode::NeedsDetail {
                    passed_over.push(&subject.question().code);
                }
                cause.get_or_insert(error);
            }
            Err(error) => return Err(error),
        }
    }
    match cause {
        Some(cause) if found.len() < least => return Err(cause),
        Some(_) if !passed_over.is_empty() => sample.note(format!(
            "Left out, as too few answered or the answers do not vary: {}.",
            prose::list(passed_over)
        )),
        _ => {}
    }
    Ok(found)
}

/// Whether all have the same lowest and highest point.
pub(super) fn share_a_scale(items: &[Subject<'_>]) -> bool {
    items.windows(2).all(|pair| (pair[0].min(), pair[0].max()) == (pair[1].min(), pair[1].max()))
}

/// A few ratings, on one scale if the survey has such.
pub(super) fn example(survey: &Snapshot) -> Option<Value> {
    let ratings: Vec<_> = survey
        .questions_of(Kinds::RATING)
        .filter(|item| !survey.is_whole_survey_only(item.index))
        .collect();
    let mut runs = ratings.chunk_by(|a, b| share_a_scale(&[*a, *b]));
    let items = runs.find(|run| run.len() > 1).unwrap_or(&ratings);
    let codes: Vec<_> = items.iter().take(4).map(|item| &item.code).collect();
    (codes.len() > 1).then(|| json!({ "questions": codes }))
}
