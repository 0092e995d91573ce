//! What agents propose, what comes of it, and the mail that it sends.

mod approvals;
mod contacts;
mod decision;
mod outbox;
mod permissions;
mod saved;
mod tables;

use sea_orm::{ActiveModelTrait, DatabaseTransaction, EntityTrait, IntoActiveModel};

pub use self::{
    approvals::{Approval, ApprovalState, Details, Proposal},
    contacts::{ContactList, Subscription},
    decision::{Decision, Deed},
    outbox::{ClaimedMail, Delivery, DeliveryState, Recipients},
    permissions::DecisionCount,
    saved::{ReportHead, Rewrite, SavedText, Segment},
};
use crate::{Error, Result};

/// Far below the number of values that one statement may bind.
const ROWS_PER_INSERT: usize = 1_000;

async fn insert_all<A>(transaction: &DatabaseTransaction, rows: Vec<A>) -> Result<()>
where
    A: ActiveModelTrait<Entity: EntityTrait<Model: IntoActiveModel<A>>> + Send + Sync,
{
    for batch in rows.chunks(ROWS_PER_INSERT) {
        A::Entity::insert_many(batch.to_vec()).exec_without_returning(transaction).await?;
    }
    Ok(())
}

fn read_state<T: serde::de::DeserializeOwned>(name: String) -> Result<T> {
    serde_json::from_value(name.into()).map_err(|cause| Error::damaged("state", cause))
}
