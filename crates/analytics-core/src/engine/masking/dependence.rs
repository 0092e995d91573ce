//! Which answers decide, directly or through other questions, who is asked each question.

use std::collections::BTreeSet;

use domain::{Destination, Question, Questionnaire, Rule, Test};

pub(super) struct Dependence {
    is_background: Vec<bool>,
    /// For each question, the earlier ones that its route depends on.
    deciders: Vec<BTreeSet<usize>>,
    /// The questions whose screen-outs depend on background alone.
    screens_by_background: BTreeSet<usize>,
}

impl Dependence {
    pub(super) fn of(questionnaire: &Questionnaire) -> Self {
        let questions = questionnaire.questions();
        let mut found = Self {
            is_background: questions.iter().map(|question| question.is_background).collect(),
            deciders: vec![BTreeSet::new(); questions.len()],
            screens_by_background: BTreeSet::new(),
        };
        for (index, question) in questions.iter().enumerate() {
            let shown_by = found.behind(question.show_if.iter());
            found.deciders[index].extend(shown_by);
            // Jumps are tried in order, so where one leads depends on all of them.
            let steering = &found.behind(question.jumps.iter().map(|jump| &jump.when))
                | &found.deciders[index];
            let is_by_background = steering.iter().all(|&decider| found.is_background[decider]);
            for jump in &question.jumps {
                let end = match jump.to {
                    Destination::Question(later) => later,
                    Destination::ScreenOut if is_by_background => {
                        found.screens_by_background.insert(index);
                        continue;
                    }
                    Destination::ScreenOut | Destination::End => questions.len(),
                };
                found.deciders[index + 1..end]
                    .iter_mut()
                    .for_each(|deciders| deciders.extend(&steering));
            }
        }
        found
    }

    /// The questions that `rules` name, and those that decide who is asked them.
    pub(super) fn behind<'a>(&self, rules: impl Iterator<Item = &'a Rule>) -> BTreeSet<usize> {
        let named = rules.flat_map(answers_in).map(|(index, _)| index);
        named.flat_map(|index| self.deciders[index].iter().copied().chain([index])).collect()
    }

    /// The background questions that the route to a question depends on.
    pub(super) fn gates_of(&self, index: usize) -> impl Iterator<Item = usize> {
        self.background_among(&self.deciders[index])
    }

    pub(super) fn background_among(
        &self,
        questions: &BTreeSet<usize>,
    ) -> impl Iterator<Item = usize> {
        questions.iter().copied().filter(|&question| self.is_background[question])
    }

    pub(super) fn screens_by_background(&self, index: usize) -> bool {
        self.screens_by_background.contains(&index)
    }

    /// The background questions: first those that the owner ordered, then gates, whose pooling
    /// costs other answers too, and then the rest as they are asked.
    pub(super) fn by_importance(&self, questionnaire: &Questionnaire) -> Vec<usize> {
        let gates: BTreeSet<usize> = self.deciders.iter().flatten().copied().collect();
        let owners = questionnaire.background_order();
        let mut order: Vec<usize> =
            (0..self.deciders.len()).filter(|&index| self.is_background[index]).collect();
        order.sort_by_key(|index| {
            (
                owners.iter().position(|own| own == index).unwrap_or(usize::MAX),
                !gates.contains(index),
            )
        });
        order
    }
}

/// Every test that the routing makes of one question.
pub(super) fn tests_on(questionnaire: &Questionnaire, index: usize) -> Vec<&Test> {
    fn rules_of(question: &Question) -> impl Iterator<Item = &Rule> {
        question.show_if.iter().chain(question.jumps.iter().map(|jump| &jump.when))
    }
    let answers = questionnaire.questions().iter().flat_map(rules_of).flat_map(answers_in);
    answers.filter(|(tested, _)| *tested == index).map(|(_, test)| test).collect()
}

fn answers_in(rule: &Rule) -> Vec<(usize, &Test)> {
    match rule {
        Rule::Answer(index, test) => vec![(*index, test)],
        Rule::All(rules) | Rule::Any(rules) => rules.iter().flat_map(answers_in).collect(),
        Rule::Not(rule) => answers_in(rule),
    }
}
