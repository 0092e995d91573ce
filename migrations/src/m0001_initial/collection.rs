//! The tables of responses that arrive one at a time.

use sea_orm_migration::{prelude::*, schema::*};

use super::{child, index};

/// The ids of both are drawn at random, so that they say nothing of the order of arrival.
pub(super) fn tables() -> Vec<TableCreateStatement> {
    vec![
        child("tail", "survey_id", "surveys")
            .col(text("name"))
            .col(big_integer("serial"))
            .col(big_integer("settles_at"))
            .col(big_integer("checksum"))
            .col(text("sheet"))
            .take(),
        child("response_keys", "survey_id", "surveys")
            .col(text("hash"))
            .col(text_null("response"))
            .col(text_null("fingerprint"))
            .take(),
    ]
}

pub(super) fn indexes() -> Vec<IndexCreateStatement> {
    vec![
        index("tail", &["survey_id", "name"]).unique().take(),
        index("tail", &["survey_id", "serial"]),
        index("response_keys", &["survey_id", "hash"]).unique().take(),
    ]
}
