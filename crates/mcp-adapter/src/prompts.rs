//! The prompts that a person can pick in their client. Each includes the questionnaires of its
//! surveys, which are read through the gate.

use rmcp::{
    ErrorData,
    model::{
        ContentBlock, GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument,
        PromptMessage, Role,
    },
};
use serde_json::Value;
use service::{Caller, names::quoted};

use crate::{
    error::{Result, protocol_error},
    resources,
};

struct PromptTemplate {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    /// The name and description of each argument. All of them are survey ids.
    surveys: &'static [(&'static str, &'static str)],
    request: &'static str,
}

const SURVEY: (&str, &str) = ("survey", "The survey's id");

const TEMPLATES: [PromptTemplate; 3] = [
    PromptTemplate {
        name: "read_out_survey",
        title: "Read out a survey",
        description: "The main findings of a survey, each with its base.",
        surveys: &[SURVEY],
        request: "Give me a read-out of this survey. Start with get_overview, and follow up what \
            stands out. If it has a main score, use key_drivers for what goes with it. Check any \
            difference with test_significance before you report it. Lead with the three findings \
            that matter most, each with its figure and base, then say what the data cannot tell.",
    },
    PromptTemplate {
        name: "find_why_people_leave",
        title: "Find why people leave",
        description: "Where respondents give up on a survey, who they are, and what to change.",
        surveys: &[SURVEY],
        request: "Find out where and why people give up on this survey. Start with get_funnel, \
            and do not count screen-outs as drop-outs. For the steps that lose the largest share, \
            read the wording and routing in the questionnaire, and call get_funnel with split_by \
            an earlier question to see who leaves. Keep what the figures show apart from what you \
            suspect, and end with the changes to the questionnaire that you would try first.",
    },
    PromptTemplate {
        name: "compare_two_waves",
        title: "Compare two waves",
        description: "What changed between two runs of a survey, and whether it is real.",
        surveys: &[
            ("survey", "The id of the later survey"),
            ("earlier_survey", "The id of the earlier one"),
        ],
        request: "Tell me what changed since the earlier survey. Start with compare_waves. Report \
            only changes that are significant, and flag questions whose wording changed. For the \
            largest change, use explain_change to see whether opinions moved or other people \
            answered. Give both figures and both bases for each change.",
    },
];

pub(crate) fn list(caller: &Caller) -> Vec<Prompt> {
    let argument = |&(name, description): &(&str, &str)| {
        PromptArgument::new(name).with_description(description).with_required(true)
    };
    let prompt = |template: &PromptTemplate| {
        let arguments = template.surveys.iter().map(argument).collect();
        Prompt::new(template.name, Some(template.description), Some(arguments))
            .with_title(template.title)
    };
    TEMPLATES.iter().filter(|_| resources::may_read(caller)).map(prompt).collect()
}

pub(crate) async fn get(
    caller: &Caller,
    request: GetPromptRequestParams,
) -> Result<GetPromptResult> {
    let invalid = |message: String| ErrorData::invalid_params(message, None);
    let template = TEMPLATES.iter().find(|template| template.name == request.name);
    let template = template
        .ok_or_else(|| invalid(format!("There is no prompt {}.", quoted(&request.name))))?;
    let arguments = request.arguments.unwrap_or_default();
    let mut messages = Vec::new();
    let mut text = template.request.to_owned();
    for (name, description) in template.surveys {
        let survey = arguments.get(*name).and_then(Value::as_str);
        let survey =
            survey.ok_or_else(|| invalid(format!("{name} is required. {description}.")))?;
        let questionnaire =
            resources::questionnaire(caller, survey).await.map_err(protocol_error)?;
        messages.push(PromptMessage::new(Role::User, ContentBlock::resource(questionnaire)));
        text += &format!("\n{description}: {}", Value::from(survey));
    }
    messages.push(PromptMessage::new_text(Role::User, text));
    Ok(GetPromptResult::new(messages).with_description(template.description))
}
