//! Walks one person through the questionnaire, a question at a time.

use super::model::{Answer, Condition, Person, Question, Target};

#[derive(Default)]
pub(super) struct Journey {
    pub(super) reached: Vec<usize>,
    pub(super) left_at: Option<usize>,
    pub(super) is_screened_out: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Counted,
    DontKnow,
    Skipped,
    NotAsked,
    Left,
}

/// The questions that a person's answers lead through, and whether they end in a screen-out.
pub(super) fn route(questions: &[Question], person: &Person) -> (Vec<usize>, bool) {
    let (mut route, mut next) = (Vec::new(), 0);
    let holds = |condition: &Condition, route: &[usize]| {
        route.contains(&condition.question) && condition.holds(person)
    };
    while let Some(question) = questions.get(next) {
        next += 1;
        if question.show_if.as_ref().is_some_and(|condition| !holds(condition, &route)) {
            continue;
        }
        route.push(next - 1);
        match question.jumps.iter().find(|(condition, _)| holds(condition, &route)) {
            Some((_, Target::Question(later))) => next = *later,
            Some((_, Target::End)) => break,
            Some((_, Target::ScreenOut)) => return (route, true),
            None => {}
        }
    }
    (route, false)
}

pub(super) fn journey(questions: &[Question], person: &Person) -> Journey {
    let (mut reached, ends_in_screen_out) = route(questions, person);
    let last_answer = reached.iter().rposition(|&question| person.answers[question].is_given());
    let after_last_answer = last_answer.map_or(0, |place| place + 1);
    let is_screened_out =
        ends_in_screen_out && (!person.is_unfinished || after_last_answer == reached.len());
    let left_at = (person.is_unfinished && !is_screened_out)
        .then(|| person.last_seen.unwrap_or(reached[after_last_answer.min(reached.len() - 1)]));
    reached.retain(|&question| left_at.is_none_or(|left_at| question <= left_at));
    Journey { reached, left_at, is_screened_out }
}

impl Person {
    pub(super) fn standing(&self, question: usize) -> Standing {
        match self.answers[question] {
            Answer::DontKnow => Standing::DontKnow,
            Answer::Blank if self.journey.left_at.is_some_and(|at| at <= question) => {
                Standing::Left
            }
            Answer::Blank if self.journey.reached.contains(&question) => Standing::Skipped,
            Answer::Blank => Standing::NotAsked,
            _ => Standing::Counted,
        }
    }
}
