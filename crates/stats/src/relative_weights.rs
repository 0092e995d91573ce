//! Each predictor's part in a linear model.

use nalgebra::{DMatrix, DVector};

use crate::Degenerate;
use crate::reliability::square_matrix;

/// A direction in which the predictors have less variance than this is one in which they have none.
const LEAST_EIGENVALUE: f64 = 1e-9;

/// A predictor with more than this share in such directions is determined by the others.
const LEAST_INVOLVEMENT: f64 = 1e-8;

/// The outcome of [`relative_weights`].
#[derive(Debug, Clone, PartialEq)]
pub struct RelativeWeights {
    /// The share of the target's variance that the predictors explain together.
    pub r_squared: f64,
    /// Each predictor's part of `r_squared`. They are never negative, and add up to it.
    pub weights: Vec<f64>,
    /// The predictors that the others determine exactly. They share their weight.
    pub collinear: Vec<usize>,
}

/// Johnson's relative weights, from the correlations among the predictors and those of each with
/// the target (R: from `svd` of the predictors; `r_squared` is that of `lm`).
///
/// Collinear predictors are handled with a pseudo-inverse, so two copies of one get equal weights.
pub fn relative_weights(
    predictors: &[Vec<f64>],
    with_target: &[f64],
) -> Result<RelativeWeights, Degenerate> {
    let size = predictors.len();
    if size == 0 {
        return Err(Degenerate::TooFewVariables);
    }
    if with_target.len() != size
        || !predictors.iter().flatten().chain(with_target).all(is_correlation)
    {
        return Err(Degenerate::OutOfRange);
    }
    let eigen = square_matrix(predictors)?
        .try_symmetric_eigen(f64::EPSILON, 100 * size)
        .ok_or(Degenerate::OutOfRange)?;
    // A function of the matrix, from what it makes of real eigenvalues and of vanished ones.
    let map = |real: fn(f64) -> f64, vanished: f64| {
        let values = eigen
            .eigenvalues
            .map(|value| if value > LEAST_EIGENVALUE { real(value) } else { vanished });
        &eigen.eigenvectors * DMatrix::from_diagonal(&values) * eigen.eigenvectors.transpose()
    };
    let loadings = map(f64::sqrt, 0.0);
    let betas = map(|value| value.sqrt().recip(), 0.0) * DVector::from_column_slice(with_target);
    let weights = loadings.component_mul(&loadings) * betas.component_mul(&betas);
    let involvement = map(|_| 0.0, 1.0).diagonal();
    // Rounding, or correlations that no one set of cases could have, may explain more than all.
    let excess = weights.sum().max(1.0);
    Ok(RelativeWeights {
        r_squared: weights.sum() / excess,
        weights: weights.iter().map(|weight| weight / excess).collect(),
        collinear: (0..size)
            .filter(|&predictor| involvement[predictor] > LEAST_INVOLVEMENT)
            .collect(),
    })
}

/// Shrinks correlations towards zero until one set of cases could have them all.
///
/// Correlations that were each measured on other cases can contradict each other, and a model fitted
/// to them then seems to explain everything. A matrix without contradictions stays as it is.
pub fn reconcile_correlations(correlations: &[Vec<f64>]) -> Result<Vec<Vec<f64>>, Degenerate> {
    let size = correlations.len();
    if size == 0 {
        return Err(Degenerate::TooFewVariables);
    }
    if !correlations.iter().flatten().all(is_correlation) {
        return Err(Degenerate::OutOfRange);
    }
    let matrix = square_matrix(correlations)?;
    let eigen = matrix.clone().try_symmetric_eigen(f64::EPSILON, 100 * size);
    let lowest = eigen.ok_or(Degenerate::OutOfRange)?.eigenvalues.min();
    // A negative eigenvalue shows the size of the noise, so it is lifted as far above zero.
    let factor = if lowest < -LEAST_EIGENVALUE { 1.0 / (1.0 - 2.0 * lowest) } else { 1.0 };
    let cell = |row: usize, column: usize| {
        if row == column { 1.0 } else { matrix[(row, column)] * factor }
    };
    Ok((0..size).map(|row| (0..size).map(|column| cell(row, column)).collect()).collect())
}

fn is_correlation(r: &f64) -> bool {
    r.abs() <= 1.0 + 1e-9
}
