//! The only way in: check the rate and the rights, run, commit the audit row, answer.

use std::{
    convert::Infallible,
    pin::Pin,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use serde_json::Value;
use store::{Account, SurveyHead};
use tokio::sync::oneshot;

use crate::{
    Caller, Channel, Code, Error, Outlet, Result, Scope,
    access::Level,
    audit::Attempt,
    compute::Compute,
    library::{Library, Opened, Stored},
};

/// Something that a caller can ask for. It can run only with a [`Context`], which only the gate
/// makes.
pub trait Operation: Send + 'static {
    /// What it answers.
    type Output: Send + 'static;

    /// Its name, who may run it, and what it does to the world.
    const POLICY: Policy;

    /// Whether everyone who is signed in may run it, whatever its policy says. It sees what they
    /// see, and must itself ask what more their role allows.
    const IS_PERSONAL: bool = false;

    /// What the audit trail keeps of the request: a JSON object, with no secrets or responses.
    fn arguments(&self) -> Value;

    /// Does the work.
    fn run(self, context: &Context) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// What an operation declares about itself. It drives the gate, the tool list and its hints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    /// Its name in the audit trail: a verb, then a noun.
    pub name: &'static str,
    /// A token or a role needs one of these. Where there are none, it is for the account's owners.
    pub scopes: &'static [Scope],
    /// What it does to the world.
    pub effect: Effect,
}

/// What an operation does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing, apart from its audit row.
    Read,
    /// It adds something, and alters nothing that exists.
    Create,
    /// It alters or removes something.
    Change,
}

/// What a running operation can reach. All of it is already bound to the part of the caller's
/// account in which they may run it.
pub struct Context(Caller, AuditNotes);

/// What an operation adds to its audit row while it runs.
#[derive(Default)]
struct AuditNotes {
    is_by_day: AtomicBool,
    /// The level of the first survey that it opened.
    level: OnceLock<&'static str>,
}

type Work<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

impl Caller {
    /// Runs an operation through the gate.
    pub async fn run<O: Operation>(&self, operation: O) -> Result<O::Output> {
        let attempt = self.attempt(O::POLICY.name, &operation.arguments());
        self.pass(O::POLICY, O::IS_PERSONAL, attempt, |context| Box::pin(operation.run(context)))
            .await
    }

    /// The gate itself, also for work whose policy is known only when it is called.
    pub(crate) async fn pass<T: Send + 'static>(
        &self,
        policy: Policy,
        is_personal: bool,
        attempt: Attempt,
        work: impl FnOnce(&Context) -> Work<'_, T> + Send + 'static,
    ) -> Result<T> {
        let mut context = Context(self.clone(), AuditNotes::default());
        let (began, under_way) = (Instant::now(), self.shared.calls.subscribe());
        let (mut reply, answer) = oneshot::channel();
        // In a task of its own, the call reaches the trail even when its caller hangs up. A read is
        // then stopped, and a write is finished.
        tokio::spawn(async move {
            let outcome = match context.0.admit(&policy, is_personal) {
                Ok(()) => tokio::select! {
                    biased;
                    () = reply.closed(), if policy.effect == Effect::Read => Err(Error::cancelled()),
                    outcome = context.0.within_share(policy.effect, work(&context)) => outcome,
                },
                Err(refusal) => Err(refusal),
            };
            let attempt = attempt.at_level(context.1.level.get().copied());
            let attempt =
                if context.1.is_by_day.load(Relaxed) { attempt.by_day() } else { attempt };
            let outcome = context.0.record(attempt, outcome.as_ref().err()).await.and(outcome);
            context.0.measure(policy.name, outcome.as_ref().err(), began);
            drop((context, under_way));
            drop(reply.send(outcome));
        });
        answer.await.map_err(|_| Error::internal("a call ended without an outcome"))?
    }

    /// Takes a request that cannot become an operation through the gate, so that it is counted and
    /// audited like any other. A caller who would have been stopped anyway learns only that.
    pub async fn refuse(&self, policy: Policy, arguments: Value, error: Error) -> Error {
        let attempt = self.attempt(policy.name, &arguments);
        let Err(error) = self
            .pass::<Infallible>(policy, false, attempt, |_| Box::pin(async { Err(error) }))
            .await;
        error
    }

    /// As [`Caller::refuse`], for a request that names no operation that Peil knows.
    pub async fn refuse_named(&self, name: &str, arguments: &Value, error: Error) -> Error {
        let error = self.count_call().err().unwrap_or(error);
        self.measure("unknown", Some(&error), Instant::now());
        self.record(self.attempt(name, arguments), Some(&error)).await.err().unwrap_or(error)
    }

    /// For finishing what this caller began in an earlier call, which was counted and audited then.
    pub(crate) fn context_for(&self, policy: &Policy) -> Result<Context> {
        let mut caller = self.clone();
        caller.library.narrow(&self.actor.reach_for(policy)?);
        Ok(Context(caller, AuditNotes::default()))
    }

    /// Counts a call, and leaves this caller only what they may run the operation on.
    fn admit(&mut self, policy: &Policy, is_personal: bool) -> Result<()> {
        self.count_call()?;
        let is_program = matches!(self.channel, Channel::Mcp | Channel::Rest);
        if self.shared.outlet.read_only && is_program && policy.effect != Effect::Read {
            return Err(Error::new(Code::Forbidden, "This server is read-only."));
        }
        if !(is_personal && self.actor.person().is_some()) {
            self.library.narrow(&self.actor.reach_for(policy)?);
        }
        Ok(())
    }

    fn count_call(&self) -> Result<()> {
        self.shared.rate.admit(&self.actor)
    }

    fn measure(&self, tool: &'static str, error: Option<&Error>, began: Instant) {
        self.shared.metrics.count((self.channel, tool), error.map(Error::code), began.elapsed());
    }

    pub(crate) fn attempt(&self, tool: &str, arguments: &Value) -> Attempt {
        Attempt::begin(self.actor.to_string(), self.channel, tool, arguments)
    }

    async fn record(&self, attempt: Attempt, error: Option<&Error>) -> Result<()> {
        self.shared.trail.record(self.library.account(), attempt, error.map(Error::code)).await
    }
}

impl Context {
    /// Whether the caller may run an operation on the whole of this workspace.
    pub fn may_in(&self, policy: &Policy, workspace: &str) -> bool {
        self.0.may_in(policy, workspace)
    }

    /// Whether the caller may run an operation on this survey.
    pub(crate) fn may_on(&self, policy: &Policy, survey: &SurveyHead) -> bool {
        let reach = self.0.actor.reach_for(policy);
        reach.is_ok_and(|reach| reach.holds(&survey.workspace, Some(&survey.name)))
    }

    /// The level at which the caller reads the surveys of a workspace.
    pub(crate) fn level_in(&self, workspace: &str) -> Result<Level> {
        self.0.actor.level_in(workspace)
    }

    /// The survey that `name` means, at the caller's level. A fault is reported at `field`.
    pub(crate) async fn open(&self, name: &str, field: &str) -> Result<Opened> {
        let survey = self.library().open(name, field, &self.0.actor, self.compute()).await?;
        self.1.level.get_or_init(|| survey.level().name());
        Ok(survey)
    }

    /// The caller, as the audit trail names them.
    pub(crate) fn actor(&self) -> String {
        self.0.actor.to_string()
    }

    pub(crate) fn outlet(&self) -> &Outlet {
        &self.0.shared.outlet
    }

    pub(crate) fn caller(&self) -> &Caller {
        &self.0
    }

    /// The surveys or the list that the caller can see.
    pub(crate) fn library(&self) -> &Library {
        &self.0.library
    }

    /// The caller's stored surveys.
    pub(crate) fn stored(&self) -> Result<&Stored> {
        let message = "This needs a database; local files are only ever read.";
        match self.library() {
            Library::Stored(stored) => Ok(stored),
            Library::Files(_) | Library::List(_) => Err(Error::new(Code::Forbidden, message)),
        }
    }

    /// The caller's part of the database.
    pub(crate) fn account(&self) -> Result<&Account> {
        Ok(&self.stored()?.account)
    }

    /// Has the audit trail keep the day of this call, and not its time or its duration.
    pub(crate) fn audit_by_day(&self) {
        self.1.is_by_day.store(true, Relaxed);
    }

    /// The threads for work that computes or blocks.
    pub(crate) fn compute(&self) -> &Compute {
        &self.0.share.compute
    }
}
