//! `peil stdio` as a child process.

use std::{
    io::{BufRead, BufReader, Write},
    process::{self, Child},
};

use serde_json::Value;

use super::{Mcp, Site};

pub(crate) struct Stdio {
    pub(crate) process: Child,
}

impl Stdio {
    pub(crate) fn start(site: &Site, arguments: &str) -> Self {
        let mut command = site.command(&format!("stdio {arguments}"));
        let log = std::fs::File::create(site.path("stderr.log")).unwrap();
        command.stdin(process::Stdio::piped()).stdout(process::Stdio::piped()).stderr(log);
        Self { process: command.spawn().unwrap() }
    }
}

impl Mcp for Stdio {
    fn exchange(&mut self, message: Value) -> Value {
        writeln!(self.process.stdin.as_mut().unwrap(), "{message}").unwrap();
        let mut line = String::new();
        BufReader::new(self.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect("the server should answer")
    }
}

/// Waiting closes standard input, which is how a client ends the server.
impl Drop for Stdio {
    fn drop(&mut self) {
        let status = self.process.wait().unwrap();
        assert!(status.success() || std::thread::panicking(), "{status}");
    }
}
