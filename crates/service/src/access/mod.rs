//! Who is calling, and what they may do.

mod authenticate;
mod caller;
mod rate;
mod scope;
mod secret;

pub(crate) use caller::Actor;
pub use caller::{Caller, Channel};
pub(crate) use rate::RateLimit;
pub use scope::Scope;
pub(crate) use secret::Secret;
