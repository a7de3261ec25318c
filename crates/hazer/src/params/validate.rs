//! Holds values to their declared ranges.

use std::ops::RangeInclusive;

use super::{ANY, FRACTION, Params, Slot};
use crate::{Ramp, limits};

/// A value that Hazer refuses.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` {problem}")]
pub struct Invalid {
    /// The key at fault, with dots for nesting: `base.scroll`.
    pub key: String,
    /// What is wrong and what would be right, as the rest of a sentence.
    pub problem: String,
}

impl Invalid {
    pub(crate) fn new(key: &str, problem: impl Into<String>) -> Self {
        Self { key: key.into(), problem: problem.into() }
    }

    /// Refuses any of `numbers` that is not finite or lies outside `range`.
    pub fn unless_within<T: Into<f64> + Copy + std::fmt::Display>(
        key: &str,
        numbers: impl IntoIterator<Item = T>,
        range: &RangeInclusive<f64>,
    ) -> Result<(), Self> {
        let (low, high) = (*range.start(), *range.end());
        for number in numbers {
            let value: f64 = number.into();
            // An end typed as a decimal must pass after its rounding to 32 bits.
            if range.contains(&value) || [low, high].iter().any(|&end| f64::from(end as f32) == value) {
                continue;
            }
            let rule = if !value.is_finite() {
                "be a finite number".into()
            } else if low == 0.0 && value < 0.0 && high == *ANY.end() {
                "not be negative".into()
            } else if value < low && low > 0.0 && high == *ANY.end() {
                format!("be at least {low}")
            } else {
                format!("be between {low} and {high}")
            };
            return Err(Self::new(key, format!("must {rule}, but is {number}")));
        }
        Ok(())
    }
}

/// Checks every parameter against its range, then the rules between them. It changes nothing.
pub fn validate(params: &mut dyn Params) -> Result<(), Invalid> {
    let mut result = Ok(());
    params.visit(&mut |param, slot| {
        if result.is_err() {
            return;
        }
        let (key, range) = (param.name, &param.range);
        result = match slot {
            Slot::Number(value) => Invalid::unless_within(key, [*value], range),
            Slot::Optional(value) => Invalid::unless_within(key, *value, range),
            Slot::Precise(value) => Invalid::unless_within(key, [*value], range),
            Slot::PrecisePair(values) => Invalid::unless_within(key, *values, range),
            Slot::Count(value) => Invalid::unless_within(key, [*value], range),
            Slot::Vector(values) => Invalid::unless_within(key, values.iter().copied(), range),
            Slot::Color(color) => Invalid::unless_within(key, color.to_array(), range),
            Slot::Ramp(ramp) => validate_ramp(key, ramp),
            Slot::Flat(inner) => validate(inner),
            Slot::Group(inner) => {
                validate(inner).map_err(|error| Invalid { key: format!("{key}.{}", error.key), ..error })
            }
            Slot::Flag(_) | Slot::Choice(_) | Slot::Texture(_) => Ok(()),
        };
    });
    result.and_then(|()| params.check_together())
}

fn validate_ramp(key: &str, ramp: &Ramp) -> Result<(), Invalid> {
    if ramp.stops.len() > limits::RAMP_STOPS {
        return Err(Invalid::new(key, format!("may have at most {} stops", limits::RAMP_STOPS)));
    }
    for (at, color) in &ramp.stops {
        Invalid::unless_within(key, color.to_array().into_iter().chain([*at]), &FRACTION)?;
    }
    if !ramp.stops.is_sorted_by(|a, b| a.0 <= b.0) {
        return Err(Invalid::new(key, "must list its stops in rising order"));
    }
    Ok(())
}
