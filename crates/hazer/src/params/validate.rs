//! Holds values to their declared ranges.

use super::{FRACTION, Params, Slot};
use crate::{Curve, Invalid, Ramp, limits};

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
            Slot::Curve(curve) => validate_curve(key, curve, range),
            Slot::Moment(value) => Invalid::unless_within(key, *value, range),
            Slot::Flat(inner) => validate(inner),
            Slot::Group(inner) => {
                validate(inner).map_err(|error| Invalid { key: format!("{key}.{}", error.key), ..error })
            }
            Slot::Flag(_) | Slot::Choice(_) | Slot::Texture(_) => Ok(()),
        };
    });
    result.and_then(|()| params.check_together())
}

fn validate_curve(key: &str, Curve { points }: &Curve, range: &std::ops::RangeInclusive<f64>) -> Result<(), Invalid> {
    if points.len() > limits::RAMP_STOPS {
        return Err(Invalid::new(key, format!("may have at most {} points", limits::RAMP_STOPS)));
    }
    if !points.iter().all(|point| (0.0..=1.0).contains(&point.0)) {
        return Err(Invalid::new(key, "must place each point at a share of the life, from 0 to 1"));
    }
    if !points.is_sorted_by(|a, b| a.0 <= b.0) {
        return Err(Invalid::new(key, "must list its points in rising order"));
    }
    Invalid::unless_within(key, points.iter().map(|point| point.1), range)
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
