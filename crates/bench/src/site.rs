//! A generated survey on disk, and the `peil` binary with a database of its own beside it.

use std::{
    fs::{self, File},
    net::{TcpListener, TcpStream},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::Duration,
};

use anyhow::{Result, ensure};
use domain::Dataset;
use tempfile::TempDir;

use crate::{
    Setup,
    callers::{Http, McpOverStdio, Pipe, stop},
};

/// The id of a site's own survey.
pub(crate) const SURVEY: &str = "survey";

pub(crate) struct Site<'a> {
    setup: &'a Setup,
    folder: TempDir,
}

pub(crate) struct Server {
    child: Child,
    url: String,
    token: String,
}

impl<'a> Site<'a> {
    pub(crate) fn new(setup: &'a Setup, dataset: &Dataset) -> Result<Self> {
        // The system's temporary folder may be in memory, where a durable write costs nothing.
        let site = Self { setup, folder: TempDir::new_in(setup.peil.with_file_name(""))? };
        let file = File::create(site.file())?;
        synthetic::write_csv(dataset, &file)?;
        file.sync_all()?;
        fs::write(site.definition(), serde_json::to_vec(&dataset.outline().questionnaire)?)?;
        Ok(site)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn file(&self) -> PathBuf {
        self.path(&format!("{SURVEY}.csv"))
    }

    pub(crate) fn definition(&self) -> PathBuf {
        self.path("definition.json")
    }

    /// Stores the survey of `source` in this site's database.
    pub(crate) fn import(&self, source: &Site<'_>, id: &str) -> Result<()> {
        let mut import = self.peil(&["import", "--id", id]);
        output(import.arg(source.file()).arg("--definition").arg(source.definition())).map(drop)
    }

    /// Stores this site's file without its definition.
    pub(crate) fn import_inferred(&self, id: &str) -> Result<()> {
        output(self.peil(&["import", "--id", id]).arg(self.file())).map(drop)
    }

    pub(crate) fn stdio(&self) -> Result<McpOverStdio> {
        self.start_stdio(self.peil(&["stdio", "--definition"]).arg(self.definition()))
    }

    pub(crate) fn stdio_inferred(&self) -> Result<McpOverStdio> {
        self.start_stdio(&mut self.peil(&["stdio"]))
    }

    fn start_stdio(&self, stdio: &mut Command) -> Result<McpOverStdio> {
        stdio.arg(self.file()).stderr(File::create(self.path("audit.log"))?);
        Ok(McpOverStdio { pipe: Pipe::start(stdio)?, survey: Some(SURVEY) })
    }

    pub(crate) fn serve(&self) -> Result<Server> {
        let token = output(&mut self.peil(&[
            "token",
            "create",
            "--scope",
            "results",
            "--scope",
            "detail",
            "--scope",
            "verbatims",
            "--scope",
            "collect",
            "--scope",
            "manage",
        ]))?;
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let mut serve =
            self.peil(&["serve", "--rate-limit", "0", "--listen", &address.to_string()]);
        let child = serve.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let server = Server { child, url: format!("http://{address}"), token };
        let is_up = (0..1_000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            TcpStream::connect(address).is_ok()
        });
        ensure!(is_up, "peil serve did not start");
        Ok(server)
    }

    fn peil(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.setup.peil);
        command
            .args(arguments)
            .env("PEIL_DATABASE_URL", format!("sqlite://{}", self.path("peil.db").display()));
        command
    }
}

fn output(command: &mut Command) -> Result<String> {
    let done = command.output()?;
    ensure!(done.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&done.stderr));
    Ok(String::from_utf8(done.stdout)?.trim().to_owned())
}

impl Server {
    pub(crate) fn connect(&self, survey: &str) -> Http {
        Http::new(&self.url, &self.token, survey)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        stop(&mut self.child);
    }
}
