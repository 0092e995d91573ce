//! The outbox has one row per mail and recipient. Any server can claim a row, and only one
//! succeeds.

use std::fmt;

use jiff::Timestamp;
use sea_orm::{
    ActiveValue::Set, ColumnTrait, DatabaseTransaction, EntityTrait, QueryFilter, QueryOrder,
    QuerySelect, Select, UpdateMany, sea_query::Expr,
};
use serde::{Deserialize, Serialize};

use super::{
    Approval, approvals, contacts,
    tables::{approval, mail},
};
use crate::{
    Account, Error, Result, Store,
    tables::{insert_all, now, read_state},
};

/// Who gets the mail of one approval.
#[derive(Clone, Debug, Default)]
pub struct Recipients {
    /// The addresses, without duplicates.
    pub addresses: Vec<String>,
    /// Whether they can unsubscribe from it.
    pub is_optional: bool,
}

/// What has become of one mail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery {
    /// Whom it is for.
    pub address: String,
    /// How far it has got.
    pub state: DeliveryState,
    /// How often it was tried.
    pub attempts: u64,
    /// Why the last attempt failed. The mail server's message may contain the address.
    pub detail: Option<String>,
}

/// How far a mail has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryState {
    /// It has not been approved.
    Held,
    /// It waits for its first or next attempt.
    Queued,
    /// A server has claimed it.
    Sending,
    /// The mail server accepted it.
    Sent,
    /// It was refused permanently, or too many times.
    Failed,
    /// It may or may not have been accepted, so it is not sent again.
    Unknown,
    /// Its recipient unsubscribed first.
    Unsubscribed,
}

/// A mail that this server, and no other, is to send now.
#[derive(Clone, Debug)]
pub struct ClaimedMail {
    key: i64,
    /// A name that is unique among all mail.
    pub name: String,
    /// Whom it is for.
    pub address: String,
    /// Which attempt this is, from 1.
    pub attempt: u64,
    /// The plan of its approval.
    pub plan: String,
    /// The secret with which its recipient can unsubscribe.
    pub subscription: Option<String>,
}

impl Store {
    /// Whether [`Store::claim_mail`] may find a mail. Expired claims are first marked as unknown,
    /// because their server may have stopped either before or after sending.
    pub async fn has_due_mail(&self) -> Result<bool> {
        if due(DeliveryState::Sending).one(self.readers()).await?.is_some() {
            let abandoned = transition(DeliveryState::Sending, DeliveryState::Unknown)
                .col_expr(mail::Column::Detail, Expr::val("Peil stopped while it was sending."));
            self.update_outbox(abandoned.filter(mail::Column::DueAt.lte(now()))).await?;
        }
        Ok(due(DeliveryState::Queued).one(self.readers()).await?.is_some())
    }

    /// Claims the mail that has waited longest, until the time `until`. Recipients who have
    /// unsubscribed are skipped. `secret` is used if the recipient has no subscription yet.
    pub async fn claim_mail(&self, until: Timestamp, secret: &str) -> Result<Option<ClaimedMail>> {
        use DeliveryState::{Queued, Sending, Unsubscribed};
        loop {
            let transaction = self.begin().await?;
            let Some(row) = due(Queued).one(&transaction).await? else { return Ok(None) };
            let owner = approval::Entity::find_by_id(row.approval_id).one(&transaction).await?;
            let owner = owner.ok_or(Error::Superseded)?;
            let subscription = match row.is_optional {
                true => Some(
                    contacts::subscribe(&transaction, owner.account_id, &row.address, secret)
                        .await?,
                ),
                false => None,
            };
            let is_wanted = subscription.iter().all(|row| row.ended_at.is_none());
            let claim = transition(Queued, if is_wanted { Sending } else { Unsubscribed })
                .col_expr(mail::Column::Attempts, Expr::val(row.attempts + i64::from(is_wanted)))
                .col_expr(mail::Column::DueAt, Expr::val(until.as_millisecond()))
                .filter(mail::Column::Id.eq(row.id))
                .filter(mail::Column::Attempts.eq(row.attempts));
            let is_ours = claim.exec(&transaction).await?.rows_affected == 1;
            let plan = approvals::details(&transaction, owner.id).await?.plan;
            transaction.commit().await?;
            if is_ours && is_wanted {
                return Ok(Some(ClaimedMail {
                    key: row.id,
                    name: format!("{}.{}", owner.name, row.id),
                    address: row.address,
                    attempt: row.attempts.unsigned_abs() + 1,
                    plan,
                    subscription: subscription.map(|row| row.secret),
                }));
            }
        }
    }

    /// Records how an attempt ended. A mail that is queued again waits until `due_at`.
    pub async fn settle_mail(
        &self,
        claimed: &ClaimedMail,
        (state, detail): (DeliveryState, Option<String>),
        due_at: Timestamp,
    ) -> Result<()> {
        let update = transition(DeliveryState::Sending, state)
            .col_expr(mail::Column::Detail, Expr::val(detail))
            .col_expr(mail::Column::DueAt, Expr::val(due_at.as_millisecond()));
        self.update_outbox(update.filter(mail::Column::Id.eq(claimed.key))).await
    }

    async fn update_outbox(&self, update: UpdateMany<mail::Entity>) -> Result<()> {
        let transaction = self.begin().await?;
        update.exec(&transaction).await?;
        Ok(transaction.commit().await?)
    }
}

impl Account {
    /// The mail of an approval, by address.
    pub async fn deliveries(&self, approval: &Approval) -> Result<Vec<Delivery>> {
        let rows =
            mail_of(approval).order_by_asc(mail::Column::Address).all(self.readers()).await?;
        let read = |row: mail::Model| {
            let (state, attempts) = (read_state(row.state)?, row.attempts.unsigned_abs());
            Ok(Delivery { address: row.address, state, attempts, detail: row.detail })
        };
        rows.into_iter().map(read).collect()
    }

    /// How much of an approval's mail is in each state.
    pub async fn delivery_counts(&self, of: &Approval) -> Result<Vec<(DeliveryState, usize)>> {
        let rows: Vec<(String, i64)> = mail_of(of)
            .select_only()
            .column(mail::Column::State)
            .column_as(mail::Column::Id.count(), "mails")
            .group_by(mail::Column::State)
            .into_tuple()
            .all(self.readers())
            .await?;
        rows.into_iter().map(|(state, count)| Ok((read_state(state)?, count as usize))).collect()
    }
}

impl Recipients {
    pub(super) async fn hold(self, transaction: &DatabaseTransaction, approval: i64) -> Result<()> {
        let row = |address| mail::ActiveModel {
            approval_id: Set(approval),
            address: Set(address),
            is_optional: Set(self.is_optional),
            state: Set(DeliveryState::Held.to_string()),
            attempts: Set(0),
            due_at: Set(0),
            ..Default::default()
        };
        insert_all(transaction, self.addresses.into_iter().map(row).collect()).await
    }
}

/// Queues the mail that was held with an approval.
pub(super) async fn release(transaction: &DatabaseTransaction, approval: i64) -> Result<()> {
    transition(DeliveryState::Held, DeliveryState::Queued)
        .col_expr(mail::Column::DueAt, Expr::val(now()))
        .filter(mail::Column::ApprovalId.eq(approval))
        .exec(transaction)
        .await?;
    Ok(())
}

fn mail_of(approval: &Approval) -> Select<mail::Entity> {
    mail::Entity::find().filter(mail::Column::ApprovalId.eq(approval.key))
}

fn due(state: DeliveryState) -> Select<mail::Entity> {
    mail::Entity::find()
        .filter(mail::Column::State.eq(state.to_string()))
        .filter(mail::Column::DueAt.lte(now()))
        .order_by_asc(mail::Column::DueAt)
}

/// An update that changes the state only of rows that are still in the state `from`.
fn transition(from: DeliveryState, to: DeliveryState) -> UpdateMany<mail::Entity> {
    mail::Entity::update_many()
        .col_expr(mail::Column::State, Expr::val(to.to_string()))
        .filter(mail::Column::State.eq(from.to_string()))
}

impl fmt::Display for DeliveryState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
