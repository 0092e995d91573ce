//! One response's route, cut into pages, and how a step moves along it.

use domain::{Answer, Question, Questionnaire, Route, Rule, Sheet};

use super::view::{Asked, Entry, FormPage, Move, Stage, Step};

pub(super) struct Pages<'a> {
    sheet: &'a Sheet,
    questionnaire: &'a Questionnaire,
    route: Route,
    /// The indexes of the questions on each page. No page is empty.
    pages: Vec<Vec<usize>>,
}

impl<'a> Pages<'a> {
    pub(super) fn of(sheet: &'a Sheet, questionnaire: &'a Questionnaire) -> Self {
        let (route, questions) = (sheet.route(questionnaire), questionnaire.questions());
        let is_one_page =
            |&from: &usize, &to: &usize| (from + 1..=to).all(|index| joins_grid(questions, index));
        let pages = route.questions.chunk_by(is_one_page).map(<[_]>::to_vec).collect();
        Self { sheet, questionnaire, route, pages }
    }

    /// The page with the question `at` if the respondent has been there, or else where they stand.
    pub(super) fn stage(&self, at: Option<usize>) -> Stage {
        let furthest = || self.sheet.left_at.and_then(|last| self.seen_page(last));
        let Some(page) = at.and_then(|at| self.seen_page(at)).or_else(furthest) else {
            return self.route.screened_out_after.map_or(Stage::Completed, |_| Stage::ScreenedOut);
        };
        self.filled(page, |index, question| {
            (Entry::of(question, self.sheet.answers.get(&index).unwrap_or(&Answer::Blank)), None)
        })
    }

    /// The page that a step is from, if the respondent can still send it.
    pub(super) fn page_of(&self, step: &Step) -> Option<usize> {
        self.seen_page(self.questionnaire.find_code(&step.at)?)
    }

    /// Whether the response holds exactly the answers of a step, as it does after a double click.
    pub(super) fn holds(&self, step: &Step) -> bool {
        let at = self.questionnaire.find_code(&step.at);
        let page = at.and_then(|at| self.pages.iter().find(|page| page.contains(&at)));
        let is_stored = |index: &usize| {
            let question = &self.questionnaire.questions()[*index];
            let sent = step.entry_for(question).read(question);
            sent.as_ref() == Ok(self.sheet.answers.get(index).unwrap_or(&Answer::Blank))
        };
        page.is_some_and(|page| page.iter().all(is_stored))
    }

    /// The response after a step on `page`, with the question to go to; or else that page with its
    /// faults.
    pub(super) fn after(&self, page: usize, step: &Step) -> Result<(Sheet, Option<usize>), Stage> {
        let mut sheet = self.answered(page, step)?;
        let now = Pages::of(&sheet, self.questionnaire);
        let (first, last) = (self.pages[page][0], self.pages[page][self.pages[page].len() - 1]);
        let next = match step.to {
            Move::Next => now.route.from(last + 1).first().copied(),
            Move::Back => Some(self.pages[page.saturating_sub(1)][0]),
            Move::Clear => Some(first),
        };
        let (furthest, route) = (next.map(|next| now.furthest_since(self, next)), now.route);
        // Whatever lies on a branch that this step has left is discarded.
        sheet.answers.retain(|&index, _| route.has(index));
        sheet.left_at = furthest;
        Ok((sheet, next))
    }

    /// The response with the answers of one page. Only going on needs them to be sound.
    fn answered(&self, page: usize, step: &Step) -> Result<Sheet, Stage> {
        let mut sheet = self.sheet.clone();
        for &index in &self.pages[page] {
            let question = &self.questionnaire.questions()[index];
            match step.entry_for(question).read(question) {
                Ok(answer) => sheet.set(index, answer),
                Err(_) if step.to == Move::Back => {}
                Err(_) => {
                    return Err(self.filled(page, |_, question| {
                        let entry = step.entry_for(question);
                        let fault = entry.read(question).err();
                        (entry, fault)
                    }));
                }
            }
        }
        Ok(sheet)
    }

    /// How far along this route the respondent has come: to the first page from `next` on that
    /// they had not got past on the `earlier` one.
    fn furthest_since(&self, earlier: &Pages<'_>, next: usize) -> usize {
        let is_ahead =
            |index: &usize| Some(*index) >= earlier.sheet.left_at || !earlier.route.has(*index);
        let mut rest = self.pages.iter().filter(|page| page[0] >= next);
        let unseen = rest.clone().find(|page| page.iter().any(is_ahead));
        unseen.or_else(|| rest.next_back()).map_or(next, |page| page[0])
    }

    /// The page with this question, if the respondent has got that far.
    fn seen_page(&self, question: usize) -> Option<usize> {
        let page = self.pages.iter().position(|page| page.contains(&question))?;
        (self.pages[page][0] <= self.sheet.left_at?).then_some(page)
    }

    fn filled(
        &self,
        page: usize,
        fill: impl Fn(usize, &Question) -> (Entry, Option<String>),
    ) -> Stage {
        let asked = |&question: &usize| {
            let (entry, fault) = fill(question, &self.questionnaire.questions()[question]);
            Asked { question, entry, fault }
        };
        let asked = self.pages[page].iter().map(asked).collect();
        Stage::Page(FormPage { asked, before: page, after: self.pages.len() - page - 1 })
    }
}

/// Whether a question shares a page with the one before it. The rows of a grid do, until an answer
/// to one of them decides what comes next.
fn joins_grid(questions: &[Question], index: usize) -> bool {
    let (before, question) = (&questions[index - 1], &questions[index]);
    let is_row = |other: usize| questions[other].group == question.group;
    question.group.is_some()
        && is_row(index - 1)
        && before.jumps.is_empty()
        && !question.show_if.as_ref().is_some_and(|rule| tests_any(rule, &is_row))
}

fn tests_any(rule: &Rule, is_one: &impl Fn(usize) -> bool) -> bool {
    match rule {
        Rule::Answer(index, _) => is_one(*index),
        Rule::All(rules) | Rule::Any(rules) => rules.iter().any(|rule| tests_any(rule, is_one)),
        Rule::Not(rule) => tests_any(rule, is_one),
    }
}
