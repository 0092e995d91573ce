//! What each transport shares with the handler: the caller, and which calls still need auditing.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError, atomic::AtomicBool},
};

use rmcp::model::RequestId;
use serde_json::Value;
use service::Caller;

/// The state of one HTTP request, which the handler reads from the request's extensions.
pub(crate) struct RequestState {
    pub(crate) caller: Caller,
    /// Whether the request reached the handler as a tool call, and so has been audited by the gate.
    pub(crate) has_called: AtomicBool,
}

/// The state of a stdio connection.
pub(crate) struct Session {
    pub(crate) caller: Caller,
    /// The parameters of the tool calls that were received and have not reached the gate yet.
    calls: Mutex<HashMap<RequestId, Value>>,
}

impl Session {
    pub(crate) fn new(caller: Caller) -> Self {
        Self { caller, calls: Mutex::default() }
    }

    /// Records a call as pending.
    pub(crate) fn add(&self, id: RequestId, params: Value) {
        self.calls().insert(id, params);
    }

    /// Removes a pending call. The code that removes it is responsible for auditing it.
    pub(crate) fn take(&self, id: &RequestId) -> Option<Value> {
        self.calls().remove(id)
    }

    fn calls(&self) -> MutexGuard<'_, HashMap<RequestId, Value>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
