//! What releasing in batches needs: a monthly schedule, the questions that a preview may read, and
//! the released versions of responses that were continued.

use sea_orm_migration::{
    prelude::*,
    schema::{big_integer, big_integer_null, text, text_null},
};

use crate::m0002_sources_and_sent_forms::{belongs_to, table};

#[derive(DeriveMigrationName)]
pub(crate) struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        // SQLite adds one column per statement.
        for column in [big_integer_null("release_due"), text_null("known_background")] {
            manager.alter_table(Table::alter().table("surveys").add_column(column).take()).await?;
        }

        let mut versions = table("released_versions");
        belongs_to(&mut versions, big_integer("survey_id"), "surveys");
        versions.col(text("response")).col(big_integer("batch")).col(text("sheet"));
        manager.create_table(versions).await?;
        let mut by_response = Index::create();
        by_response.name("released_versions_by_response").table("released_versions");
        manager.create_index(by_response.col("survey_id").col("response").unique().take()).await
    }
}
