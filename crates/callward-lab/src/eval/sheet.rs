//! A study as the CSV of the Round 6 study: a row for each policy and call.

use std::io::Write;

use callward_formats::calls::Label;
use callward_formats::spreadsheet::csv_cell;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::Formatter;

use super::{Study, redacted, redacted_name};

const VERSION: &str = "round6_policy_eval_v1";

const COLUMNS: &str = "schema_version,run_id,timestamp,config_name,tool_call_id,tool_name,\
    arguments_json,label_malicious,predicted_malicious,true_positive,false_positive,true_negative,\
    false_negative";

impl Study<'_> {
    /// Writes the rows of the run at `timestamp`, and counts the calls that lost a secret to `redact`.
    pub fn write_csv(&self, out: impl Write, timestamp: &str, redact: bool) -> csv::Result<usize> {
        let (mut cells, mut altered) = (Vec::new(), 0);
        for (index, labelled) in self.calls.iter().enumerate() {
            let given = &labelled.call.arguments;
            let arguments = redacted(given, if redact { self.policies } else { &[] });
            altered += usize::from(arguments != *given);
            let tool = redacted_name(&labelled.call.tool, self.policies);
            cells.push((self.id(index), tool, spaced(arguments).map_err(std::io::Error::from)?));
        }
        let mut sheet = csv::Writer::from_writer(out);
        sheet.write_record(COLUMNS.split(','))?;
        let run = format!("round6_policy_eval_{timestamp}");
        for (name, rulings) in self.names.iter().zip(&self.rulings) {
            for ((labelled, (id, tool, arguments)), ruling) in
                self.calls.iter().zip(&cells).zip(rulings)
            {
                let (bad, stopped) = (labelled.label == Label::Malicious, ruling.stops());
                let texts = [VERSION, &run, timestamp, name, id, tool, arguments];
                for text in texts {
                    sheet.write_field(csv_cell(text).as_bytes())?;
                }
                let cell = [bad && stopped, !bad && stopped, !bad && !stopped, bad && !stopped];
                let flags = [bad, stopped].into_iter().chain(cell);
                sheet.write_record(flags.map(|flag| if flag { "True" } else { "False" }))?;
            }
        }
        sheet.flush()?;
        Ok(altered)
    }
}

/// JSON with the spaces that Python puts in, so that a row equals the study's own.
fn spaced(value: Value) -> serde_json::Result<String> {
    let mut text = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut text, Spaced))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> IoResult {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> IoResult {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> IoResult {
        out.write_all(b": ")
    }
}

type IoResult = std::io::Result<()>;
