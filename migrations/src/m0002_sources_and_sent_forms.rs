//! Which surveys each report and plan draws on, and which forms have been sent.

use sea_orm_migration::{prelude::*, schema::*, sea_orm::ConnectionTrait};
use serde_json::Value;

const HOLDERS: [Holder; 2] = [
    Holder {
        column: "report_id",
        keys: "SELECT r.id, s.account_id, s.id AS survey FROM reports r
            JOIN surveys s ON s.id = r.survey_id",
        body: ("reports", "id", "contents"),
    },
    Holder {
        column: "approval_id",
        keys: "SELECT id, account_id, survey_id FROM approvals
            WHERE survey_id IS NOT NULL AND tool IN ('create_report', 'send_report_email')",
        body: ("plans", "approval_id", "plan"),
    },
];

/// Where the sections are in a saved report, in the plan to save one, and in the plan to mail one.
const SECTIONS: [&str; 3] = ["/sections", "/report/sections", "/report_mail/report/sections"];

/// A kind of row that holds findings.
struct Holder {
    /// The column of `sources` that refers to it.
    column: &'static str,
    /// Selects the key, the account and the survey of each.
    keys: &'static str,
    /// The table with its JSON, the column there with its key, and the column with the JSON.
    body: (&'static str, &'static str, &'static str),
}

#[derive(DeriveMigrationName)]
pub(crate) struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        // A row has either a report or an approval.
        let mut sources = table("sources");
        belongs_to(&mut sources, big_integer("survey_id"), "surveys");
        belongs_to(&mut sources, big_integer_null("report_id"), "reports");
        belongs_to(&mut sources, big_integer_null("approval_id"), "approvals");
        manager.create_table(sources).await?;

        let mut sent_forms = table("sent_forms");
        belongs_to(&mut sent_forms, big_integer("user_id"), "users");
        sent_forms.col(text_uniq("hash")).col(big_integer("expires_at")).col(text_null("outcome"));
        manager.create_table(sent_forms).await?;

        for (table, column) in [
            ("sources", "survey_id"),
            ("sources", "report_id"),
            ("sources", "approval_id"),
            ("sent_forms", "expires_at"),
        ] {
            let name = format!("{table}_by_{column}");
            manager
                .create_index(Index::create().name(name).table(table).col(column).take())
                .await?;
        }
        for holder in HOLDERS {
            holder.add_sources(manager.get_connection()).await?;
        }
        Ok(())
    }
}

impl Holder {
    async fn add_sources(&self, database: &impl ConnectionTrait) -> Result<(), DbErr> {
        let keys = sea_orm::Statement::from_string(database.get_database_backend(), self.keys);
        for row in database.query_all_raw(keys).await? {
            let (key, account, survey): (i64, i64, i64) = row.try_get_many_by_index()?;
            let mut surveys = Query::select();
            surveys.expr(Expr::val(key)).column("id").from("surveys");
            surveys.and_where(Expr::col("account_id").eq(account));
            // What cannot be read may draw on any survey of its account.
            if let Some(names) = compared_surveys(&self.body_of(key, database).await?) {
                surveys.and_where(Expr::col("id").eq(survey).or(Expr::col("name").is_in(names)));
            }
            let mut insert = Query::insert();
            insert.into_table("sources").columns([self.column, "survey_id"]);
            insert.select_from(surveys).map_err(|cause| DbErr::Migration(cause.to_string()))?;
            database.execute(&insert).await?;
        }
        Ok(())
    }

    async fn body_of(&self, key: i64, database: &impl ConnectionTrait) -> Result<String, DbErr> {
        let (table, key_column, body) = self.body;
        let query = Query::select()
            .column(body)
            .from(table)
            .and_where(Expr::col(key_column).eq(key))
            .take();
        database.query_one(&query).await?.map_or(Ok(String::new()), |row| row.try_get_by_index(0))
    }
}

/// The ids of the surveys that a body compares with, unless it cannot be read.
fn compared_surveys(json: &str) -> Option<Vec<String>> {
    let body: Value = serde_json::from_str(json).ok()?;
    let sections = SECTIONS.iter().find_map(|pointer| body.pointer(pointer)?.as_array())?;
    let names = sections.iter().filter_map(|section| section["earlier_survey"].as_str());
    Some(names.map(str::to_owned).collect())
}

pub(crate) fn table(name: &'static str) -> TableCreateStatement {
    Table::create().table(name).col(big_pk_auto("id")).take()
}

/// Adds a column that refers to a row of `parent`, with which its own row is deleted.
pub(crate) fn belongs_to(
    table: &mut TableCreateStatement,
    column: ColumnDef,
    parent: &'static str,
) {
    let mut key = ForeignKey::create();
    key.from_col(column.get_column_name()).to(parent, "id").on_delete(ForeignKeyAction::Cascade);
    table.col(column).foreign_key(&mut key);
}
