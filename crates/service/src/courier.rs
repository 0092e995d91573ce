//! Empties the outbox. A mail is sent again only when it is certain that it was not accepted.

use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use lettre::{
    Message,
    message::{
        Attachment, Mailbox, MultiPart,
        header::{ContentType, HeaderName, HeaderValue},
    },
    transport::smtp::client::AsyncSmtpConnection,
};
use store::{ClaimedMail, DeliveryState};
use tokio::{sync::oneshot, task::JoinHandle, time::timeout};

use crate::{Error, Relay, Result, Service, access::random_hex, actions::Plan};

/// Mail that another process approved is noticed within this time.
const PAUSE: Duration = Duration::from_secs(1);
const SEND_TIMEOUT: Duration = Duration::from_mins(2);
/// Longer than any send, so a claim runs out only when its server has stopped.
const CLAIM: SignedDuration = SignedDuration::from_mins(5);
/// The minutes from each failed attempt to the next.
const BACK_OFF: [i64; 6] = [1, 4, 15, 60, 240, 960];
const DETAIL_CHARS: usize = 300;
/// A failure to connect puts off all that is due, until it is this old.
const RECONNECT_DELAY: Duration = Duration::from_secs(30);

/// An open connection, or why there is none and since when.
type Line = Result<AsyncSmtpConnection, (String, Instant)>;
/// What an attempt came to, and why.
type Ending = (DeliveryState, Option<String>);

/// The task that sends approved mail. Any number of servers can have one on one database.
pub struct Courier {
    running: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Courier {
    /// Starts it. Without a relay it has nothing to do.
    pub fn start(service: Service) -> Self {
        let (running, stop) = oneshot::channel();
        Self { running, task: tokio::spawn(async move { service.send_mail(stop).await }) }
    }

    /// Stops it, once the mail that is being sent has its outcome.
    pub async fn stop(self) -> Result<()> {
        drop(self.running);
        self.task.await.map_err(Error::internal)
    }
}

impl Service {
    async fn send_mail(&self, mut stop: oneshot::Receiver<()>) {
        let Some(relay) = self.shared.site.relay() else { return };
        let mut line = None;
        loop {
            let is_busy = self.send_next(relay, &mut line).await.unwrap_or_else(|error| {
                tracing::warn!("cannot work through the outbox: {error}");
                false
            });
            if !is_busy && let Some(Ok(mut idle)) = line.take() {
                timeout(PAUSE, idle.abort()).await.unwrap_or_default();
            }
            if timeout(if is_busy { Duration::ZERO } else { PAUSE }, &mut stop).await.is_ok() {
                return;
            }
        }
    }

    /// Makes one attempt, and says whether any mail was due. `line` is kept for the next.
    async fn send_next(&self, relay: &Relay, line: &mut Option<Line>) -> Result<bool> {
        if !self.store.has_due_mail().await? {
            return Ok(false);
        }
        // The line is tested before the claim, so that a dead one makes no delivery unknown.
        let is_current = match line {
            Some(Ok(open)) => {
                !open.has_broken() && timeout(SEND_TIMEOUT, open.test_connected()).await == Ok(true)
            }
            Some(Err((_, since))) => since.elapsed() < RECONNECT_DELAY,
            None => false,
        };
        let open = match line.take().filter(|_| is_current) {
            Some(kept) => line.insert(kept),
            None => line.insert(relay.connect().await.map_err(|cause| (cause, Instant::now()))),
        };
        let claim = self.store.claim_mail(Timestamp::now() + CLAIM, &random_hex::<16>()?).await?;
        let Some(mail) = claim else { return Ok(false) };
        let ending = match (compose(&mail, &relay.sender), open) {
            (Err(error), _) => (DeliveryState::Failed, Some(error.to_string())),
            (_, Err((cause, _))) => (DeliveryState::Queued, Some(cause.clone())),
            (Ok(message), Ok(connection)) => send(connection, &message).await,
        };
        if ending.0 == DeliveryState::Unknown {
            *line = None;
        }
        self.settle(&mail, ending).await.map(|()| true)
    }

    async fn settle(&self, mail: &ClaimedMail, (state, detail): Ending) -> Result<()> {
        let (state, minutes) = match (state, BACK_OFF.get(mail.attempt as usize - 1)) {
            (DeliveryState::Queued, None) => (DeliveryState::Failed, 0),
            (state, minutes) => (state, minutes.copied().unwrap_or_default()),
        };
        let tidy =
            |text: String| domain::names::shorten(&domain::untrusted::clean(&text), DETAIL_CHARS);
        let due_at = Timestamp::now() + SignedDuration::from_mins(minutes);
        Ok(self.store.settle_mail(mail, (state, detail.map(tidy)), due_at).await?)
    }
}

async fn send(connection: &mut AsyncSmtpConnection, message: &Message) -> Ending {
    let bytes = message.formatted();
    let cause = match timeout(SEND_TIMEOUT, connection.send(message.envelope(), &bytes)).await {
        Ok(Ok(_)) => return (DeliveryState::Sent, None),
        Ok(Err(cause)) => cause,
        Err(_) => return (DeliveryState::Unknown, Some("The mail server fell silent.".to_owned())),
    };
    let state = match &cause {
        cause if cause.is_transient() => DeliveryState::Queued,
        cause if cause.is_permanent() || cause.is_client() => DeliveryState::Failed,
        _ => DeliveryState::Unknown,
    };
    (state, Some(cause.to_string()))
}

fn compose(mail: &ClaimedMail, sender: &Mailbox) -> Result<Message> {
    let (plan, subscription) = (Plan::from_stored(&mail.plan)?, mail.subscription.as_deref());
    let letter = plan.letter(subscription).ok_or_else(|| Error::internal("a plan has no mail"))?;
    let header = |name, value| HeaderValue::new(HeaderName::new_from_ascii_str(name), value);
    let mut head = Message::builder()
        .from(sender.clone())
        .to(Mailbox::new(None, mail.address.parse().map_err(Error::internal)?))
        .subject(&letter.subject)
        .message_id(Some(format!("<{}@{}>", mail.name, sender.email.domain())))
        .raw_header(header("Auto-Submitted", "auto-generated".to_owned()));
    if let Some(link) = plan.unsubscribe_link(subscription) {
        // RFC 8058: a mail program can then unsubscribe with one POST.
        head = head
            .raw_header(header("List-Unsubscribe", format!("<{link}>")))
            .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".to_owned()));
    }
    let html = letter.html().map_err(Error::internal)?;
    let mut body = MultiPart::alternative_plain_html(letter.text(), html);
    if let Some(report) = plan.report() {
        let page = report.document().html().map_err(Error::internal)?;
        let file = Attachment::new("report.html".to_owned()).body(page, ContentType::TEXT_HTML);
        body = MultiPart::mixed().multipart(body).singlepart(file);
    }
    head.multipart(body).map_err(Error::internal)
}
