//! The people who sign in to the pages, and the one-time links by which they choose a password.

use jiff::Timestamp;
use sea_orm::{
    ActiveModelTrait, ActiveValue::Set, ColumnTrait, DatabaseTransaction, EntityTrait, JoinType,
    QueryFilter, QueryOrder, QuerySelect, Select, sea_query::Expr,
};

use crate::{
    Account, Result, Store,
    tables::{account, link, moment, now, sign_in, sign_in_attempt, user, welcome_link},
};

/// Someone who can sign in.
#[derive(Clone, PartialEq, Eq)]
pub struct User {
    /// Their key, which is never reused.
    pub id: i64,
    /// Their address in lower case. No other user has it, in any account.
    pub email: String,
    /// The hash of their password, once they have chosen one.
    pub password_hash: Option<String>,
    /// When they were added.
    pub created_at: Timestamp,
}

/// What is stored of the secret in a link or a cookie.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The hash of the secret.
    pub hash: String,
    /// When it stops working.
    pub expires_at: Timestamp,
}

/// Whom a one-time link is for.
pub enum Invitee {
    /// Whoever sets up a server that has no users.
    FirstOwner,
    /// A user who has no password.
    User(User, Account),
}

impl Store {
    /// The user with this address, and their account.
    pub async fn user(&self, email: &str) -> Result<Option<(User, Account)>> {
        self.user_among(user::Entity::find().filter(user::Column::Email.eq(email))).await
    }

    /// Stores a link for the first owner, and says whether one is needed: there is no user yet.
    pub async fn invite_first_owner(&self, link: Pass) -> Result<bool> {
        if user::Entity::find().one(self.readers()).await?.is_some() {
            return Ok(false);
        }
        let transaction = self.begin().await?;
        add_link(&transaction, None, link).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Whom the link with this hash is for, if it still works.
    pub async fn invitee(&self, hash: &str) -> Result<Option<Invitee>> {
        let live = welcome_link::Entity::find()
            .filter(welcome_link::Column::Hash.eq(hash))
            .filter(welcome_link::Column::ExpiresAt.gt(now()));
        let Some(link) = live.one(self.readers()).await? else { return Ok(None) };
        let Some(id) = link.user_id else {
            let anyone = user::Entity::find().one(self.readers()).await?;
            return Ok(anyone.is_none().then_some(Invitee::FirstOwner));
        };
        let found = self.user_among(user::Entity::find_by_id(id)).await?;
        Ok(found.map(|(user, account)| Invitee::User(user, account)))
    }

    pub(crate) async fn user_among(
        &self,
        users: Select<user::Entity>,
    ) -> Result<Option<(User, Account)>> {
        let owner =
            link::<user::Entity, account::Entity>(user::Column::AccountId, account::Column::Id);
        let joined = users.join(JoinType::InnerJoin, owner).select_also(account::Entity);
        let found = joined.one(self.readers()).await?;
        Ok(found.and_then(|(user, owner)| Some((user.into(), Account::new(self, owner?)))))
    }
}

impl Account {
    /// Adds a user who will choose a password through `link`, unless the address is taken.
    pub async fn add_user(&self, email: &str, link: Pass) -> Result<Option<User>> {
        let transaction = self.begin().await?;
        let taken = user::Entity::find().filter(user::Column::Email.eq(email));
        if taken.one(&transaction).await?.is_some() {
            return Ok(None);
        }
        let user = self.insert_user(&transaction, email, None).await?;
        add_link(&transaction, Some(user.id), link).await?;
        transaction.commit().await?;
        Ok(Some(user))
    }

    /// Uses up a link and gives the user with this address a password. A link for the first owner
    /// creates that user. There is no user when the link was used in the meantime.
    pub async fn redeem_link(
        &self,
        hash: &str,
        email: &str,
        password_hash: String,
    ) -> Result<Option<User>> {
        let transaction = self.begin().await?;
        let link = welcome_link::Entity::find().filter(welcome_link::Column::Hash.eq(hash));
        let Some(link) = link.one(&transaction).await? else { return Ok(None) };
        welcome_link::Entity::delete_by_id(link.id).exec(&transaction).await?;
        let user = match link.user_id {
            None => self.insert_user(&transaction, email, Some(password_hash)).await?,
            Some(id) => {
                let password_hash = Set(Some(password_hash));
                let row = user::ActiveModel { id: Set(id), password_hash, ..Default::default() };
                row.update(&transaction).await?.into()
            }
        };
        sign_in_attempt::Entity::delete_many()
            .filter(sign_in_attempt::Column::Email.eq(email))
            .exec(&transaction)
            .await?;
        transaction.commit().await?;
        Ok(Some(user))
    }

    /// Every user, by address.
    pub async fn users(&self) -> Result<Vec<User>> {
        let rows = self.own_users().order_by_asc(user::Column::Email).all(self.readers()).await?;
        Ok(rows.into_iter().map(User::from).collect())
    }

    /// Removes a user, which signs them out, and says whether the account had them.
    pub async fn remove_user(&self, email: &str) -> Result<bool> {
        let transaction = self.begin().await?;
        let outcome = user::Entity::delete_many()
            .filter(user::Column::AccountId.eq(self.id()))
            .filter(user::Column::Email.eq(email))
            .exec(&transaction)
            .await?;
        transaction.commit().await?;
        Ok(outcome.rows_affected > 0)
    }

    /// Leaves `link` as a user's only way in, and says whether the account has them.
    pub async fn reset_user(&self, email: &str, link: Pass) -> Result<bool> {
        let transaction = self.begin().await?;
        let named = self.own_users().filter(user::Column::Email.eq(email));
        let Some(user::Model { id, .. }) = named.one(&transaction).await? else { return Ok(false) };
        user::Entity::update_many()
            .col_expr(user::Column::PasswordHash, Expr::val(None::<String>))
            .filter(user::Column::Id.eq(id))
            .exec(&transaction)
            .await?;
        let sign_ins = sign_in::Entity::delete_many().filter(sign_in::Column::UserId.eq(id));
        sign_ins.exec(&transaction).await?;
        let links = welcome_link::Entity::delete_many().filter(welcome_link::Column::UserId.eq(id));
        links.exec(&transaction).await?;
        add_link(&transaction, Some(id), link).await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub(crate) fn own_users(&self) -> Select<user::Entity> {
        user::Entity::find().filter(user::Column::AccountId.eq(self.id()))
    }

    /// With any user there, the links for a first owner must never work again.
    async fn insert_user(
        &self,
        transaction: &DatabaseTransaction,
        email: &str,
        password_hash: Option<String>,
    ) -> Result<User> {
        let open = welcome_link::Column::UserId.is_null();
        welcome_link::Entity::delete_many().filter(open).exec(transaction).await?;
        let row = user::ActiveModel {
            account_id: Set(self.id()),
            email: Set(email.to_owned()),
            password_hash: Set(password_hash),
            created_at: Set(now()),
            ..Default::default()
        };
        Ok(row.insert(transaction).await?.into())
    }
}

async fn add_link(transaction: &DatabaseTransaction, user: Option<i64>, link: Pass) -> Result<()> {
    let expired = welcome_link::Column::ExpiresAt.lte(now());
    welcome_link::Entity::delete_many().filter(expired).exec(transaction).await?;
    let row = welcome_link::ActiveModel {
        user_id: Set(user),
        hash: Set(link.hash),
        expires_at: Set(link.expires_at.as_millisecond()),
        ..Default::default()
    };
    welcome_link::Entity::insert(row).exec_without_returning(transaction).await?;
    Ok(())
}

impl From<user::Model> for User {
    fn from(row: user::Model) -> Self {
        let user::Model { id, email, password_hash, created_at, .. } = row;
        Self { id, email, password_hash, created_at: moment(created_at) }
    }
}
