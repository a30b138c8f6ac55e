//! Whole numbers in as few bytes as they need: seven bits to a byte, the lowest first.

use crate::format::Damage;

#[inline]
pub(super) fn put(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

pub(super) struct Stream<'a>(pub(super) &'a [u8]);

impl<'a> Stream<'a> {
    #[inline]
    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8], Damage> {
        self.0.split_off(..count).ok_or_else(|| "the traces end midway".to_owned())
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Result<u8, Damage> {
        Ok(self.take(1)?[0])
    }

    #[inline]
    pub(super) fn number(&mut self) -> Result<u64, Damage> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err("a number in the traces is too long".to_owned())
    }

    #[inline]
    pub(super) fn size(&mut self) -> Result<usize, Damage> {
        self.number().map(|number| number.min(u32::MAX.into()) as usize)
    }
}
