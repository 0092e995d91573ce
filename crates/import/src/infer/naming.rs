//! Codes that are short, readable, and the same for the next export of the survey.

use domain::{QuestionDefinition, names::fold};
use foldhash::HashMap;

use super::{Draft, Name};
use crate::{
    platform::Title,
    spelling::{Vocabulary, words},
};

/// The longest header that is its own code, and the longest code that is made.
const LONGEST: usize = 32;

static COMMON: Vocabulary = Vocabulary::new(
    "a, about, all, am, an, and, any, apply, are, as, at, be, been, below, by, can, consider, could,
     did, do, does, each, ever, following, for, from, had, has, have, how, i, if, in, indicate, is,
     it, its, me, much, my, of, on, one, or, our, please, select, should, so, state, that, the,
     there, these, this, to, us, was, we, were, what, whats, when, where, whether, which, who, will,
     with, would, you, your, yourself, extent, scale,
     bent, de, een, en, heb, hebt, heeft, het, hoe, je, jij, met, op, te, u, uw, van, wat, welke,
     das, dem, den, der, die, du, ein, eine, haben, ihr, ihre, ist, mit, sie, sind, und, welche, wie,
     zu, au, avez, ce, des, est, et, etes, la, le, les, que, quel, quelle, un, une, votre, vous,
     como, con, cual, del, el, es, las, los, para, por, su, tu, usted, y, che, come, di, e, il, per,
     qual, quale, quanto, as, da, o, os, seu, sua, um, uma, voce, se, com, em, s",
);

/// Gives each question its code, and each row of a grid its group.
pub(super) fn assign_codes(drafts: Vec<Draft>) -> Vec<QuestionDefinition> {
    // Names that the file gives are handed out first, so that a made-up one never takes them.
    let (mut codes, mut groups) = (Taken::default(), Taken::default());
    let own: Vec<Option<String>> =
        drafts.iter().map(|draft| own_code(&draft.name).map(|code| codes.claim([code]))).collect();
    let mut grids: HashMap<(Option<String>, String), String> = HashMap::default();
    let mut questions: Vec<QuestionDefinition> = Vec::new();
    let mut parent = String::new();
    for (Draft { mut question, name }, own) in drafts.into_iter().zip(own) {
        question.code = match name {
            Name::WriteIns => {
                question.show_if.iter_mut().for_each(|rule| rule.question = Some(parent.clone()));
                question.code = codes.claim([format!("{parent}_other")]);
                questions.push(question);
                continue;
            }
            Name::Alone(title) => {
                own.unwrap_or_else(|| codes.claim((3..=5).map(|count| slug(&title.text, count))))
            }
            Name::Row { grid, part, .. } => {
                let name = || {
                    groups.claim(
                        short_name(&grid)
                            .into_iter()
                            .chain((2..=4).map(|count| slug(&grid.text, count))),
                    )
                };
                let group =
                    grids.entry((grid.code.clone(), grid.text.clone())).or_insert_with(name);
                question.group = Some(group.clone());
                let group = if grid.code.is_some() {
                    group.clone()
                } else {
                    words(group).replace(' ', "_")
                };
                own.unwrap_or_else(|| {
                    codes.claim((2..=4).map(|count| format!("{group}_{}", slug(&part, count))))
                })
            }
        };
        parent.clone_from(&question.code);
        questions.push(question);
    }
    questions
}

fn own_code(name: &Name) -> Option<String> {
    match name {
        Name::Alone(title) => short_name(title),
        Name::Row { own, part, .. } if part.is_empty() => short_name(own),
        Name::Row { own, .. } => own.code.clone(),
        Name::WriteIns => None,
    }
}

/// The platform's code, or a header that is no sentence.
fn short_name(title: &Title) -> Option<String> {
    let header = title.text.trim_end_matches([':', ' ']);
    let is_name = !header.contains([' ', '?']) && header.len() <= LONGEST * 2;
    let is_short = header.chars().count() <= LONGEST
        && header.split(' ').count() <= 3
        && !header.contains(['?', '[']);
    title.code.clone().or((!header.is_empty() && (is_name || is_short)).then(|| header.to_owned()))
}

/// The first `count` words that say something, as in `likely_recommend_friend`.
fn slug(text: &str, count: usize) -> String {
    let words = words(&domain::names::shorten(text, 400));
    let telling = || {
        words.split(' ').filter(|word| word.contains(char::is_alphabetic) && !COMMON.lists(word))
    };
    let chosen: Vec<&str> = match telling().next() {
        Some(_) => telling().take(count).collect(),
        None => words.split_whitespace().take(count).collect(),
    };
    let mut slugs = (1..=chosen.len()).rev().map(|count| chosen[..count].join("_"));
    let whole = slugs.find(|slug| slug.chars().count() <= LONGEST);
    whole.unwrap_or_else(|| chosen.first().unwrap_or(&"q").chars().take(LONGEST).collect())
}

/// How often each name has been asked for.
#[derive(Default)]
struct Taken(HashMap<String, usize>);

impl Taken {
    /// The first wish that is free, or else the first with a number.
    fn claim(&mut self, wishes: impl IntoIterator<Item = String>) -> String {
        let wishes: Vec<String> = wishes.into_iter().collect();
        let first = wishes.first().cloned().unwrap_or_default();
        let mut name = wishes
            .into_iter()
            .find(|wish| !self.0.contains_key(&fold(wish)))
            .unwrap_or(first.clone());
        while self.0.contains_key(&fold(&name)) {
            let count = self.0.entry(fold(&first)).or_default();
            *count += 1;
            name = format!("{first}_{count}");
        }
        self.0.insert(fold(&name), 1);
        name
    }
}
