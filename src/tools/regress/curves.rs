//! Rows of whole numbers as short text.
//!
//! Each number is kept as its distance from the line through the two before it, which is small for smooth motion and
//! zero for none. A row is its count of such distances, without the zeros at its end, and then the distances. All
//! are zigzag-coded, in seven bits to a byte, and the bytes of all rows are written as Base64.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

pub(super) fn encode(rows: &[Vec<i32>]) -> String {
    let mut bytes = Vec::new();
    for row in rows {
        let mut distances: Vec<i32> = (0..row.len()).map(|at| row[at].wrapping_sub(predicted(&row[..at]))).collect();
        while distances.last() == Some(&0) {
            distances.pop();
        }
        for number in [distances.len() as i32].into_iter().chain(distances) {
            let mut bits = ((number << 1) ^ (number >> 31)) as u32;
            while bits >= 0x80 {
                bytes.push(bits as u8 | 0x80);
                bits >>= 7;
            }
            bytes.push(bits as u8);
        }
    }
    STANDARD_NO_PAD.encode(bytes)
}

/// `None` unless the text holds just so many rows of this length.
pub(super) fn decode(text: &str, count: usize, length: usize) -> Option<Vec<Vec<i32>>> {
    let mut bytes = STANDARD_NO_PAD.decode(text).ok()?.into_iter();
    let mut next = || {
        let mut bits = 0_u32;
        for shift in (0..32).step_by(7) {
            let byte = bytes.next()?;
            bits |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some((bits >> 1) as i32 ^ -((bits & 1) as i32));
            }
        }
        None
    };
    let mut rows = Vec::new();
    for _ in 0..count {
        let kept = usize::try_from(next()?).ok().filter(|&kept| kept <= length)?;
        let mut row = Vec::with_capacity(length);
        for at in 0..length {
            let distance = if at < kept { next()? } else { 0 };
            row.push(predicted(&row).wrapping_add(distance));
        }
        rows.push(row);
    }
    next().is_none().then_some(rows)
}

fn predicted(earlier: &[i32]) -> i32 {
    match *earlier {
        [] => 0,
        [only] => only,
        [.., before, last] => last.wrapping_mul(2).wrapping_sub(before),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_exactly_and_steady_ones_are_short() {
        let rows = vec![vec![i32::MIN, i32::MAX, -1, 64, 0], vec![0; 5], vec![7, 9, 11, 13, 15]];
        assert_eq!(decode(&encode(&rows), 3, 5), Some(rows.clone()));
        assert_eq!(decode(&encode(&rows), 2, 5), None);
        assert_eq!(decode(&encode(&rows), 4, 5), None);
        // A count of 2, then 5 and 1, each doubled for its sign.
        assert_eq!(encode(&[(5..1000).collect()]), STANDARD_NO_PAD.encode([4, 10, 2]));
    }
}
