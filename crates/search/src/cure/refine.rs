//! Making a cure small and round, and finding the range in which it works.

use super::judge::Judge;
use super::knobs::Setting;
use super::numbers::{Scale, nearest_round};
use crate::budget::Cost;

/// The most halvings towards the old value, and towards the far end of the range.
const NEAR_STEPS: usize = 10;
const FAR_STEPS: usize = 3;
/// The far end is looked for up to so many times the new value.
const FAR_RATIOS: [f64; 2] = [2.0, 4.0];

/// Edits that cure, with the number short of the last one that is known not to.
pub(super) struct Hit {
    pub(super) edits: Vec<Setting>,
    pub(super) failing: Option<f64>,
}

struct Prober<'a> {
    judge: &'a Judge<'a>,
    edits: Vec<Setting>,
    cost: &'a mut Cost,
    most_runs: u64,
}

/// Every value that it gives has been seen to cure. With too few runs, it leaves out the range.
pub(super) fn refine(
    judge: &Judge<'_>,
    hit: &Hit,
    most_runs: u64,
    cost: &mut Cost,
) -> Vec<Setting> {
    let mut prober = Prober { judge, edits: hit.edits.clone(), cost, most_runs };
    for index in (0..prober.edits.len() - 1).rev() {
        let mut fewer = prober.edits.clone();
        fewer.remove(index);
        if prober.cures(&fewer) == Some(true) {
            prober.edits = fewer;
        }
    }
    let last = prober.edits.len() - 1;
    for index in 0..=last {
        prober.trim(index, hit.failing.filter(|_| last == 0 && hit.edits.len() == 1));
    }
    prober.edits
}

impl Prober<'_> {
    fn trim(&mut self, index: usize, failing: Option<f64>) -> Option<()> {
        let Setting { knob, number, .. } = self.edits[index].clone();
        let (scale, found) = knob.scale.as_ref().zip(number)?;
        let Some(old) = scale.old else {
            let ends =
                (self.far_end(index, scale, found, -1.0)?, self.far_end(index, scale, found, 1.0)?);
            self.edits[index].works = ends;
            return Some(());
        };
        let near = self.edge(index, scale, (found, failing.unwrap_or(old)), NEAR_STEPS)?;
        let round = scale.round_past(near).unwrap_or(found);
        let chosen = if round == found || self.works(index, round)? { round } else { found };
        let rises = found > old;
        self.edits[index] = knob.at(chosen);
        self.edits[index].works = if rises { (Some(near), None) } else { (None, Some(near)) };
        let far = self.far_end(index, scale, chosen, if rises { 1.0 } else { -1.0 })?;
        let works = if rises { (Some(near), far) } else { (far, Some(near)) };
        self.edits[index].works = works;
        // In a narrow range, a less round number is better than one at the very end.
        let middle = scale.between(near, far.filter(|&far| [near, far].contains(&chosen))?)?;
        if self.works(index, middle)? {
            self.edits[index] = Setting { works, ..knob.at(middle) };
        }
        Some(())
    }

    /// The last number that works on the way up or down from `from`, if one further on does not.
    fn far_end(&mut self, index: usize, scale: &Scale, from: f64, way: f64) -> Option<Option<f64>> {
        let mut good = from;
        for ratio in FAR_RATIOS {
            let next = nearest_round(if way * from > 0.0 { from * ratio } else { from / ratio });
            let Some(next) = scale.allowed(next).filter(|&it| it != good) else { break };
            if !self.works(index, next)? {
                return self.edge(index, scale, (good, next), FAR_STEPS).map(Some);
            }
            good = next;
        }
        Some(None)
    }

    fn edge(
        &mut self,
        index: usize,
        scale: &Scale,
        (mut good, mut bad): (f64, f64),
        steps: usize,
    ) -> Option<f64> {
        for _ in 0..steps {
            let Some(middle) = scale.between(good, bad) else { break };
            *(if self.works(index, middle)? { &mut good } else { &mut bad }) = middle;
        }
        Some(good)
    }

    fn works(&mut self, index: usize, number: f64) -> Option<bool> {
        let mut edits = self.edits.clone();
        edits[index] = edits[index].knob.at(number);
        self.cures(&edits)
    }

    /// It has no answer once its runs are spent.
    fn cures(&mut self, edits: &[Setting]) -> Option<bool> {
        (self.cost.runs() < self.most_runs).then(|| self.judge.cures(edits, self.cost))
    }
}
