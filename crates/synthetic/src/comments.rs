//! Composes comments from stock phrases, about whatever their writer feels most strongly.

use domain::{RowSet, Texts};
use fastrand::Rng;
use serde::Deserialize;

use crate::built_in;
use crate::chance::normal;
use crate::respondents::{Respondents, leanings};

/// The share of comments that mention a second topic, and the share that end with an aside.
const TWO_TOPIC_SHARE: f32 = 0.3;
const ASIDE_SHARE: f32 = 0.04;

/// The kind of comment that a question asks for.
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
    openers: PhraseTemplate,
    endings: PhraseTemplate,
    asides: PhraseTemplate,
}

#[derive(Deserialize)]
struct Topic {
    /// The code of the rating that shows how someone feels about the topic. If the survey has no
    /// such question, their overall mood is used.
    question: String,
    complaints: Vec<PhraseTemplate>,
    praise: Vec<PhraseTemplate>,
}

impl Tone {
    pub(crate) fn write(
        self,
        respondents: &Respondents,
        answering: &RowSet,
        random: &mut Rng,
    ) -> Texts {
        let phrases: Phrases = built_in(serde_json::from_str(include_str!("../data/phrases.json")));
        let rating_of = |topic: &Topic| {
            respondents
                .earlier(&topic.question)
                .map(|(question, codes)| (codes, leanings(question)))
        };
        let ratings: Vec<_> = phrases.topics.iter().map(rating_of).collect();
        let mut texts = Texts::default();
        let mut comment = String::new();
        let mut feelings = Vec::new();
        for row in 0..answering.rows() {
            comment.clear();
            if answering.contains(row) {
                feelings.clear();
                feelings.extend(phrases.topics.iter().zip(&ratings).map(|(topic, rating)| {
                    let leaning =
                        rating.as_ref().map_or(respondents.moods[row], |(codes, leanings)| {
                            leanings[codes.get(row)]
                        });
                    (leaning - 0.4 + 0.6 * normal(random), topic)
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
        let salience = |feeling: f32| if is_candid { feeling.abs() } else { -feeling };
        feelings.sort_by(|a, b| salience(b.0).total_cmp(&salience(a.0)));
        let sentences = if random.f32() < TWO_TOPIC_SHARE { 2 } else { 1 };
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
        if random.f32() < ASIDE_SHARE {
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
struct PhraseTemplate(Vec<Vec<String>>);

impl From<String> for PhraseTemplate {
    fn from(text: String) -> Self {
        Self(
            text.split(['{', '}'])
                .map(|slot| slot.split('|').map(str::to_owned).collect())
                .collect(),
        )
    }
}

impl PhraseTemplate {
    fn write(&self, comment: &mut String, random: &mut Rng) {
        self.0.iter().for_each(|slot| comment.push_str(&slot[random.usize(..slot.len())]));
    }
}
