//! Composes comments from stock phrases, about whatever their writer feels most strongly.

use domain::{RowSet, Texts};
use fastrand::Rng;
use serde::Deserialize;

use crate::answers::{Crowd, leanings};
use crate::built_in;
use crate::chance::bell;

/// What a question invites.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tone {
    /// Complaints only.
    Critical,
    /// Praise or complaints.
    Candid,
}

#[derive(Deserialize)]
struct Phrases {
    topics: Vec<Topic>,
    openers: Template,
    endings: Template,
    asides: Template,
}

#[derive(Deserialize)]
struct Topic {
    /// The rating that tells how someone feels about it. Their mood stands in when there is none.
    question: String,
    complaints: Vec<Template>,
    praise: Vec<Template>,
}

impl Tone {
    pub(crate) fn write(self, crowd: &Crowd, answering: &RowSet, random: &mut Rng) -> Texts {
        let phrases: Phrases = built_in(serde_json::from_str(include_str!("../data/phrases.json")));
        let rating_of = |topic: &Topic| {
            crowd.earlier(&topic.question).map(|(question, codes)| (codes, leanings(question)))
        };
        let ratings: Vec<_> = phrases.topics.iter().map(rating_of).collect();
        let (mut texts, mut comment, mut feelings) = (Texts::default(), String::new(), Vec::new());
        for row in 0..answering.rows() {
            comment.clear();
            if answering.contains(row) {
                feelings.clear();
                feelings.extend(phrases.topics.iter().zip(&ratings).map(|(topic, rating)| {
                    let leaning = rating
                        .as_ref()
                        .map_or(crowd.moods[row], |(codes, leanings)| leanings[codes.get(row)]);
                    (leaning - 0.4 + 0.6 * bell(random), topic)
                }));
                self.compose(&phrases, &mut feelings, &mut comment, random);
            }
            texts.push(comment.trim_end());
        }
        texts
    }

    fn compose(
        self,
        phrases: &Phrases,
        feelings: &mut [(f32, &Topic)],
        comment: &mut String,
        random: &mut Rng,
    ) {
        let is_candid = matches!(self, Self::Candid);
        let urge = |feeling: f32| if is_candid { feeling.abs() } else { -feeling };
        feelings.sort_by(|a, b| urge(b.0).total_cmp(&urge(a.0)));
        let sentences = if random.f32() < 0.3 { 2 } else { 1 };
        for (place, (feeling, topic)) in feelings.iter().take(sentences).enumerate() {
            let start = comment.len();
            if place == 0 {
                phrases.openers.write(comment, random);
            }
            let stock = if is_candid && *feeling > 0.0 { &topic.praise } else { &topic.complaints };
            stock[random.usize(..stock.len())].write(comment, random);
            comment[start..=start].make_ascii_uppercase();
            if place + 1 < sentences {
                comment.push_str(". ");
            }
        }
        if random.f32() < 0.04 {
            comment.push_str(". ");
            phrases.asides.write(comment, random);
        } else {
            phrases.endings.write(comment, random);
        }
    }
}

/// Text in which `{this|that}` stands for either.
#[derive(Deserialize)]
#[serde(from = "String")]
struct Template(Vec<Vec<String>>);

impl From<String> for Template {
    fn from(text: String) -> Self {
        Self(
            text.split(['{', '}'])
                .map(|slot| slot.split('|').map(str::to_owned).collect())
                .collect(),
        )
    }
}

impl Template {
    fn write(&self, comment: &mut String, random: &mut Rng) {
        self.0.iter().for_each(|slot| comment.push_str(&slot[random.usize(..slot.len())]));
    }
}
