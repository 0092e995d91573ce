//! Drives the binary with the official Python and TypeScript MCP clients, over HTTP and stdio,
//! and through OAuth with a real provider on loopback.
//! It needs `python3` and `npm`, and installs the versions that `xtask/clients/` pins.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result};

use crate::{
    process::{build_peil, root, run as run_command},
    python::Environment,
};

pub(crate) fn run() -> Result<()> {
    let (folder, scratch) = (root().join("xtask/clients"), root().join("target/clients"));
    let environment = Environment::install("clients", &folder.join("requirements.txt"))?;
    environment.lint(&folder, "check.py")?;
    install_and_lint_node()?;

    let peil = build_peil("dev")?;
    let demo = Demo::start(&peil, &scratch.join("database"))?;
    let site = [("PEIL_URL", demo.url.as_str()), ("PEIL_TOKEN", &demo.token)];
    let mut python = Command::new(environment.program("python"));
    run_command(python.current_dir(&folder).arg("check.py").envs(site).env("PEIL", &peil))?;
    run_command(npm(&["run", "--silent", "check"]).envs(site).env("PEIL", &peil))
}

/// Installs the pinned packages, and lints every script.
pub(crate) fn install_and_lint_node() -> Result<()> {
    run_command(&mut npm(&["ci", "--no-audit", "--no-fund"]))?;
    run_command(&mut npm(&["run", "--silent", "lint"]))
}

/// `npm`, in the folder of the scripts.
pub(crate) fn npm(arguments: &[&str]) -> Command {
    let mut npm = Command::new("npm");
    npm.args(arguments).current_dir(root().join("xtask/clients"));
    npm
}

/// `peil demo` on a free port, reached by the line that it prints for a user to paste.
pub(crate) struct Demo {
    process: Child,
    pub(crate) url: String,
    token: String,
}

impl Demo {
    pub(crate) fn start(peil: &Path, folder: &Path) -> Result<Self> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        let process = Command::new(peil)
            .args(["demo", "--listen", "127.0.0.1:0", "--rate-limit", "0"])
            .env("PEIL_DATABASE_URL", format!("sqlite://{}/peil.db", folder.display()))
            .stdout(Stdio::piped())
            .spawn()?;
        let mut demo = Self { process, url: String::new(), token: String::new() };
        let printed = BufReader::new(demo.process.stdout.as_mut().context("no standard output")?);
        let line = printed.lines().map_while(Result::ok).find(|line| line.contains("mcp add"));
        let line = line.context("peil demo printed no line that connects a client")?;
        let word = |start| line.split([' ', '"']).find(|word| word.starts_with(start));
        demo.url = word("http://").context("the line has no address")?.to_owned();
        demo.token = word("peil_").context("the line has no token")?.to_owned();
        Ok(demo)
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        if let Err(cause) = self.process.kill().and_then(|()| self.process.wait()) {
            eprintln!("cannot stop peil demo: {cause}");
        }
    }
}
