//! MCP over standard input and output, one message a line.

use std::{
    collections::HashMap,
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use rmcp::{
    RoleServer, ServiceExt,
    model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage},
    service::ServerInitializeError,
    transport::{Transport, async_rw::AsyncRwTransport, stdio},
};
use serde_json::json;
use service::Caller;

use crate::handler::{Handler, audit_if_call};

/// Answers as `caller` until standard input ends.
pub async fn serve_stdio(caller: Caller) -> io::Result<()> {
    let session = Arc::new(Session { caller, calls: Mutex::default() });
    let (input, output) = stdio();
    let lines = AsyncRwTransport::<RoleServer, _, _>::new(input, output);
    match Handler::Stdio(session.clone()).serve(Audited { lines, session }).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        // A client may start a server and leave without asking anything.
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}

/// What the transport and the handler share.
pub(crate) struct Session {
    pub(crate) caller: Caller,
    /// The tool calls that have come in, and have not reached the gate.
    calls: Mutex<HashMap<RequestId, ClientRequest>>,
}

impl Session {
    /// Whoever takes a call sees to its audit row.
    pub(crate) fn take(&self, id: &RequestId) -> Option<ClientRequest> {
        self.calls().remove(id)
    }

    fn calls(&self) -> MutexGuard<'_, HashMap<RequestId, ClientRequest>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A transport that audits each tool call which is refused before it reaches the handler.
struct Audited<T> {
    lines: T,
    session: Arc<Session>,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Audited<T> {
    type Error = T::Error;

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = self.lines.receive().await?;
        if let JsonRpcMessage::Request(call) = &message
            && call.request.method() == "tools/call"
        {
            self.session.calls().insert(call.id.clone(), call.request.clone());
        }
        Some(message)
    }

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let id =
            if let JsonRpcMessage::Error(refusal) = &message { refusal.id.as_ref() } else { None };
        let (refused, session) = (id.and_then(|id| self.session.take(id)), self.session.clone());
        let sending = self.lines.send(message);
        async move {
            if let Some(call) = refused {
                audit_if_call(&session.caller, &json!(call)).await;
            }
            sending.await
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.lines.close().await
    }
}
