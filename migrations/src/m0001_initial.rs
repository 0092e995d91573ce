//! Accounts with their surveys, tokens and audit trail.

mod actions;
mod collection;
mod users;

use sea_orm_migration::{prelude::*, schema::*};

#[derive(DeriveMigrationName)]
pub(crate) struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        for table in [tables(), collection::tables(), users::tables(), actions::tables()].concat() {
            manager.create_table(table).await?;
        }
        for index in
            [indexes(), collection::indexes(), users::indexes(), actions::indexes()].concat()
        {
            manager.create_index(index).await?;
        }
        Ok(())
    }
}

fn tables() -> Vec<TableCreateStatement> {
    vec![
        table("accounts")
            .col(text_uniq("name"))
            .col(big_integer("revision"))
            .col(big_integer("rewrites").default(0))
            .take(),
        child("workspaces", "account_id", "accounts").col(text("name")).take(),
        child("surveys", "account_id", "accounts")
            .col(big_integer("workspace_id"))
            .foreign_key(&mut reference("surveys", "workspace_id", "workspaces"))
            .col(text("name"))
            .col(text("title"))
            .col(big_integer("responses"))
            .col(big_integer("version"))
            .col(big_integer("updated_at"))
            .col(big_integer("serial"))
            .col(text("state"))
            .col(text_null("link").unique_key())
            // Last, because SQLite reads through a long value to reach the columns after it.
            .col(text("outline"))
            .take(),
        child("chunks", "survey_id", "surveys")
            .col(text("field"))
            .col(big_integer("first_row"))
            .col(blob("data"))
            .take(),
        child("tokens", "account_id", "accounts")
            .col(text("name"))
            .col(text_uniq("hash"))
            .col(text("scopes"))
            .col(text("limits"))
            // No foreign key: a token stays listed, as revoked, when its user is removed.
            .col(big_integer_null("user_id"))
            .col(big_integer("created_at"))
            .col(big_integer_null("expires_at"))
            .col(big_integer_null("revoked_at"))
            .take(),
        // No foreign keys: the trail outlives what it speaks of.
        table("audit")
            .col(big_integer_null("account_id"))
            .col(big_integer("at"))
            .col(text("actor"))
            .col(text("channel"))
            .col(text("tool"))
            .col(text("outcome"))
            .col(big_integer("micros"))
            .col(text("arguments"))
            .take(),
    ]
}

fn indexes() -> Vec<IndexCreateStatement> {
    vec![
        index("workspaces", &["account_id", "name"]).unique().take(),
        index("surveys", &["account_id", "name"]).unique().take(),
        index("chunks", &["survey_id", "field", "first_row"]).unique().take(),
        index("tokens", &["account_id"]),
        index("audit", &["account_id", "id"]),
    ]
}

fn table(name: &'static str) -> TableCreateStatement {
    Table::create().table(name).col(big_pk_auto("id")).take()
}

/// A table whose rows each belong to a row of `parent`, and go when that goes.
fn child(name: &'static str, column: &'static str, parent: &'static str) -> TableCreateStatement {
    let mut owner = reference(name, column, parent);
    owner.on_delete(ForeignKeyAction::Cascade);
    table(name).col(big_integer(column)).foreign_key(&mut owner).take()
}

fn reference(
    table: &'static str,
    column: &'static str,
    parent: &'static str,
) -> ForeignKeyCreateStatement {
    ForeignKey::create().from(table, column).to(parent, "id").take()
}

fn index(table: &'static str, columns: &[&'static str]) -> IndexCreateStatement {
    let mut index = Index::create();
    index.name(format!("{table}_by_{}", columns.join("_"))).table(table);
    for &column in columns {
        index.col(column);
    }
    index
}
