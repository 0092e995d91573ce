//! Infers routing where the answers show it plainly: nearly nobody who said "No" answered a later
//! question, and most others did.

use domain::{
    Choice, Column, Definition, Kind, Literal, Question, Questionnaire, RowSet, RuleDefinition,
    names::{fold, quoted_list},
};
use foldhash::HashMap;
use rayon::prelude::*;

/// How many choice questions before a question may be its gate, besides those already in force.
const LOOK_BACK: usize = 3;
/// The most options that a gate has. A rating may have twice as many.
const OPTIONS: usize = 8;
/// The share of those who were kept out that may have answered anyway.
const LEAK: f64 = 0.03;
/// The share of those who were let in that must have answered, if all stayed to the end.
const TURNOUT: f64 = 0.75;
/// How much better than no gate it must explain who answered, as a log-likelihood ratio. Each
/// option adds to this, as it doubles the number of gates that could be drawn.
const EVIDENCE: f64 = 7.0;

/// An earlier question that may decide who is asked.
struct Candidate<'a> {
    index: usize,
    question: &'a Question,
    answered: &'a RowSet,
    /// For each option, who chose it.
    chose: Vec<RowSet>,
    is_in_force: bool,
}

/// Who answered a question, and who had not left before it.
struct Attendance<'a> {
    answered: &'a RowSet,
    present: &'a RowSet,
}

/// A rule that explains who answered.
struct Gate {
    /// The index of the question that it tests.
    index: usize,
    admitted: usize,
    rule: RuleDefinition,
}

/// Sets `show_if` on each question for which an earlier one is plainly a gate.
pub(crate) fn add_gates(
    definition: &mut Definition,
    questionnaire: &Questionnaire,
    answers: &[Column],
) {
    let answered: Vec<RowSet> = answers.par_iter().map(Column::answered).collect();
    let mut present = answered.clone();
    for index in (1..present.len()).rev() {
        present[index - 1] = &present[index - 1] | &present[index];
    }
    let mut candidates: Vec<Candidate<'_>> = Vec::new();
    for (index, question) in questionnaire.questions().iter().enumerate() {
        if question.show_if.is_some() {
            continue;
        }
        let attendance = Attendance { answered: &answered[index], present: &present[index] };
        let gates: Vec<Gate> =
            candidates.iter().filter_map(|candidate| candidate.gate_for(&attendance)).collect();
        for candidate in &mut candidates {
            candidate.is_in_force = gates.iter().any(|gate| gate.index == candidate.index);
        }
        // Of nested gates the innermost is taken, which lets the fewest people in.
        if let Some(gate) = gates.into_iter().min_by_key(|gate| gate.admitted) {
            // A negation also holds for those who never came to the gate.
            let mut rules = gate
                .rule
                .not
                .as_ref()
                .map_or(Vec::new(), |_| definition.questions[gate.index].show_if.clone());
            rules.push(gate.rule);
            let written = &mut definition.questions[index];
            (written.show_if, written.routing_inferred) = (rules, true);
        }
        let most = if question.is_rating() { 2 * OPTIONS } else { OPTIONS };
        if !matches!(question.kind, Kind::Number | Kind::Ranking)
            && (2..=most).contains(&question.choices.len())
        {
            let chose =
                (0..question.choices.len()).map(|choice| answers[index].chose(choice)).collect();
            candidates.push(Candidate {
                index,
                question,
                answered: &answered[index],
                chose,
                is_in_force: false,
            });
        }
        let oldest = candidates.len().checked_sub(LOOK_BACK).map_or(0, |at| candidates[at].index);
        candidates.retain(|candidate| candidate.is_in_force || candidate.index >= oldest);
    }
}

impl Candidate<'_> {
    fn gate_for(&self, &Attendance { answered, present }: &Attendance<'_>) -> Option<Gate> {
        let turnout = |people: &RowSet| shared(people, answered) as f64 / people.count() as f64;
        let is_plain = |people: &RowSet| {
            let of_present = shared(people, answered) as f64 / shared(people, present) as f64;
            turnout(people) >= TURNOUT || turnout(people) >= 0.5 && of_present >= 0.9
        };
        // Someone who ticked the option that opens a question has often ticked others too.
        let is_open = |people: &RowSet| {
            if self.question.kind == Kind::Multi {
                is_plain(people)
            } else {
                turnout(people) >= 0.5
            }
        };
        let chosen = (0..self.chose.len()).filter(|&choice| !self.chose[choice].is_empty());
        let (open, closed): (Vec<usize>, Vec<usize>) =
            chosen.partition(|&choice| is_open(&self.chose[choice]));
        if open.is_empty() || closed.is_empty() {
            return None;
        }
        let admitted =
            RowSet::union(answered.rows(), open.iter().map(|&choice| &self.chose[choice]));
        let barred = self.answered - &admitted;
        let fit = |people: &RowSet| log_likelihood(shared(people, answered), people.count());
        let needed = EVIDENCE + std::f64::consts::LN_2 * (open.len() + closed.len()) as f64;
        if !is_plain(&admitted)
            || turnout(&barred) > LEAK
            || fit(&admitted) + fit(&barred) - fit(self.answered) < needed
        {
            return None;
        }
        let passed_by = !self.answered;
        let (admitted, rule) =
            if shared(&passed_by, answered) as f64 <= LEAK * answered.count() as f64 {
                (admitted.count(), self.rule(&open, &closed)?)
            } else {
                // Those who skipped the gate were asked, so it must be its other answers that jump ahead.
                let unless =
                    vec![self.rule(&closed, &open).filter(|_| self.question.kind != Kind::Multi)?];
                (
                    admitted.count() + passed_by.count(),
                    RuleDefinition { not: Some(unless), ..RuleDefinition::default() },
                )
            };
        Some(Gate { index: self.index, admitted, rule })
    }

    /// Holds for the options `inside`. On a rating, those must be one end of it.
    fn rule(&self, inside: &[usize], outside: &[usize]) -> Option<RuleDefinition> {
        let mut rule = RuleDefinition {
            question: Some(self.question.code.clone()),
            ..RuleDefinition::default()
        };
        let scores = |choices: &[usize]| {
            choices
                .iter()
                .filter_map(|&choice| self.question.choices[choice].score)
                .collect::<Vec<_>>()
        };
        match (scores(inside).as_slice(), scores(outside).as_slice()) {
            ([], _) | (_, []) => {
                rule.any_of = Some(inside.iter().map(|&choice| self.name_of(choice)).collect())
            }
            ([.., high], [other, ..]) if high < other => rule.max = Some(*high),
            ([low, ..], [.., other]) if low > other => rule.min = Some(*low),
            _ => return None,
        }
        Some(rule)
    }

    /// The value, which outlives a change of label, unless it is another option's label.
    fn name_of(&self, choice: usize) -> Literal {
        let Choice { value, label, .. } = &self.question.choices[choice];
        if self.question.find_choice(value) == Some(choice) { value } else { label }.as_str().into()
    }
}

fn shared(a: &RowSet, b: &RowSet) -> usize {
    a.words().iter().zip(b.words()).map(|(a, b)| (a & b).count_ones() as usize).sum()
}

/// Of `hits` among `people`, at their own rate.
fn log_likelihood(hits: usize, people: usize) -> f64 {
    let term = |count: usize| {
        if count == 0 { 0.0 } else { count as f64 * (count as f64 / people as f64).ln() }
    };
    term(hits) + term(people - hits)
}

/// Drops the inferred routing whose gate the owner has removed, renamed, moved or made a text.
pub(crate) fn drop_broken_gates(definition: &mut Definition, notes: &mut Vec<String>) {
    fn is_sound(rule: &RuleDefinition, earlier: &HashMap<String, Kind>) -> bool {
        let fits = |kind: &Kind| match kind {
            Kind::Scale | Kind::Nps | Kind::Number => true,
            Kind::Single | Kind::Multi | Kind::Ranking => rule.min.or(rule.max).is_none(),
            Kind::Text | Kind::Date => false,
        };
        let is_testable = |code: &String| earlier.get(&fold(code)).is_some_and(fits);
        rule.question.iter().all(is_testable)
            && rule.not.iter().flatten().all(|rule| is_sound(rule, earlier))
    }
    let mut earlier = HashMap::default();
    let mut dropped = Vec::new();
    for question in &mut definition.questions {
        if question.routing_inferred
            && !question.show_if.iter().all(|rule| is_sound(rule, &earlier))
        {
            (question.show_if, question.routing_inferred) = (Vec::new(), false);
            dropped.push(question.code.clone());
        }
        earlier.insert(fold(&question.code), question.kind);
    }
    if !dropped.is_empty() {
        let codes = quoted_list(dropped);
        notes.push(format!("The inferred routing of {codes} was dropped, as no earlier choice question has the code that it names."));
    }
}
