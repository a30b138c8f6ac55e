//! A column of 32-bit differences as planes of bytes, which compress well.

use crate::format::bytes::Bytes;

/// All the low bytes, then the next, up to the last plane that is not all zeros. `None` if every
/// difference is zero.
pub(in crate::format) fn to_planes(
    differences: impl Iterator<Item = u32> + Clone,
) -> Option<Bytes> {
    // Zigzag, so that a small difference of either sign has zeros in its high bytes.
    let zigzag = |difference: u32| (difference << 1) ^ ((difference as i32) >> 31) as u32;
    if differences.clone().all(|difference| difference == 0) {
        return None;
    }
    let folded: Vec<u32> = differences.map(zigzag).collect();
    let bits = u32::BITS - folded.iter().fold(0, |any, bits| any | bits).leading_zeros();
    let mut planes = Vec::with_capacity(folded.len() * bits.div_ceil(8) as usize);
    for shift in (0..bits).step_by(8) {
        planes.extend(folded.iter().map(|bits| (bits >> shift) as u8));
    }
    Some(Bytes(planes))
}

/// The `count` differences of a column, which are zeros if it is missing. `None` if it has
/// another number of them.
pub(in crate::format) fn from_planes(
    planes: Option<&Bytes>,
    count: usize,
) -> Option<impl Iterator<Item = u32>> {
    let planes = planes.map_or(&[][..], |bytes| &bytes.0);
    let difference = move |index| {
        let bytes = planes.iter().skip(index).step_by(count).enumerate();
        let folded =
            bytes.fold(0, |folded, (plane, &byte)| folded | u32::from(byte) << (8 * plane));
        (folded >> 1) ^ (folded & 1).wrapping_neg()
    };
    (planes.len() <= 4 * count && planes.len().is_multiple_of(count))
        .then(|| (0..count).map(difference))
}
