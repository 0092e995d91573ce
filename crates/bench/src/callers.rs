//! One call to a tool, through each interface that users have.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use analytics_core::{Analysis, Snapshot};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const REVISION: &str = "2026-07-28";

pub(crate) trait ToolClient {
    /// Calls a tool and returns its structured result. The arguments do not name the survey.
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value>;
}

impl ToolClient for &Snapshot {
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        let analysis = Analysis::from_name(tool).with_context(|| format!("no tool {tool}"))?;
        Ok(Value::Object(analysis.run(arguments, self, None)?.into_json()))
    }
}

/// A keep-alive connection to a server, for calls about one survey.
pub(crate) struct Http {
    agent: ureq::Agent,
    url: String,
    authorization: String,
    survey: String,
}

pub(crate) struct Rest(pub(crate) Http);
pub(crate) struct McpOverHttp(pub(crate) Http);

impl Http {
    pub(crate) fn new(url: &str, token: &str, survey: &str) -> Self {
        let agent =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        Self {
            agent,
            url: url.to_owned(),
            authorization: format!("Bearer {token}"),
            survey: survey.to_owned(),
        }
    }

    /// Posts to a resource of the survey, over REST.
    pub(crate) fn post_to_survey(&self, resource: &str, body: &Value) -> Result<Value> {
        self.post(&format!("/api/v1/surveys/{}/{resource}", self.survey), &[], body)
    }

    /// Imports a file as the survey, over REST.
    pub(crate) fn upload(&self, file: &[u8]) -> Result<Value> {
        let opening =
            b"--part\r\nContent-Disposition: form-data; name=\"file\"; filename=\"export\"\r\n\r\n";
        let headers = [("content-type", "multipart/form-data; boundary=part")];
        self.send(
            &format!("/api/v1/surveys/{}/imports", self.survey),
            &headers,
            &[opening, file, b"\r\n--part--\r\n"].concat(),
        )
    }

    fn post(&self, path: &str, headers: &[(&str, &str)], body: &Value) -> Result<Value> {
        self.send(
            path,
            &[headers, &[("content-type", "application/json")]].concat(),
            body.to_string().as_bytes(),
        )
    }

    fn send(&self, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Result<Value> {
        let request = self.agent.post(format!("{}{path}", self.url));
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let mut reply = request.header("authorization", &self.authorization).send(body)?;
        let text = reply.body_mut().read_to_string()?;
        ensure!(reply.status().is_success(), "{path} gave {}: {text}", reply.status());
        Ok(serde_json::from_str(&text)?)
    }
}

impl ToolClient for Rest {
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        self.0.post_to_survey(&format!("analyses/{tool}"), arguments)
    }
}

impl ToolClient for McpOverHttp {
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        let headers = [
            ("accept", "application/json, text/event-stream"),
            ("mcp-protocol-version", REVISION),
            ("mcp-method", "tools/call"),
            ("mcp-name", tool),
        ];
        structured(self.0.post(
            "/mcp",
            &headers,
            &tool_call(tool, arguments, Some(&self.0.survey)),
        )?)
    }
}

/// A child process that answers a line of JSON with a line of JSON.
pub(crate) struct Pipe {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Pipe {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.with_context(|| format!("cannot start {command:?}"))?;
        let replies = BufReader::new(child.stdout.take().context("no standard output")?);
        Ok(Self { child, replies })
    }

    pub(crate) fn exchange(&mut self, request: &Value) -> Result<Value> {
        self.child
            .stdin
            .as_mut()
            .context("no standard input")?
            .write_all(format!("{request}\n").as_bytes())?;
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        serde_json::from_str(&line).with_context(|| format!("no reply to {request}"))
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        stop(&mut self.child);
    }
}

pub(crate) fn stop(child: &mut Child) {
    if let Err(cause) = child.kill().and_then(|()| child.wait()) {
        eprintln!("cannot stop process {}: {cause}", child.id());
    }
}

/// An MCP server on stdio. `survey` is added to each call's arguments if the server is Peil.
pub(crate) struct McpOverStdio {
    pub(crate) pipe: Pipe,
    pub(crate) survey: Option<&'static str>,
}

impl ToolClient for McpOverStdio {
    fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        structured(self.pipe.exchange(&tool_call(tool, arguments, self.survey))?)
    }
}

fn tool_call(tool: &str, arguments: &Value, survey: Option<&str>) -> Value {
    let mut arguments = arguments.clone();
    if let Some(survey) = survey {
        arguments["survey"] = json!(survey);
    }
    let meta = json!({ "io.modelcontextprotocol/protocolVersion": REVISION, "io.modelcontextprotocol/clientCapabilities": {} });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments, "_meta": meta } })
}

fn structured(mut reply: Value) -> Result<Value> {
    ensure!(
        reply["result"].is_object() && reply["result"]["isError"] != true,
        "the call failed: {reply}"
    );
    Ok(reply["result"]["structuredContent"].take())
}
