//! Tests the REST API against its own OpenAPI document with Schemathesis, on a loopback server.
//! It needs `python3`, and installs the version that `xtask/openapi/` pins.

use std::process::Command;

use anyhow::Result;

use crate::{
    clients::Demo,
    process::{build_peil, output, root, run as run_command},
    python::Environment,
};

/// The drafts that `schemathesis.toml` sends operations to, so that they get past "not found".
const DRAFTS: [&str; 4] = ["answered", "edited", "published", "erased"];

pub(crate) fn run(flags: &[&str]) -> Result<()> {
    let (folder, scratch) = (root().join("xtask/openapi"), root().join("target/openapi"));
    let environment = Environment::install("schemathesis", &folder.join("requirements.txt"))?;
    let peil = build_peil("dev")?;
    let demo = Demo::start(&peil, &scratch)?;
    let api = demo.url.replace("/mcp", "/api/v1");
    let token = output(
        Command::new(&peil)
            .args(["token", "create"])
            .args(
                ["results", "verbatims", "collect", "manage"].map(|name| format!("--scope={name}")),
            )
            .env("PEIL_DATABASE_URL", format!("sqlite://{}/peil.db", scratch.display())),
    )?;
    let bearer = format!("Bearer {}", token.trim());
    create_drafts(&api, &bearer)?;
    run_command(
        Command::new(environment.program("schemathesis"))
            .arg("--config-file")
            .arg(folder.join("schemathesis.toml"))
            .args(["run", &format!("{api}/openapi.json")])
            .args(["--header", &format!("Authorization: {bearer}")])
            .args(flags)
            .current_dir(&scratch),
    )
}

fn create_drafts(api: &str, bearer: &str) -> Result<()> {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let get = agent.get(format!("{api}/surveys/demo/definition")).header("authorization", bearer);
    let definition = get.call()?.body_mut().read_to_string()?;
    for id in DRAFTS {
        let post = agent.post(format!("{api}/surveys")).header("authorization", bearer);
        post.send(format!(r#"{{ "id": "{id}", "definition": {definition} }}"#))?;
    }
    Ok(())
}
