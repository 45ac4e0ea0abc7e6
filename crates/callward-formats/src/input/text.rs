//! Where bytes become text. Nothing else looks at an encoding or a byte-order mark.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// About how many bytes each piece of a text has, but for the last.
const PIECE: usize = 16 << 10;

/// The text of `input`, a piece at a time. What was read before an error comes before that error.
///
/// It is UTF-8 or UTF-16, with or without a mark. A byte that is neither is Windows-1252, as Excel
/// and "ANSI" editors save.
pub(super) fn decode(mut input: impl Read) -> io::Result<impl Iterator<Item = io::Result<String>>> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    let unmarked = match start[..] {
        [1..=0x7f, 0, 1..=255, 0] => Some(UTF_16LE),
        [0, 1..=0x7f, 0, 1..=255] => Some(UTF_16BE),
        _ => None,
    };
    let mut library = DecodeReaderBytesBuilder::new();
    library.encoding(unmarked).utf8_passthru(true).strip_bom(true);
    let (mut input, mut pending) = (library.build(Cursor::new(start).chain(input)), Some(vec![]));
    let pieces = std::iter::from_fn(move || {
        let mut bytes = pending.take()?;
        let read = input.by_ref().take(PIECE as u64).read_to_end(&mut bytes);
        if matches!(read, Ok(PIECE)) {
            // The last character may go on in the next piece.
            let last = bytes.iter().rev().take(3).position(|byte| *byte >= 0xc0);
            let whole = bytes.len() - last.map_or(0, |back| back + 1);
            pending.insert(Vec::with_capacity(PIECE + 3)).extend(bytes.drain(whole..));
        }
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            let ansi = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
            let chunks = error.as_bytes().utf8_chunks();
            chunks.flat_map(|chunk| [chunk.valid().into(), ansi(chunk.invalid())]).collect()
        });
        Some([Some(Ok(text)), read.err().map(Err)])
    });
    Ok(pieces.flatten().flatten())
}

/// The text of `bytes`, read as a file is.
pub fn text(bytes: &[u8]) -> String {
    // Reading a slice cannot fail.
    decode(bytes).into_iter().flatten().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::{PIECE, text};

    #[test]
    fn every_encoding_gives_the_same_text() {
        for written in ["{\"é\": \"€\"}", "\u{feff}{\"é\": \"€\"}"] {
            let little: Vec<_> = written.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<_> = written.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [written.as_bytes(), &little, &big, b"{\"\xe9\": \"\x80\"}"] {
                assert_eq!(text(bytes), "{\"é\": \"€\"}");
            }
        }
        assert_eq!([&b""[..], b"a", b"\xef\xbb\xbf"].map(text), ["", "a", ""]);
    }

    #[test]
    fn a_character_between_two_pieces_stays_whole() {
        for before in PIECE - 5..=PIECE {
            let written = "a".repeat(before) + "😀é€";
            assert!(text(written.as_bytes()) == written, "after {before} bytes");
        }
    }
}
