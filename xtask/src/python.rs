//! Python environments with pinned packages, kept in the target folder.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;

use crate::process::{root, run};

pub(crate) struct Environment(PathBuf);

impl Environment {
    /// Makes the environment called `name`, or brings it up to date.
    pub(crate) fn install(name: &str, requirements: &Path) -> Result<Self> {
        let environment = Self(root().join("target/python").join(name));
        run(Command::new("python3").args(["-m", "venv"]).arg(&environment.0))?;
        run(Command::new(environment.program("pip"))
            .args(["install", "--quiet", "-r"])
            .arg(requirements))?;
        Ok(environment)
    }

    pub(crate) fn program(&self, name: &str) -> PathBuf {
        self.0.join("bin").join(name)
    }

    /// Runs ruff and mypy, which the requirements must name, on `source` in `folder`.
    pub(crate) fn lint(&self, folder: &Path, source: &str) -> Result<()> {
        let tool = |name| {
            let mut command = Command::new(self.program(name));
            command.current_dir(folder);
            command
        };
        run(tool("ruff").args(["check", "--no-cache", source]))?;
        run(tool("ruff").args(["format", "--no-cache", "--check", source]))?;
        run(tool("mypy").args(["--strict", source, "--cache-dir"]).arg(self.0.join("mypy")))
    }
}
