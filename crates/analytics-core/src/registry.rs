//! Every analysis by name, for interfaces that speak JSON.

use std::sync::OnceLock;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::{
    Error, ErrorCode, Request, Result, Scope, Snapshot, analyses,
    report::{Finding, Report},
    request::answer,
    wire::{self, Object},
};

macro_rules! registry {
    ($($name:ident: $Request:ident,)*) => {
        /// One of the questions that Peil can answer about a survey.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Analysis {
            $(#[doc = concat!("See [`analyses::", stringify!($Request), "`].")] $Request,)*
        }

        impl Analysis {
            /// Every analysis, in the order in which tools are listed.
            pub const ALL: &[Self] = &[$(Self::$Request,)*];

            /// The name of its tool.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$Request => stringify!($name),)*
                }
            }

            fn entry(self) -> &'static Entry {
                match self {
                    $(Self::$Request => {
                        static ENTRY: OnceLock<Entry> = OnceLock::new();
                        ENTRY.get_or_init(Entry::of::<analyses::$Request>)
                    })*
                }
            }
        }
    };
}

registry! {
    describe_survey: DescribeSurvey,
    get_distribution: GetDistribution,
    get_nps: GetNps,
    get_funnel: GetFunnel,
    get_crosstab: GetCrosstab,
    test_significance: TestSignificance,
    key_drivers: KeyDrivers,
    get_overview: GetOverview,
    find_standout_groups: FindStandoutGroups,
    profile_group: ProfileGroup,
    get_trend: GetTrend,
    compare_waves: CompareWaves,
    explain_change: ExplainChange,
    get_verbatims: GetVerbatims,
    rank_items: RankItems,
    get_index: GetIndex,
    test_against_target: TestAgainstTarget,
    get_correlation: GetCorrelation,
    get_text_themes: GetTextThemes,
    check_data_quality: CheckDataQuality,
    check_representativeness: CheckRepresentativeness,
    plan_sample_size: PlanSampleSize,
}

/// The argument by which an analysis names a second survey.
const EARLIER_SURVEY: &str = "earlier_survey";

/// One analysis with its types erased.
struct Entry {
    input_schema: Object,
    output_schema: fn() -> Object,
    reads_verbatims: bool,
    run: fn(Value, &Snapshot, Option<&Snapshot>, &Scope) -> Result<Answer>,
    example: fn(&Snapshot) -> Option<Value>,
}

/// A finding of any analysis. It serialises to at most [`wire::ANSWER_BYTES`].
pub struct Answer {
    json: Object,
    report: Box<dyn Fn() -> Report + Send + Sync>,
}

impl Analysis {
    /// The analysis whose tool has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|analysis| analysis.name() == name)
    }

    /// Whether it returns words that respondents wrote.
    pub fn reads_verbatims(self) -> bool {
        self.entry().reads_verbatims
    }

    /// The schema of its arguments, less `survey`.
    pub fn input_schema(self) -> &'static Object {
        &self.entry().input_schema
    }

    /// The schema of its [`Answer`].
    pub fn output_schema(self) -> Object {
        (self.entry().output_schema)()
    }

    /// Arguments that suit `survey`, if it has the questions for this analysis.
    pub fn example(self, survey: &Snapshot) -> Option<Value> {
        (self.entry().example)(survey)
    }

    /// The id of the second survey that `arguments` name, which [`Analysis::run`] must be given.
    pub fn earlier_survey(self, arguments: &Value) -> Option<&str> {
        self.input_schema().get("properties")?.get(EARLIER_SURVEY)?;
        arguments.get(EARLIER_SURVEY)?.as_str()
    }

    /// Answers a call. A refusal comes with arguments that ask the same thing and work, if any were
    /// found.
    pub fn run(
        self,
        arguments: &Value,
        survey: &Snapshot,
        earlier: Option<&Snapshot>,
    ) -> Result<Answer> {
        let attempt = |arguments: &Value| self.attempt(arguments, survey, earlier);
        attempt(arguments).map_err(|error| {
            if error.code() == ErrorCode::Unavailable {
                return error;
            }
            let example = || {
                let example = wire::asks_nothing(arguments).then(|| self.example(survey))??;
                attempt(&example).is_ok().then_some(example)
            };
            match mend(arguments, &error, attempt).or_else(example) {
                Some(example) => error.with_example(example),
                None => error,
            }
        })
    }

    fn attempt(
        self,
        arguments: &Value,
        survey: &Snapshot,
        earlier: Option<&Snapshot>,
    ) -> Result<Answer> {
        let mut arguments = wire::conform(self.input_schema(), arguments)?;
        let mut take = |name: &str| arguments.as_object_mut()?.shift_remove_entry(name);
        let scope =
            Value::Object([take("filter"), take("weighted")].into_iter().flatten().collect());
        (self.entry().run)(arguments, survey, earlier, &wire::read(scope)?)
    }
}

/// Repairs one fault after another, until the call works.
fn mend(
    arguments: &Value,
    error: &Error,
    attempt: impl Fn(&Value) -> Result<Answer>,
) -> Option<Value> {
    const MOST_FAULTS: usize = 3;

    let mut mended = wire::repair(arguments, error)?;
    for _ in 0..MOST_FAULTS {
        match attempt(&mended) {
            Ok(_) => return Some(mended),
            Err(error) => mended = wire::repair(&mended, &error)?,
        }
    }
    None
}

impl Entry {
    fn of<R: Request>() -> Self {
        let mut input_schema = wire::input_schema::<R>();
        if let (true, Some(Value::Object(own)), Some(Value::Object(shared))) = (
            R::TAKES_SCOPE,
            input_schema.get_mut("properties"),
            wire::input_schema::<Scope>().remove("properties"),
        ) {
            own.extend(shared);
        }
        Self {
            input_schema,
            output_schema: wire::output_schema::<Finding<R::Figures>>,
            reads_verbatims: R::READS_VERBATIMS,
            run: |arguments, survey, earlier, scope| {
                let finding = answer(&wire::read::<R>(arguments)?, survey, earlier, scope)?;
                Answer::new(serde_json::to_value(&finding), Box::new(move || finding.report()))
            },
            example: R::example,
        }
    }
}

impl Answer {
    fn new(
        json: serde_json::Result<Value>,
        report: Box<dyn Fn() -> Report + Send + Sync>,
    ) -> Result<Self> {
        let Ok(Value::Object(mut json)) = json else {
            return Err(Error::new(
                ErrorCode::Unavailable,
                "The finding could not be written as JSON",
            ));
        };
        wire::fit(&mut json);
        Ok(Self { json, report })
    }

    /// The same finding with one more note, from whoever knows more about the call.
    pub fn with_note(self, note: String) -> Self {
        let Self { mut json, report } = self;
        if let Value::Array(notes) = json.entry("notes").or_insert(Value::Array(Vec::new())) {
            notes.push(note.as_str().into());
        }
        wire::fit(&mut json);
        let noted = move || {
            let mut report = report();
            report.notes.push(note.clone());
            report
        };
        Self { json, report: Box::new(noted) }
    }

    /// The finding as programs and models get it.
    pub fn json(&self) -> &Object {
        &self.json
    }

    /// [`Answer::json`], without a copy.
    pub fn into_json(self) -> Object {
        self.json
    }

    /// The finding as people read it. It is never trimmed.
    pub fn report(&self) -> Report {
        (self.report)()
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl std::fmt::Debug for Answer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.json.fmt(formatter)
    }
}
