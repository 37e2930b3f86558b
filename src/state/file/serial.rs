//! The serial, by which Terraform decides whether a push would overwrite a newer state.

use super::State;
use super::json::Splices;

impl State<'_> {
    pub(crate) fn serial(&self) -> Option<i64> {
        self.serial?.text().parse().ok()
    }

    /// The text for `state push` of 0.11, such that the push fails if the state was written since it was pulled.
    ///
    /// 0.11 refuses only a serial that is lower than the backend's, and first adds 1 to the serial of a file
    /// that is not byte for byte in its own format. A pulled serial would thus overwrite one apply. So the serial
    /// is lowered by 1, and a blank last line makes sure that 0.11 raises it again.
    pub(crate) fn for_legacy_push(&self) -> Vec<u8> {
        let mut splices = Splices::new(self.text);
        if let (Some(json), Some(serial)) = (self.serial, self.serial()) {
            splices.replace(json, serial.saturating_sub(1).to_string());
        }
        let mut text = splices.apply(0..self.text.len());
        while !text.ends_with("\n\n") {
            text.push('\n');
        }
        text.into_bytes()
    }
}
