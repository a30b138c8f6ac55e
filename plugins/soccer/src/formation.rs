//! The shape of a team of any size.

use tickscope_core::prelude::*;

/// The most players that stand abreast.
const WIDEST_LINE: usize = 4;

/// The place of outfielder `index` of `count`, back line first. x runs from 0 at the back of the
/// team to 1 at its front, and y from −1 on its right to 1 on its left.
///
/// Four play 2-2, six play 3-3, and ten play 4-3-3.
pub(crate) fn slot(index: usize, count: usize) -> Vec2 {
    let lines = count.div_ceil(WIDEST_LINE).max(count.min(2)).max(1);
    let (mut line, mut place) = (0, index);
    let abreast = |line: usize| (count / lines + usize::from(line < count % lines)).max(1);
    while place >= abreast(line) {
        place -= abreast(line);
        line += 1;
    }
    let depth = if lines == 1 { 0.5 } else { line as f32 / (lines - 1) as f32 };
    Vec2::new(depth, (2 * place + 1) as f32 / abreast(line) as f32 - 1.0)
}
