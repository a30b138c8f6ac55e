//! Reasons and states, as edits to the text of the tick before. Mostly only their numbers have changed.

use super::numbers::{NumberReader, NumberWriter, Slot};
use super::stream::{Stream, put};
use crate::format::Damage;

// An edit begins with how many bytes are kept before it, times four, plus one of these.
const END: u64 = 0;
const NUMBER: u64 = 1;
/// Followed by the number of bytes to drop, and the number and the bytes to add.
const REPLACE: u64 = 2;

/// A shorter number costs less as text.
const SHORTEST_NUMBER: usize = 6;

#[derive(Default)]
pub(super) struct Text {
    last: Vec<u8>,
    /// One for each number that was edited, in order.
    slots: Vec<Slot>,
}

impl Text {
    pub(super) fn write(&mut self, new: &str, edits: &mut Vec<u8>, numbers: &mut NumberWriter) {
        let (mut old, mut rest, mut count) = (&self.last[..], new.as_bytes(), 0);
        loop {
            let same = common(old, rest);
            if same == old.len().max(rest.len()) {
                break;
            }
            let kept = same - old[..same].iter().rev().take_while(|&&it| is_numeral(it)).count();
            (old, rest) = (&old[kept..], &rest[kept..]);
            let (mut dropped, mut added) = (numerals(old), numerals(rest));
            if dropped == 0 || added == 0 || (dropped == added && same >= kept + added) {
                let tail =
                    old.iter().rev().zip(rest.iter().rev()).take_while(|(a, b)| a == b).count();
                (dropped, added) = (old.len() - tail, rest.len() - tail);
            } else if let Some(number) = exact(&rest[..added]) {
                put(edits, 4 * kept as u64 + NUMBER);
                numbers.one(slot(&mut self.slots, count), number.to_bits());
                (old, rest, count) = (&old[dropped..], &rest[added..], count + 1);
                continue;
            }
            [4 * kept as u64 + REPLACE, dropped as u64, added as u64]
                .into_iter()
                .for_each(|it| put(edits, it));
            edits.extend_from_slice(&rest[..added]);
            (old, rest) = (&old[dropped..], &rest[added..]);
        }
        put(edits, END);
        if rest.len() < new.len() || old.len() < self.last.len() {
            new.as_bytes().clone_into(&mut self.last);
        }
    }

    pub(super) fn read(
        &mut self,
        edits: &mut Stream<'_>,
        numbers: &mut NumberReader<'_>,
    ) -> Result<String, Damage> {
        let (mut old, mut new, mut count) =
            (Stream(&self.last), Vec::with_capacity(self.last.len() + 16), 0);
        while let edit @ 1.. = edits.size()? {
            new.extend_from_slice(old.take(edit / 4)?);
            if edit as u64 % 4 == NUMBER {
                old.take(numerals(old.0))?;
                let bits = numbers.one(slot(&mut self.slots, count))?;
                serde_json::to_writer(&mut new, &f32::from_bits(bits))
                    .map_err(|it| it.to_string())?;
                count += 1;
            } else {
                old.take(edits.size()?)?;
                let added = edits.size()?;
                new.extend_from_slice(edits.take(added)?);
            }
        }
        new.extend_from_slice(old.0);
        self.last.clone_from(&new);
        String::from_utf8(new).map_err(|error| error.to_string())
    }
}

fn slot(slots: &mut Vec<Slot>, index: usize) -> &mut Slot {
    slots.resize(slots.len().max(index + 1), Slot::default());
    &mut slots[index]
}

/// The float that is written just so. It has a point and no exponent, which leaves only one shortest way to write it.
fn exact(text: &[u8]) -> Option<f32> {
    let text =
        Some(text).filter(|it| (SHORTEST_NUMBER..=12).contains(&it.len()) && it.contains(&b'.'))?;
    let number: f32 = std::str::from_utf8(text).ok()?.parse().ok()?;
    let mut room = [0; 24];
    let mut left = &mut room[..];
    serde_json::to_writer(&mut left, &number).ok()?;
    let length = 24 - left.len();
    (room[..length] == *text).then_some(number)
}

fn is_numeral(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'.' | b'-')
}

fn numerals(text: &[u8]) -> usize {
    text.iter().take_while(|&&it| is_numeral(it)).count()
}

/// How many bytes both begin with.
#[inline]
fn common(one: &[u8], other: &[u8]) -> usize {
    let words = one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0);
    let whole = 8 * words.take_while(|(a, b)| a == b).count();
    whole + one[whole..].iter().zip(&other[whole..]).take_while(|(a, b)| a == b).count()
}
