//! Finding a collected response in order to continue it.
//!
//! An unfinished response is folded into the chunks when its survey closes, or when it has been
//! left alone for long. It moves back to the tail if its respondent goes on after all. If it has been
//! released, its batch keeps the version that was released.

use domain::Sheet;
use store::FoldedResponse;

use super::{
    intake::{ID_BYTES, is_own_id},
    locked::{LockedSurvey, StoredSurvey},
};
use crate::{Context, Result};

/// A response as it is stored now.
pub(super) struct StoredResponse {
    pub(super) sheet: Sheet,
    /// The batch that it was released in, if any.
    batch: Option<usize>,
    is_folded: bool,
}

impl StoredSurvey {
    /// The collected response with this id, whether it is in the tail or in the chunks.
    pub(super) async fn response(
        &self,
        id: &str,
        context: &Context,
    ) -> Result<Option<StoredResponse>> {
        // An imported response, whose id may be as plain as "12", is not for a sender to change.
        if id.len() != 2 * ID_BYTES || !is_own_id(id) {
            return Ok(None);
        }
        let in_tail = context.account()?.tail_response(self.head.version, id).await?;
        if let Some(sheet) = in_tail.sheets(self.questionnaire())?.pop() {
            return Ok(Some(StoredResponse { sheet, batch: None, is_folded: false }));
        }
        let id = id.to_owned();
        let folded = self
            .compute_briefly(context, move |survey| Ok(survey.stored.read_response(&id)?))
            .await?;
        Ok(folded.map(|FoldedResponse { sheet, batch }| StoredResponse {
            sheet,
            batch,
            is_folded: true,
        }))
    }
}

impl LockedSurvey {
    /// Stores `sheet` in the place of `earlier`, and returns once that is on disk.
    pub(super) async fn replace(
        self,
        earlier: &StoredResponse,
        sheet: &Sheet,
        context: &Context,
    ) -> Result<()> {
        let Self { survey, mut change } = self;
        let sheets = std::slice::from_ref(sheet);
        if let Some(batch) = earlier.batch {
            change.keep_released_version(&earlier.sheet, batch, survey.questionnaire()).await?;
        }
        if earlier.is_folded {
            let id = sheet.id.clone();
            let others = survey.compute_briefly(context, move |survey| survey.without(&id)).await?;
            change.set_chunks(others).await?;
            change.add(sheets, survey.questionnaire(), survey.arrival()).await?;
        } else {
            change.update(sheets, survey.questionnaire(), survey.arrival()).await?;
        }
        Ok(change.commit().await.map(drop)?)
    }
}
