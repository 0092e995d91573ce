//! Responses that were continued after their release, as they stood in their batch.
//!
//! A batch that changed by one person would give that person away. So the masked level keeps
//! reading the released version, while everything else reads the response as it is now.

#![expect(unreachable_pub, reason = "sea-orm's derives need public models")]

use domain::{Codes, Column, Dataset, Field, Questionnaire, Sheet};
use sea_orm::{
    ActiveValue::Set, ColumnTrait, DatabaseTransaction, EntityTrait, QueryFilter, QueryTrait,
    sea_query::OnConflict,
};

use crate::{Change, Result, StoredColumns, sheet, tables::table, tail_columns::columns_of};

table!(released_version = "released_versions" {
    survey_id: i64,
    response: String,
    batch: i64,
    sheet: String,
});

impl Change {
    /// Keeps `sheet` as the version that is in `batch`, unless an earlier one is kept already.
    pub async fn keep_released_version(
        &mut self,
        sheet: &Sheet,
        batch: usize,
        questionnaire: &Questionnaire,
    ) -> Result<()> {
        use released_version::{ActiveModel, Column, Entity};
        let row = ActiveModel {
            survey_id: Set(self.key()),
            response: Set(sheet.id.clone()),
            batch: Set(batch as i64),
            sheet: Set(sheet::encode(sheet, questionnaire)?),
            ..Default::default()
        };
        let keep_first =
            OnConflict::columns([Column::SurveyId, Column::Response]).do_nothing().to_owned();
        Entity::insert(row)
            .on_conflict(keep_first)
            .exec_without_returning(&self.transaction)
            .await?;
        Ok(())
    }
}

impl StoredColumns {
    /// The released versions, with their ids and batches, if there are any. This blocks.
    pub fn read_released_versions(&self) -> Result<Option<Dataset>> {
        use released_version::Entity;
        let of_survey =
            Entity::find().filter(released_version::Column::SurveyId.eq(self.version.key));
        let rows = self.runtime.block_on(of_survey.all(self.account.readers()))?;
        // An edit can remove an option that only a released version still holds.
        let decode = |row: released_version::Model| {
            let sheet = sheet::decode(row.response, &row.sheet, &self.outline().questionnaire);
            Some((sheet.ok()?, row.batch as usize))
        };
        let (sheets, batches): (Vec<Sheet>, Vec<usize>) =
            rows.into_iter().filter_map(decode).unzip();
        let Some(&last_batch) = batches.iter().max() else { return Ok(None) };
        let mut versions = columns_of(&sheets, self.outline())?;
        versions
            .set(Field::Batch, Column::Coded(Codes::collect(last_batch, batches.into_iter())))?;
        Ok(Some(versions))
    }
}

/// Removes the released version of one response, or of all.
pub(crate) async fn remove(
    transaction: &DatabaseTransaction,
    survey: i64,
    response: Option<&str>,
) -> Result<()> {
    use released_version::{Column, Entity};
    let versions = Entity::delete_many()
        .filter(Column::SurveyId.eq(survey))
        .apply_if(response, |versions, id| versions.filter(Column::Response.eq(id)));
    versions.exec(transaction).await?;
    Ok(())
}
