//! When two values are equal.

use crate::coverage::Gap;
use crate::scope::Scope;
use crate::value::Val;

/// Numbers of the simulation this close, as a share of their size, differ only by rounding:
/// a heading of 30° comes back from radians as 30.000002.
const SINGLE_ROUNDING: f64 = 2.0 * f32::EPSILON as f64;
const DOUBLE_ROUNDING: f64 = 1e-12;

/// An error if the two could not be equal whatever their values.
pub(crate) fn equal<'a>(scope: &Scope<'a>, left: &Val<'a>, right: &Val<'a>) -> Result<bool, Gap> {
    if let Some(answer) = equal_numbers(left, right) {
        return answer;
    }
    if let Some((left, right)) = left.as_text().zip(right.as_text()) {
        return Ok(left == right);
    }
    let has_point = matches!(left, Val::Vector(..)) || matches!(right, Val::Vector(..));
    let each_pair = |left: &[Val<'a>], right: &[Val<'a>]| {
        let mut pairs = left.iter().zip(right);
        pairs.try_fold(true, |all, (ours, theirs)| Ok(equal(scope, ours, theirs)? && all))
    };
    match (scope.opened(left.clone()), scope.opened(right.clone())) {
        (Val::Null, other) | (other, Val::Null) => Ok(other.is_nothing()),
        (Val::Bool(left), Val::Bool(right)) => Ok(left == right),
        (Val::Layer(left), Val::Layer(right)) => Ok(left == right),
        (Val::Event(left), Val::Event(right)) => Ok(left == right),
        (Val::Stimulus(left), Val::Stimulus(right)) => Ok(left == right),
        // A point with no height is compared on the ground plane.
        (Val::List(ours), Val::List(theirs)) if has_point => {
            let are_points = [&ours, &theirs].iter().all(|parts| matches!(parts.len(), 2 | 3));
            if are_points { each_pair(&ours, &theirs) } else { Err(Gap::unlike(left, right)) }
        }
        (Val::List(left), Val::List(right)) => {
            Ok(each_pair(&left, &right)? && left.len() == right.len())
        }
        (Val::Map(left), Val::Map(right)) => {
            let is_shared = |(name, ours): &(_, _)| {
                let mut named = right.iter().filter(|(other, _)| name == other);
                named.any(|(_, theirs)| equal(scope, ours, theirs) == Ok(true))
            };
            Ok(left.len() == right.len() && left.iter().all(is_shared))
        }
        // An enum's variant that holds something is a map with one key: the variant's name.
        (Val::Map(variant), Val::Text(name)) | (Val::Text(name), Val::Map(variant))
            if variant.len() == 1 =>
        {
            Ok(variant[0].0 == name)
        }
        _ => Err(Gap::unlike(left, right)),
    }
}

/// `None` unless both are numbers.
#[inline]
pub(crate) fn equal_numbers(left: &Val<'_>, right: &Val<'_>) -> Option<Result<bool, Gap>> {
    let rounding = match (left, right) {
        (Val::Int(left), Val::Int(right)) => return Some(Ok(left == right)),
        (Val::Single(_), _) | (_, Val::Single(_)) => SINGLE_ROUNDING,
        _ => DOUBLE_ROUNDING,
    };
    let (left, right) = left.as_number().zip(right.as_number())?;
    if left.is_nan() || right.is_nan() {
        return Some(Err(Gap::NotANumber));
    }
    Some(Ok(left == right || (left - right).abs() < rounding * left.abs().min(right.abs())))
}
