//! Maps values to positions on an axis that starts and ends at round numbers.

/// A safeguard for extreme values. An ordinary axis has far fewer steps.
const MAX_STEPS: usize = 20;
/// Values that differ by less than this share of their size are treated as equal.
const MIN_RELATIVE_RANGE: f64 = 1e-6;

/// An axis.
pub(super) struct Scale {
    /// The first and the last tick, as multiples of `step`.
    first: f64,
    last: f64,
    step: f64,
    /// The positions of the first and the last tick.
    span: (f64, f64),
}

impl Scale {
    /// The axis that covers `values` in about `steps` steps of 1, 2 or 5 times a power of ten.
    pub(super) fn covering(values: impl Iterator<Item = f64>, steps: f64) -> Self {
        let ends = values.filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let min_range = MIN_RELATIVE_RANGE * low.abs();
        let high = if high - low > min_range { high } else { low + min_range.max(1.0) };
        let rough = (high - low) / steps;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0)
            * power;
        Self { first: (low / step).floor(), last: (high / step).ceil(), step, span: (0.0, 1.0) }
    }

    /// The same axis, running from one position to another.
    pub(super) fn across(self, from: f64, to: f64) -> Self {
        Self { span: (from, to), ..self }
    }

    pub(super) fn at(&self, value: f64) -> f64 {
        let share = (value / self.step - self.first) / (self.last - self.first);
        self.span.0 + share.clamp(0.0, 1.0) * (self.span.1 - self.span.0)
    }

    /// The position and the label of each tick.
    pub(super) fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        (0..=((self.last - self.first) as usize).min(MAX_STEPS)).map(move |index| {
            let value = (self.first + index as f64) * self.step + 0.0;
            (self.at(value), format!("{value:.decimals$}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> String {
        let scale = Scale::covering(values.iter().copied(), 5.0);
        scale.ticks().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_cover_every_value() {
        assert_eq!(labels(&[0.0, 87.0]), "0 20 40 60 80 100");
        assert_eq!(labels(&[-31.0, 12.0]), "-40 -30 -20 -10 0 10 20");
        assert_eq!(labels(&[3.42, 3.81]), "3.4 3.5 3.6 3.7 3.8 3.9");
        assert_eq!(labels(&[0.0, 0.0, f64::NAN]), "0.0 0.2 0.4 0.6 0.8 1.0");
    }
}
