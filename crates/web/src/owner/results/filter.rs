//! The conditions that narrow a result to some of the respondents.

use domain::{Kind, RuleDefinition};
use serde_json::{Value, json};
use service::Analysis;

use crate::{
    fields::Fields,
    owner::{
        condition::{Controls, Draft, Subject, Test},
        person::Owner,
        survey::Survey,
    },
    page::encoded,
};

const PREFIX: &str = "filter.";
const MAX_CONDITIONS: usize = 8;

/// When people responded, which can be filtered and split like a question.
pub(super) const PERIODS: [(&str, &str); 3] = [
    ("_month", "Month of response"),
    ("_quarter", "Quarter of response"),
    ("_year", "Year of response"),
];

pub(super) struct Filter {
    subjects: Vec<Subject>,
    /// The last one is empty, so that a condition can be added.
    drafts: Vec<Draft>,
}

impl Filter {
    pub(super) async fn read(query: &Fields, survey: &Survey, owner: &Owner) -> Self {
        let prefixes: Vec<_> =
            (0..MAX_CONDITIONS).map(|index| format!("{PREFIX}{index}")).collect();
        let chosen: Vec<_> =
            prefixes.iter().map(|prefix| query.raw(&format!("{prefix}.question"))).collect();
        let by_label = || vec![Test::AnyOf, Test::NoneOf];
        let has_detail = owner.person.caller.has_detail_in(&survey.status.survey.workspace)
            && !survey.questionnaire.is_anonymous();
        let mut subjects = Vec::new();
        for question in survey.questionnaire.questions().iter().filter(|q| !q.kind().is_open_text())
        {
            let mut subject = Subject::of(question);
            match question.kind() {
                Kind::Date => subject.tests = by_label(),
                // The masked level knows most numbers only by their bands, so those come first.
                Kind::Number if !has_detail => {
                    subject.tests = vec![Test::AnyOf, Test::NoneOf, Test::Between];
                }
                Kind::Single
                | Kind::Multi
                | Kind::Scale
                | Kind::Nps
                | Kind::Number
                | Kind::Text
                | Kind::Ranking => {}
            }
            let has_bands = question.kind().is_date() || question.kind().is_open_number();
            if has_bands && chosen.contains(&question.code.as_str()) {
                subject.answers = bands_of(&question.code, survey, owner).await;
            }
            subjects.push(subject);
        }
        subjects.extend(PERIODS.map(|(code, label)| Subject {
            code: code.to_owned(),
            label: label.to_owned(),
            answers: Vec::new(),
            tests: by_label(),
        }));
        let drafts = prefixes.iter().map(|prefix| Draft::read(query, prefix, &subjects));
        let mut drafts = drafts.collect::<Vec<_>>();
        drafts.retain(|draft| !draft.question.is_empty());
        drafts.push(Draft::default());
        Self { subjects, drafts }
    }

    /// Takes the conditions of a suggested call, unless the form already has conditions.
    pub(super) fn default_to(&mut self, suggested: Option<Value>, survey: &Survey) {
        let rules =
            suggested.and_then(|rules| serde_json::from_value::<Vec<RuleDefinition>>(rules).ok());
        let rules = rules.filter(|_| self.drafts.len() == 1).unwrap_or_default();
        self.drafts
            .splice(..0, rules.iter().filter_map(|rule| Draft::of(rule, &survey.questionnaire)));
    }

    pub(super) fn controls(&self) -> impl Iterator<Item = Controls<'_>> {
        let numbered = self.drafts.iter().take(MAX_CONDITIONS).enumerate();
        numbered.map(|(index, draft)| draft.controls(format!("{PREFIX}{index}"), &self.subjects))
    }

    pub(super) fn is_begun(&self) -> bool {
        self.drafts.len() > 1
    }

    pub(super) fn is_unfinished(&self) -> bool {
        self.drafts.iter().any(|draft| !draft.question.is_empty() && draft.rule().is_none())
    }

    /// Why a number that was typed cannot be read.
    pub(super) fn fault(&self) -> Option<service::Error> {
        self.drafts.iter().find_map(|draft| draft.range().err())
    }

    /// The conditions that are complete, as a tool takes them.
    pub(super) fn argument(&self) -> Option<Value> {
        let rules: Vec<_> = self.drafts.iter().filter_map(Draft::rule).collect();
        (!rules.is_empty()).then(|| json!(rules))
    }

    pub(super) fn in_words(&self) -> Option<String> {
        let conditions: Vec<_> =
            self.controls().filter_map(|controls| controls.in_words()).collect();
        (!conditions.is_empty()).then(|| format!("Only where {}", conditions.join(", and ")))
    }
}

/// The fields of the filter in `query`, as a query of their own.
pub(super) fn query_of(query: &Fields) -> String {
    let own = query.pairs().filter(|(name, value)| name.starts_with(PREFIX) && !value.is_empty());
    let pairs: Vec<_> =
        own.map(|(name, value)| format!("{}={}", encoded(name), encoded(value))).collect();
    if pairs.is_empty() { String::new() } else { format!("?{}", pairs.join("&")) }
}

/// The bands of a number or the periods of a date, which follow from the answers. Without them,
/// they can still be typed.
async fn bands_of(code: &str, survey: &Survey, owner: &Owner) -> Vec<(String, String)> {
    let search = json!({ "survey": survey.id(), "search": code });
    let reply = owner.person.caller.analyse(Analysis::DescribeSurvey.name(), search).await;
    let description = reply.map(|reply| Value::Object(reply.into_json())).unwrap_or_default();
    let mut questions = description["questions"].as_array().into_iter().flatten();
    let bands =
        questions.find(|question| question["code"] == code).and_then(|q| q["bands"].as_array());
    let labels = bands.into_iter().flatten().filter_map(Value::as_str);
    labels.map(|label| (label.to_owned(), label.to_owned())).collect()
}
