//! Lists the tables by migrating an in-memory database, so that there is no list to maintain.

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

/// Few enough rows that one statement can bind all their values.
const ROWS_PER_PAGE: u64 = 500;
/// Rows with a blob are large, so fewer are held in memory at once.
const BLOB_ROWS_PER_PAGE: u64 = 32;

/// A table whose key is the whole number `id`.
pub(super) struct Table {
    pub(super) name: String,
    columns: Vec<(String, ColumnType)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ColumnType {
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
        let column = (column, ColumnType::declared_as(&declared)?);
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

    /// How many rows to copy at once.
    pub(super) fn rows_per_page(&self) -> u64 {
        if self.columns.iter().any(|(_, kind)| *kind == ColumnType::Bytes) {
            BLOB_ROWS_PER_PAGE
        } else {
            ROWS_PER_PAGE
        }
    }

    /// The values of a row that has [`Table::column_names`].
    pub(super) fn values_of(&self, row: &QueryResult) -> Result<Vec<Expr>, DbErr> {
        let value = |(index, (_, kind)): (usize, &(String, ColumnType))| match kind {
            ColumnType::Integer => cell::<i64>(row, index),
            ColumnType::Real => cell::<f64>(row, index),
            ColumnType::Boolean => cell::<bool>(row, index),
            ColumnType::Text => cell::<String>(row, index),
            ColumnType::Bytes => cell::<Vec<u8>>(row, index),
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

impl ColumnType {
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
