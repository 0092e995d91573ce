//! Lets row groups differ in size, and finds the settled responses of a tail without reading it all.

use sea_orm_migration::{prelude::*, schema::text_null};

#[derive(DeriveMigrationName)]
pub(crate) struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        // It stays null until a survey's chunks change, which stands for groups of 65,536 rows.
        let row_groups = Table::alter().table("surveys").add_column(text_null("row_groups")).take();
        manager.alter_table(row_groups).await?;
        let mut settled = Index::create();
        settled.name("tail_by_survey_id_settles_at_name").table("tail");
        manager.create_index(settled.col("survey_id").col("settles_at").col("name").take()).await
    }
}
