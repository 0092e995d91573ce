//! Tests the REST API against its own OpenAPI document with Schemathesis, on a loopback server.
//! It needs `python3`, and installs the version that `xtask/openapi/` pins.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::{
    process::{build_peil, root, run as run_command},
    python::Environment,
    site::Site,
};

/// The drafts that `schemathesis.toml` sends operations to, so that they get past "not found".
const DRAFTS: [&str; 4] = ["answered", "edited", "published", "erased"];

pub(crate) fn run(flags: &[&str]) -> Result<()> {
    let folder = root().join("xtask/openapi");
    let environment = Environment::install("schemathesis", &folder.join("requirements.txt"))?;
    let site = Site::new(&build_peil("dev")?, None)?;
    let server = site.start("demo")?;
    let token = site.run("token create --scope results,detail,verbatims,collect,manage")?;
    let client = server.client(&token);
    let definition = client.send("GET", "/api/v1/surveys/demo/definition", "")?.ok()?;
    for id in DRAFTS {
        let created = client.post("", &json!({ "id": id, "definition": definition }))?;
        ensure!(created.status < 300, "cannot create a draft: {}", created.text);
    }
    run_command(
        Command::new(environment.program("schemathesis"))
            .arg("--config-file")
            .arg(folder.join("schemathesis.toml"))
            .args(["run", &format!("{}/api/v1/openapi.json", server.url())])
            .args(["--header", &format!("Authorization: Bearer {token}")])
            .args(flags)
            .current_dir(site.path("")),
    )
}
