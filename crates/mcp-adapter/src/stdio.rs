//! MCP over standard input and output, one message a line.

use std::io;

use rmcp::{ServiceExt, service::ServerInitializeError, transport::stdio};
use service::Caller;

use crate::handler::Handler;

/// Answers as `caller` until standard input ends.
pub async fn serve_stdio(caller: Caller) -> io::Result<()> {
    match Handler::Stdio(Box::new(caller)).serve(stdio()).await {
        Ok(session) => session.waiting().await.map(drop).map_err(io::Error::other),
        // A client may start a server and leave without asking anything.
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}
