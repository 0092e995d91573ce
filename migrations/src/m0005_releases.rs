//! Lets an open survey release its results every month, and fixes what its preview may read.

use sea_orm_migration::{
    prelude::*,
    schema::{big_integer_null, text_null},
};

#[derive(DeriveMigrationName)]
pub(crate) struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        // SQLite adds one column per statement.
        for column in [big_integer_null("release_due"), text_null("known_background")] {
            manager.alter_table(Table::alter().table("surveys").add_column(column).take()).await?;
        }
        Ok(())
    }
}
