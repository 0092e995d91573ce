//! What agents propose, what comes of it, and the mail that it sends.

use sea_orm_migration::{prelude::*, schema::*};

use super::{child, index, reference};

/// What was made from a survey's answers goes when the survey is erased.
pub(super) fn tables() -> Vec<TableCreateStatement> {
    vec![
        child("approvals", "account_id", "accounts")
            .col(big_integer_null("survey_id"))
            .foreign_key(
                reference("approvals", "survey_id", "surveys").on_delete(ForeignKeyAction::Cascade),
            )
            .col(text_uniq("name"))
            // Null once the same call would be a new proposal.
            .col(text_null("fingerprint"))
            .col(text("tool"))
            .col(text("proposer"))
            .col(text("identity"))
            .col(text("workspace"))
            .col(text_null("survey"))
            .col(text("intent"))
            .col(text("state"))
            .col(big_integer("created_at"))
            .col(big_integer("expires_at"))
            .col(text_null("decided_by"))
            .col(big_integer_null("decided_at"))
            .col(text_null("outcome"))
            .take(),
        // Apart from its approval, so that a list of those reads no large values.
        child("plans", "approval_id", "approvals").col(text("arguments")).col(text("plan")).take(),
        child("permissions", "account_id", "accounts").col(text("tool")).take(),
        child("segments", "survey_id", "surveys").col(text("name")).col(text("filter")).take(),
        child("reports", "survey_id", "surveys")
            .col(text_uniq("name"))
            .col(text("title"))
            .col(big_integer("created_at"))
            .col(text("contents"))
            .take(),
        child("outbox", "approval_id", "approvals")
            .col(text("address"))
            .col(boolean("is_optional"))
            .col(text("state"))
            .col(big_integer("attempts"))
            .col(big_integer("due_at"))
            .col(text_null("detail"))
            .take(),
        child("mail_domains", "account_id", "accounts").col(text("domain")).take(),
        child("contact_lists", "workspace_id", "workspaces").col(text("name")).take(),
        child("contacts", "list_id", "contact_lists").col(text("address")).take(),
        // By account, so that the wish outlives every list and survey.
        child("subscriptions", "account_id", "accounts")
            .col(text("address"))
            .col(text_uniq("secret"))
            .col(big_integer_null("ended_at"))
            .take(),
    ]
}

pub(super) fn indexes() -> Vec<IndexCreateStatement> {
    vec![
        index("approvals", &["account_id", "fingerprint"]).unique().take(),
        index("approvals", &["account_id", "state", "expires_at"]),
        index("approvals", &["survey_id"]),
        index("plans", &["approval_id"]).unique().take(),
        index("permissions", &["account_id", "tool"]).unique().take(),
        index("segments", &["survey_id", "name"]).unique().take(),
        index("reports", &["survey_id"]),
        index("outbox", &["approval_id", "address"]).unique().take(),
        index("outbox", &["state", "due_at"]),
        index("mail_domains", &["account_id", "domain"]).unique().take(),
        index("contact_lists", &["workspace_id", "name"]).unique().take(),
        index("contacts", &["list_id", "address"]).unique().take(),
        index("subscriptions", &["account_id", "address"]).unique().take(),
    ]
}
