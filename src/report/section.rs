//! Sections of Markdown that together must fit a size limit.

/// The bytes that each list is guaranteed, however long the earlier lists are.
const SHARE: usize = 4_000;
/// Room for the line that says what a list left out.
const OMISSION: usize = 160;

/// A heading, a list that may be cut short, and what follows it.
#[derive(Default)]
pub(crate) struct Section {
    pub(crate) head: String,
    pub(crate) items: Vec<String>,
    pub(crate) tail: String,
}

impl Section {
    pub(super) fn list(title: &str, bullet: &str, items: impl Iterator<Item = String>) -> Self {
        let items = items.map(|item| format!("{bullet}{item}\n")).collect();
        Self { head: format!("## {title}\n\n"), items, tail: String::new() }
    }

    /// The size of the section without any items, in bytes.
    fn frame(&self) -> usize {
        self.head.len() + OMISSION + self.tail.len() + 1
    }

    fn share(&self) -> usize {
        self.frame() + self.items.iter().map(String::len).sum::<usize>().min(SHARE)
    }
}

/// Joins the sections within `limit` bytes. Each gets a minimum share, and earlier sections get the remaining
/// space.
pub(super) fn fit(sections: &[Section], limit: usize) -> String {
    let mut out = String::new();
    for (at, section) in sections.iter().enumerate() {
        let later: usize = sections[at + 1..].iter().map(Section::share).sum();
        let mut room = limit.saturating_sub(out.len() + later + section.frame());
        out += &section.head;
        let mut left_out = section.items.len();
        for item in &section.items {
            let Some(rest) = room.checked_sub(item.len()) else { break };
            room = rest;
            left_out -= 1;
            out += item;
        }
        if left_out > 0 {
            out += &format!(
                "\n**{left_out} more are left out** to fit the size limit of a pull request. \
                 `tflift --format json` lists them all.\n"
            );
        }
        out += &section.tail;
        out.push('\n');
    }
    out
}
