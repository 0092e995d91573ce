//! Checks that the database can still take a call's audit row.

use sea_orm::{ActiveModelTrait, EntityTrait, IntoActiveModel, TransactionTrait};

use crate::{Result, Store, tables::audit};

/// No call has this id, so the trial row leaves no gap in the ids of real rows.
const TRIAL_ID: i64 = -1;

impl Store {
    /// Adds a row to the audit trail and removes it in one commit, which fails if the disk is full.
    pub async fn try_recording(&self) -> Result<()> {
        let row = audit::Model {
            level: None,
            id: TRIAL_ID,
            account_id: None,
            at: 0,
            actor: String::new(),
            channel: String::new(),
            tool: String::new(),
            outcome: String::new(),
            micros: 0,
            arguments: String::new(),
        };
        let transaction = self.auditor().begin().await?;
        let insert = audit::Entity::insert(row.into_active_model().reset_all());
        insert.exec_without_returning(&transaction).await?;
        audit::Entity::delete_by_id(TRIAL_ID).exec(&transaction).await?;
        Ok(transaction.commit().await?)
    }
}
