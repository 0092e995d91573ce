//! The ways in which a server is asked to stop.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlC, CtrlShutdown, ctrl_c, ctrl_shutdown};

/// Listens for Ctrl-C and for a service manager's stop signal. Once this exists, neither ends the
/// process by itself.
#[cfg(unix)]
pub(super) struct Stop(Signal, Signal);
#[cfg(windows)]
pub(super) struct Stop(CtrlC, CtrlShutdown);

impl Stop {
    #[cfg(unix)]
    pub(super) fn listen() -> io::Result<Self> {
        Ok(Self(signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?))
    }

    #[cfg(windows)]
    pub(super) fn listen() -> io::Result<Self> {
        Ok(Self(ctrl_c()?, ctrl_shutdown()?))
    }

    pub(super) async fn asked(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
        }
    }
}
