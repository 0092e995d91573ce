//! What a browser sends for a form, in a query or a body.

use axum::{
    Form,
    extract::{FromRequest, Request},
};
use service::Code;

use crate::page::Failure;

/// The fields of a form, in the order of the page. A name can occur several times.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields(pub(crate) Vec<(String, String)>);

impl Fields {
    /// The first value of a field as it was typed, or nothing at all.
    pub(crate) fn raw(&self, name: &str) -> &str {
        self.0.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    /// The first value of a field without the space around it, unless it was left empty.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        Some(self.raw(name).trim()).filter(|value| !value.is_empty())
    }

    /// Every value of a field that is not empty.
    pub(crate) fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        let named = self.0.iter().filter(move |(key, value)| key == name && !value.is_empty());
        named.map(|(_, value)| value.as_str())
    }
}

/// Reads the query of a `GET`, and the body of anything else.
impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let Form(fields) = Form::from_request(request, state)
            .await
            .map_err(|rejection| Failure::unreadable(rejection.status(), &rejection.body_text()))?;
        Ok(Self(fields))
    }
}

impl Failure {
    /// A form that did not arrive whole.
    pub(crate) fn unreadable(status: axum::http::StatusCode, cause: &str) -> Self {
        match status {
            axum::http::StatusCode::PAYLOAD_TOO_LARGE => {
                Self::new(Code::TooLarge, "That is more than this server takes at once.")
            }
            _ => Self::new(Code::InvalidArgument, format!("The form cannot be read: {cause}.")),
        }
    }
}
