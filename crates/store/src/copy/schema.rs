//! The tables that the migrations make, read from a database in memory, so that no list is kept.

use migrations::{Migrator, MigratorTrait};
use sea_orm::{
    ConnectionTrait, Database, DbBackend, DbErr, QueryResult, Statement, TryGetable, Value,
    sea_query::Expr,
};

/// Every column of Peil's own tables. A table is made after those that it refers to.
const COLUMNS: &str = "SELECT t.name, c.name, lower(c.type)
    FROM sqlite_schema t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND t.name NOT IN ('sqlite_sequence', 'seaql_migrations')
    ORDER BY t.rowid, c.cid";

/// A table whose key is the whole number `id`.
pub(super) struct Table {
    pub(super) name: String,
    columns: Vec<(String, Kind)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Integer,
    Real,
    Boolean,
    Text,
    Bytes,
}

/// Every table, each after those that it refers to.
pub(super) async fn tables() -> Result<Vec<Table>, DbErr> {
    let model = Database::connect("sqlite::memory:").await?;
    Migrator::up(&model, None).await?;
    let mut tables: Vec<Table> = Vec::new();
    for row in model.query_all_raw(Statement::from_string(DbBackend::Sqlite, COLUMNS)).await? {
        let (name, column, declared): (String, String, String) = row.try_get_many_by_index()?;
        let column = (column, Kind::declared_as(&declared)?);
        match tables.last_mut().filter(|table| table.name == name) {
            Some(table) => table.columns.push(column),
            None => tables.push(Table { name, columns: vec![column] }),
        }
    }
    model.close().await.map(|()| tables)
}

impl Table {
    pub(super) fn column_names(&self) -> impl Iterator<Item = String> {
        self.columns.iter().map(|(name, _)| name.clone())
    }

    /// Few enough that a page is small in memory, and that one statement may bind its values.
    pub(super) fn rows_a_page(&self) -> u64 {
        if self.columns.iter().any(|(_, kind)| *kind == Kind::Bytes) { 32 } else { 500 }
    }

    /// The values of a row that has [`Table::column_names`].
    pub(super) fn values_of(&self, row: &QueryResult) -> Result<Vec<Expr>, DbErr> {
        let value = |(index, (_, kind)): (usize, &(String, Kind))| match kind {
            Kind::Integer => cell::<i64>(row, index),
            Kind::Real => cell::<f64>(row, index),
            Kind::Boolean => cell::<bool>(row, index),
            Kind::Text => cell::<String>(row, index),
            Kind::Bytes => cell::<Vec<u8>>(row, index),
        };
        self.columns.iter().enumerate().map(value).collect()
    }
}

fn cell<T: TryGetable>(row: &QueryResult, index: usize) -> Result<Expr, DbErr>
where
    Value: From<Option<T>>,
{
    Ok(Expr::val(row.try_get_by_index::<Option<T>>(index)?))
}

impl Kind {
    fn declared_as(declared: &str) -> Result<Self, DbErr> {
        match declared {
            "integer" | "bigint" => Ok(Self::Integer),
            "double" => Ok(Self::Real),
            "boolean" => Ok(Self::Boolean),
            "text" => Ok(Self::Text),
            "blob" => Ok(Self::Bytes),
            other => Err(DbErr::Type(format!("a column of type {other} cannot be copied"))),
        }
    }
}
