//! The people who sign in to the pages.

use sea_orm_migration::{prelude::*, schema::*};

use super::{child, index, reference, table};

pub(super) fn tables() -> Vec<TableCreateStatement> {
    vec![
        child("users", "account_id", "accounts")
            .col(text_uniq("email"))
            .col(text_null("password_hash"))
            .col(text("roles"))
            .col(text_null("issuer"))
            .col(text_null("subject"))
            .col(big_integer("created_at"))
            .take(),
        child("sign_ins", "user_id", "users")
            .col(text_uniq("hash"))
            .col(big_integer("expires_at"))
            .take(),
        // A link without a user sets up the first owner.
        table("welcome_links")
            .col(big_integer_null("user_id"))
            .foreign_key(
                reference("welcome_links", "user_id", "users").on_delete(ForeignKeyAction::Cascade),
            )
            .col(text_uniq("hash"))
            .col(big_integer("expires_at"))
            .take(),
        table("sign_in_attempts")
            .col(text("email"))
            .col(boolean("is_familiar"))
            .col(big_integer("expires_at"))
            .take(),
    ]
}

pub(super) fn indexes() -> Vec<IndexCreateStatement> {
    vec![
        index("users", &["account_id"]),
        index("users", &["issuer", "subject"]).unique().take(),
        index("sign_ins", &["user_id"]),
        index("sign_in_attempts", &["email"]),
        index("sign_in_attempts", &["expires_at"]),
    ]
}
