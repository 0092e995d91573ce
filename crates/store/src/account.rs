//! The handle through which all that an account owns is reached.

use std::sync::{Arc, Mutex};

use sea_orm::{
    ActiveValue::Set, ColumnTrait, DatabaseConnection, DatabaseTransaction, EntityTrait, ExprTrait,
    QueryFilter, sea_query::Expr,
};

use crate::{Reach, Result, Store, tables::account};

/// One account's part of the database. To a handle, what is out of its reach does not exist.
#[derive(Clone)]
pub struct Account {
    handle: Arc<Handle>,
    reach: Arc<Reach>,
}

struct Handle {
    store: Store,
    id: i64,
    name: String,
    revision: Mutex<Option<Revision>>,
}

/// Counts an account's writes. While it stays the same, so does everything that the account owns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(i64);

impl Store {
    /// The account with this name.
    pub async fn account(&self, name: &str) -> Result<Option<Account>> {
        let named = account::Entity::find().filter(account::Column::Name.eq(name));
        Ok(named.one(self.readers()).await?.map(|row| Account::new(self, row)))
    }

    /// The account with this name, which is created on first use.
    pub async fn account_or_new(&self, name: &str) -> Result<Account> {
        loop {
            if let Some(account) = self.account(name).await? {
                return Ok(account);
            }
            let row = account::ActiveModel {
                name: Set(name.to_owned()),
                revision: Set(0),
                ..Default::default()
            };
            let transaction = self.begin().await?;
            account::Entity::insert(row)
                .on_conflict_do_nothing_on([account::Column::Name])
                .exec_without_returning(&transaction)
                .await?;
            transaction.commit().await?;
        }
    }
}

impl Account {
    pub(crate) fn new(store: &Store, row: account::Model) -> Self {
        let revision = Mutex::new(Some(Revision(row.revision)));
        let handle = Handle { store: store.clone(), id: row.id, name: row.name, revision };
        Self { handle: Arc::new(handle), reach: Arc::default() }
    }

    /// This handle, kept within `reach` as well.
    pub fn within(&self, reach: &Reach) -> Self {
        Self { handle: self.handle.clone(), reach: Arc::new(self.reach.and(reach)) }
    }

    /// A new handle on the whole account, for another caller.
    pub async fn reopened(&self) -> Result<Self> {
        self.store().account_or_new(self.name()).await
    }

    /// What it can see.
    pub fn reach(&self) -> &Reach {
        &self.reach
    }

    /// The account's key, which is never reused.
    pub fn id(&self) -> i64 {
        self.handle.id
    }

    /// The account's name.
    pub fn name(&self) -> &str {
        &self.handle.name
    }

    /// The revision that was read along with the account, which spares a cache a query of its own.
    /// It is given once, and not after a write, so that a handle that is kept never vouches for
    /// stale data.
    pub fn take_revision(&self) -> Option<Revision> {
        self.handle.revision.lock().ok()?.take()
    }

    pub(crate) fn store(&self) -> &Store {
        &self.handle.store
    }

    pub(crate) fn readers(&self) -> &DatabaseConnection {
        self.handle.store.readers()
    }

    /// Starts the transaction that every write to the account goes through. Raising the revision
    /// also locks the account's row, so that its writes take turns on any database.
    pub(crate) async fn begin(&self) -> Result<DatabaseTransaction> {
        self.take_revision();
        let transaction = self.handle.store.begin_unordered().await?;
        account::Entity::update_many()
            .col_expr(account::Column::Revision, Expr::col(account::Column::Revision).add(1))
            .filter(account::Column::Id.eq(self.id()))
            .exec(&transaction)
            .await?;
        Ok(transaction)
    }
}
