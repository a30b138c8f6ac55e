//! The values that are tried for a number. A schema's range is what is valid, and not what is
//! sensible, so they go by ratios from the present value.

use serde_json::Value;
use tickscope_core::edit::{Bound, Schema};
use tickscope_core::math;

/// The leading digits of round numbers, and of those that are tried between them.
const ROUND: [u32; 10] = [10, 12, 15, 20, 25, 30, 40, 50, 60, 80];
const LESS_ROUND: [u32; 8] = [11, 14, 18, 22, 35, 45, 70, 90];
/// A number is multiplied or divided by more than this only to come within as much of a typical one.
pub(super) const LONGEST_STEP: f64 = 50.0;
/// The size of a change to or from nothing, before its amount counts.
const FROM_NOTHING: f32 = 0.7;
/// A change towards the usual value is about so large at most: a value far from that is likely the slip.
pub(super) const TOWARDS_USUAL: f32 = 0.55;

#[derive(Clone, Debug)]
pub(super) struct Scale {
    /// An optional number may have none.
    pub(super) old: Option<f64>,
    /// What stands for a typical value, where the old one is zero or none.
    unit: f64,
    /// Its default, or for a speed that has none, the body's top speed.
    usual: Option<f64>,
    bounds: [Option<Bound>; 2],
    is_whole: bool,
    /// The text on each side of it, if it is in a condition.
    pub(super) within: Option<(String, String)>,
}

impl Scale {
    pub(super) fn new(old: Option<f64>, schema: Schema<'_>, typical: Option<f64>) -> Self {
        let (bounds, is_whole) = (schema.bounds(), schema.is_whole());
        let most = bounds[1].map_or(f64::INFINITY, |it| it.number.abs() / 4.0);
        let unit =
            typical.filter(|it| *it > 0.0).unwrap_or(if is_whole { 2.0 } else { most.min(1.0) });
        Self { old, unit, usual: typical, bounds, is_whole, within: None }
    }

    /// The round numbers that are about so many times more and less.
    pub(super) fn at_ratio(&self, ratio: f64) -> Vec<f64> {
        let is_signed = self.bounds[0].is_some_and(|least| least.number < 0.0);
        let step = self.unit * (ratio - 1.0) / 2.0;
        let both = match self.old {
            None => [self.unit * ratio, self.unit / ratio],
            Some(old) if old == 0.0 || is_signed => [old + step, old - step],
            Some(old) => [old * ratio, old / ratio],
        };
        let allowed = both.into_iter().filter_map(|number| self.allowed(nearest_round(number)));
        // A leap is for undoing an absurd value, and not for making one.
        let is_sensible = |it: &f64| {
            ratio <= LONGEST_STEP
                || (1.0 / LONGEST_STEP..=LONGEST_STEP).contains(&(it.abs() / self.unit))
        };
        allowed.filter(is_sensible).collect()
    }

    /// Every fairly round number within this ratio, the nearest first.
    pub(super) fn all_within(&self, ratio: f64) -> Vec<f64> {
        let middle = self.old.filter(|old| *old != 0.0).unwrap_or(self.unit);
        let all = round_numbers(middle, &[&ROUND[..], &LESS_ROUND].concat());
        let near = all.into_iter().filter(|it| (1.0 / ratio..=ratio).contains(&(it / middle)));
        let mut near: Vec<_> = near.filter_map(|number| self.allowed(number)).collect();
        near.sort_by(|a, b| self.size(*a).total_cmp(&self.size(*b)));
        near.dedup();
        near
    }

    /// The nearest number that the schema takes, unless that is the old one.
    pub(super) fn allowed(&self, number: f64) -> Option<f64> {
        let [least, most] = self.bounds;
        let number = if self.is_whole { number.round() } else { number };
        let number = number.max(least.map_or(f64::MIN, |it| it.number));
        let number = number.min(most.map_or(f64::MAX, |it| it.number));
        let is_outside =
            self.bounds.iter().flatten().any(|it| it.is_exclusive && it.number == number);
        // Adding zero turns -0 into 0.
        (!is_outside && number.is_finite() && Some(number) != self.old).then_some(number + 0.0)
    }

    /// A number of two digits between these, if there is one.
    pub(super) fn between(&self, one: f64, other: f64) -> Option<f64> {
        let middle = match one * other > 0.0 {
            true => (one * other).sqrt().copysign(one),
            false => one.midpoint(other),
        };
        let middle = self.allowed(two_digits(middle))?;
        ((middle - one) * (other - middle) > 0.0).then_some(middle)
    }

    /// The first round number that is a little past `edge`, seen from the old value. That is zero,
    /// if the edge is next to nothing and zero is usual.
    pub(super) fn round_past(&self, edge: f64) -> Option<f64> {
        const MARGIN: f64 = 0.02;
        let old = self.old?;
        let usual =
            self.usual.filter(|it| *it == 0.0 && edge.abs() < MARGIN * old.abs().min(self.unit));
        let all = round_numbers(edge, &ROUND).into_iter().filter_map(|it| self.allowed(it));
        let is_past =
            |it: &f64| self.is_beyond(*it, edge) && (it - edge).abs() > MARGIN * edge.abs();
        let nearest =
            all.filter(is_past).min_by(|a, b| (a - edge).abs().total_cmp(&(b - edge).abs()));
        if self.is_whole && edge.abs() < 10.0 { Some(edge) } else { usual.or(nearest) }
    }

    /// How large a change it is. Doubling and halving are both 0.69.
    pub(super) fn size(&self, number: f64) -> f32 {
        let size = match self.old {
            Some(old) if old * number > 0.0 => math::ln((number / old) as f32).abs(),
            Some(old) => FROM_NOTHING + math::ln(1.0 + ((number - old).abs() / self.unit) as f32),
            None => {
                FROM_NOTHING + math::ln((number.abs() / self.unit).max(0.01) as f32).abs() / 2.0
            }
        };
        let is_towards_usual = self.usual.is_some_and(|usual| self.is_beyond(usual, number));
        // It still grows a little, so that the nearer of two comes first.
        if is_towards_usual && self.old.is_some() {
            size.min(TOWARDS_USUAL + size / 100.0)
        } else {
            size
        }
    }

    /// Whether `far` is at or beyond `near`, seen from the old value.
    pub(super) fn is_beyond(&self, far: f64, near: f64) -> bool {
        self.old.map_or(far == near, |old| (near - old) * (far - near) >= 0.0)
    }

    pub(super) fn value(&self, number: f64) -> Value {
        match &self.within {
            Some((before, after)) => format!("{before}{number}{after}").into(),
            None if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
            None => number.into(),
        }
    }
}

pub(super) fn nearest_round(number: f64) -> f64 {
    let all = round_numbers(number, &ROUND).into_iter();
    all.min_by(|a, b| (a - number).abs().total_cmp(&(b - number).abs())).unwrap_or(0.0)
}

/// Those with these leading digits, from a hundredth of `near` to a hundred times it.
fn round_numbers(near: f64, digits: &[u32]) -> Vec<f64> {
    // Through text, so that each is the number that a person would type.
    let text = format!("{near:e}");
    let Some(power) =
        text.split_once('e').and_then(|it| it.1.parse::<i32>().ok()).filter(|_| near != 0.0)
    else {
        return Vec::new();
    };
    let texts = (power - 3..=power + 1)
        .flat_map(|power| digits.iter().map(move |it| format!("{it}e{power}")));
    texts.filter_map(|text| text.parse::<f64>().ok()).map(|it| it.copysign(near)).collect()
}

fn two_digits(number: f64) -> f64 {
    format!("{number:.1e}").parse().unwrap_or(number)
}

/// Where in a condition each number stands that is neither in quotes nor a point or an index.
pub(super) fn numbers_in(text: &str) -> Vec<std::ops::Range<usize>> {
    let (mut found, mut quote, mut depth, mut word) = (Vec::new(), None, 0, None);
    for (at, letter) in text.char_indices().chain([(text.len(), ' ')]) {
        if letter.is_alphanumeric() || ['_', '.'].contains(&letter) {
            word.get_or_insert(at);
            continue;
        }
        let is_number = |start: &usize| text[*start..at].parse().is_ok_and(f64::is_finite);
        let number = word.take().filter(is_number).filter(|_| quote.is_none() && depth == 0);
        found.extend(number.map(|start| start..at));
        match (letter, quote) {
            ('\'' | '"', None) => quote = Some(letter),
            (_, Some(open)) if letter == open => quote = None,
            ('[', None) => depth += 1,
            (']', None) => depth -= 1,
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn steps_are_round_and_stay_within_the_schema() {
        let schema = json!({"type": "number", "exclusiveMinimum": 0, "maximum": 1});
        let scale = Scale::new(Some(0.6), Schema::new(&schema), None);
        assert_eq!(scale.at_ratio(1.5), [0.8, 0.4]);
        assert_eq!(scale.at_ratio(10.0), [1.0, 0.06]);
        assert_eq!(scale.allowed(0.0), None);
        assert_eq!((scale.between(0.4, 0.6), scale.between(0.49, 0.5)), (Some(0.49), None));
        assert_eq!(Scale::new(Some(4.0), Schema::ANY, None).round_past(5.8), Some(6.0));
    }

    #[test]
    fn a_conditions_thresholds_are_found_and_its_points_and_names_are_not() {
        let text = "agent.props.hp2 < 30 && distance(agent, [3, 4]) > 1.5 && agent.name != 'a 7'";
        assert_eq!(Vec::from_iter(numbers_in(text).into_iter().map(|it| &text[it])), ["30", "1.5"]);
    }
}
