//! Tokens, of which only a hash is kept.

use jiff::Timestamp;
use sea_orm::{
    ActiveModelTrait, ActiveValue::Set, ColumnTrait, EntityTrait, JoinType, QueryFilter,
    QueryOrder, QuerySelect, sea_query::Expr,
};

use crate::{
    Account, Result, Store,
    tables::{account, link, moment, now, token},
};

/// A token, without its secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// Its key, by which it is listed, revoked and named in the audit trail.
    pub id: i64,
    /// What its owner calls it.
    pub name: String,
    /// The names of its scopes.
    pub scopes: Vec<String>,
    /// When it was made.
    pub created_at: Timestamp,
    /// When it stops working.
    pub expires_at: Option<Timestamp>,
    /// When it was revoked.
    pub revoked_at: Option<Timestamp>,
}

/// What is stored of a new token.
#[derive(Clone, Debug)]
pub struct NewToken {
    /// See [`Token::name`].
    pub name: String,
    /// The hash of its secret.
    pub hash: String,
    /// See [`Token::scopes`].
    pub scopes: Vec<String>,
    /// See [`Token::expires_at`].
    pub expires_at: Option<Timestamp>,
}

impl Store {
    /// The token with this hash, valid or not, and its account, in one query.
    pub async fn token(&self, hash: &str) -> Result<Option<(Token, Account)>> {
        let owner = link::<token::Entity, account::Entity>;
        let found = token::Entity::find()
            .filter(token::Column::Hash.eq(hash))
            .join(JoinType::InnerJoin, owner(token::Column::AccountId, account::Column::Id))
            .select_also(account::Entity)
            .one(self.readers())
            .await?;
        Ok(found.and_then(|(token, owner)| Some((token.into(), Account::new(self, owner?)))))
    }
}

impl Account {
    /// Stores a token.
    pub async fn add_token(&self, new: NewToken) -> Result<Token> {
        let row = token::ActiveModel {
            account_id: Set(self.id()),
            name: Set(new.name),
            hash: Set(new.hash),
            scopes: Set(new.scopes.join(" ")),
            created_at: Set(now()),
            expires_at: Set(new.expires_at.map(Timestamp::as_millisecond)),
            ..Default::default()
        };
        let transaction = self.begin().await?;
        let stored = row.insert(&transaction).await?;
        transaction.commit().await?;
        Ok(stored.into())
    }

    /// Every token, oldest first.
    pub async fn tokens(&self) -> Result<Vec<Token>> {
        let own = token::Entity::find().filter(token::Column::AccountId.eq(self.id()));
        let rows = own.order_by_asc(token::Column::Id).all(self.readers()).await?;
        Ok(rows.into_iter().map(Token::from).collect())
    }

    /// Revokes a token, and says whether the account has it. A second time changes nothing.
    pub async fn revoke_token(&self, id: i64) -> Result<bool> {
        let first_time = Expr::col(token::Column::RevokedAt);
        let revoked_at = sea_orm::sea_query::Func::coalesce([first_time, Expr::val(now())]);
        let transaction = self.begin().await?;
        let outcome = token::Entity::update_many()
            .col_expr(token::Column::RevokedAt, revoked_at.into())
            .filter(token::Column::AccountId.eq(self.id()))
            .filter(token::Column::Id.eq(id))
            .exec(&transaction)
            .await?;
        transaction.commit().await?;
        Ok(outcome.rows_affected > 0)
    }
}

impl From<token::Model> for Token {
    fn from(row: token::Model) -> Self {
        Self {
            id: row.id,
            name: row.name,
            scopes: row.scopes.split_whitespace().map(str::to_owned).collect(),
            created_at: moment(row.created_at),
            expires_at: row.expires_at.map(moment),
            revoked_at: row.revoked_at.map(moment),
        }
    }
}
