//! Running other programs, and finding the workspace.

use std::{
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The top of the workspace.
pub(crate) fn root() -> &'static Path {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    own.parent().unwrap_or(own)
}

/// Runs a command whose output the user sees.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}

/// Runs a command, and returns what it printed on standard output.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let done = command.stderr(Stdio::inherit()).output();
    let done = done.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(done.status.success(), "{command:?} failed: {}", done.status);
    Ok(String::from_utf8(done.stdout)?)
}

/// A loopback port that nothing listens on at the moment.
pub(crate) fn free_port() -> Result<u16> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port())
}

/// Cargo, at the top of the workspace.
pub(crate) fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root());
    cargo
}

pub(crate) fn build_peil(profile: &str) -> Result<PathBuf> {
    build("peil", profile)
}

/// Builds a program with a Cargo profile, and returns where it is. Naming the workspace gives the
/// dependencies the features that they have in the tests, so they are not built twice.
pub(crate) fn build(program: &str, profile: &str) -> Result<PathBuf> {
    let binary =
        executables(&["build", "--workspace", "--bin", program, "--profile", profile])?.pop();
    Ok(binary.context("Cargo built no binary")?.path)
}

/// A program that Cargo has built.
pub(crate) struct Executable {
    pub(crate) path: PathBuf,
    pub(crate) manifest: PathBuf,
    pub(crate) is_test: bool,
}

/// Runs Cargo with these arguments, and lists the programs that it built.
pub(crate) fn executables(arguments: &[&str]) -> Result<Vec<Executable>> {
    let options = ["--quiet", "--message-format", "json-render-diagnostics"];
    let executable = |line| {
        let message: Value = serde_json::from_str(line).ok()?;
        Some(Executable {
            path: message["executable"].as_str()?.into(),
            manifest: message["manifest_path"].as_str()?.into(),
            is_test: message["profile"]["test"] == true,
        })
    };
    let messages = output(cargo().args(arguments).args(options))?;
    Ok(messages.lines().filter_map(executable).collect())
}

/// The first block of code in a language in one of the project's pages.
pub(crate) fn code_in(page: &str, language: &str) -> Result<String> {
    let text = std::fs::read_to_string(root().join(page))?;
    let block =
        text.split("```").find_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    Ok(block.with_context(|| format!("{page} has no block of {language}"))?.to_owned())
}
