//! MCP over standard input and output, one message per line.

use std::{io, sync::Arc};

use rmcp::{
    RoleServer, ServiceExt,
    model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, ServerJsonRpcMessage},
    service::ServerInitializeError,
    transport::{Transport, async_rw::AsyncRwTransport, stdio},
};
use serde_json::{Value, json};
use service::Caller;

use crate::{error::audit_refused_call, handler::Handler, state::Session};

/// Answers as `caller` until standard input ends.
pub async fn serve_stdio(caller: Caller) -> io::Result<()> {
    let session = Arc::new(Session::new(caller));
    let (input, output) = stdio();
    let lines = AsyncRwTransport::<RoleServer, _, _>::new(input, output);
    match Handler::Stdio(session.clone()).serve(AuditingTransport { lines, session }).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        // A client may start a server and leave without asking anything.
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}

/// The parameters of a request, if it is a tool call. `rmcp` reads one with malformed parameters as
/// a custom request.
fn tool_call_params(request: &ClientRequest) -> Option<Value> {
    match request {
        ClientRequest::CallToolRequest(call) => {
            Some(json!({ "name": call.params.name, "arguments": call.params.arguments }))
        }
        ClientRequest::CustomRequest(call) if call.method == "tools/call" => {
            Some(call.params.clone().unwrap_or_default())
        }
        _ => None,
    }
}

/// A transport that audits each tool call which is refused before it reaches the handler.
struct AuditingTransport<T> {
    lines: T,
    session: Arc<Session>,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for AuditingTransport<T> {
    type Error = T::Error;

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = self.lines.receive().await?;
        if let JsonRpcMessage::Request(call) = &message
            && let Some(params) = tool_call_params(&call.request)
        {
            self.session.add(call.id.clone(), params);
        }
        Some(message)
    }

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let id =
            if let JsonRpcMessage::Error(refusal) = &message { refusal.id.as_ref() } else { None };
        let refused = id.and_then(|id| self.session.take(id));
        let session = self.session.clone();
        let sending = self.lines.send(message);
        async move {
            if let Some(params) = refused {
                audit_refused_call(&session.caller, &params).await;
            }
            sending.await
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.lines.close().await
    }
}
