//! A form with files, from a signed-in person.

use axum::extract::{Multipart, multipart::MultipartError};
use service::NamedFile;

use super::person::Owner;
use crate::{
    fields::Fields,
    page::{Failure, Outcome},
};

#[derive(Default)]
pub(super) struct Upload {
    pub(super) file: Option<NamedFile>,
    pub(super) definition: Option<NamedFile>,
    pub(super) fields: Fields,
}

impl Upload {
    /// Reads a form, and checks that it is from one of the owner's pages.
    pub(super) async fn posted(owner: &mut Owner, form: Multipart) -> Outcome<Self> {
        owner.person.caller.reserve_memory_for(service::Body::Upload).await?;
        let upload = Self::read(form).await;
        let upload =
            upload.map_err(|cause| Failure::unreadable(cause.status(), &cause.body_text()))?;
        let files = upload.file.iter().chain(&upload.definition);
        let files: Vec<_> = files.map(|file| (&file.name, file.bytes.len())).collect();
        owner.receive(&upload.fields, &format!("{files:?}")).await?;
        Ok(upload)
    }

    async fn read(mut form: Multipart) -> Result<Self, MultipartError> {
        let mut upload = Self::default();
        while let Some(part) = form.next_field().await? {
            let field = part.name().unwrap_or_default().to_owned();
            let Some(name) = part.file_name().map(str::to_owned) else {
                upload.fields.push(field, part.text().await?);
                continue;
            };
            // A file input that was left empty is sent too, without a name.
            let file = Some(NamedFile { name, bytes: part.bytes().await?.into() });
            let slot =
                if field == "definition" { &mut upload.definition } else { &mut upload.file };
            *slot = file.filter(|file| !file.name.is_empty());
        }
        Ok(upload)
    }
}
