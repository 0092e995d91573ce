//! The pages of a signed-in person, a module for each part of the navigation.
//!
//! A handler takes an [`Owner`](person::Owner) to be for them alone, or a
//! [`Posted`](person::Posted) where it changes something. It reaches data only through the gate.

mod audit;
mod person;
mod sign_in;
mod tokens;

use axum::Router;

use crate::Site;

pub(crate) fn routes() -> Router<Site> {
    Router::new().merge(sign_in::routes()).merge(tokens::routes()).merge(audit::routes())
}
