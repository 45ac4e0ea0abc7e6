//! Cutting a stream of server-sent events into events, byte for byte.

use std::mem;

use callward_formats::input;

/// Holds back only the event that is still arriving, on which no client could act yet.
#[derive(Default)]
pub(super) struct Splitter {
    partial: Vec<u8>,
    /// Whether the current line has anything on it.
    in_line: bool,
    after_return: bool,
}

impl Splitter {
    /// The pieces that `chunk` completes. Joined, they are the stream itself.
    pub(super) fn push(&mut self, chunk: &[u8]) -> Vec<Vec<u8>> {
        let mut pieces = Vec::new();
        for &byte in chunk {
            self.partial.push(byte);
            let ends_piece = match byte {
                // The rest of a line end. If that ended an event, the client is waiting for it.
                b'\n' if self.after_return => self.partial.len() == 1,
                b'\n' | b'\r' => !mem::take(&mut self.in_line),
                _ => {
                    self.in_line = true;
                    false
                }
            };
            self.after_return = byte == b'\r';
            if ends_piece {
                pieces.push(mem::take(&mut self.partial));
            }
        }
        pieces
    }

    /// The size of what is held back.
    pub(super) fn held(&self) -> usize {
        self.partial.len()
    }

    /// What is left when the stream ends.
    pub(super) fn finish(self) -> Vec<u8> {
        self.partial
    }
}

/// The message that `event` carries.
pub(super) fn data(event: &[u8]) -> String {
    let lines: Vec<_> = lines(event).collect();
    lines.iter().filter_map(|line| line.strip_prefix("data:")).collect::<Vec<_>>().join("\n")
}

/// `event` carrying `message` instead, or no message.
pub(super) fn with_data(event: &[u8], message: Option<&[u8]>) -> Vec<u8> {
    let kept = lines(event).filter(|line| !line.starts_with("data:"));
    let data = message.into_iter().flat_map(lines).map(|line| format!("data: {line}"));
    let lines = kept.chain(data).chain([String::new()]);
    lines.map(|line| line + "\n").collect::<String>().into_bytes()
}

/// The event that carries `message`.
pub(super) fn event(message: &[u8]) -> Vec<u8> {
    with_data(b"", Some(message))
}

/// Each is decoded alone, so that what one begins with cannot change how the next is read.
fn lines(event: &[u8]) -> impl Iterator<Item = String> {
    let lines = event.split(|byte| matches!(byte, b'\n' | b'\r'));
    lines.filter(|line| !line.is_empty()).map(input::text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_are_found_under_every_line_end_and_chunk_size() {
        for end in ["\n", "\r\n", "\r"] {
            let stream =
                "\u{feff}data: 1\n\n: ping\n\nid: 2\ndata: [\ndata:2]\n\n".replace('\n', end);
            for size in 1..=stream.len() {
                let mut splitter = Splitter::default();
                let chunks = stream.as_bytes().chunks(size);
                let pieces: Vec<_> = chunks.flat_map(|chunk| splitter.push(chunk)).collect();
                assert_eq!(pieces.concat(), stream.as_bytes());
                let messages: Vec<_> = pieces
                    .iter()
                    .map(|piece| data(piece))
                    .filter(|data| !data.is_empty())
                    .collect();
                assert_eq!(messages, [" 1", " [\n2]"]);
            }
        }
    }
}
