//! The unified diff of a migration.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use console::Style;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::align::{self, Replacement};
use super::copy_line;
use crate::system::files::FileMode;
use crate::system::{escape, paths};
use crate::{Change, Migration};

const CONTEXT: usize = 3;
/// How many bytes of source are diffed in one batch. It is enough to keep all threads busy.
const BATCH_BYTES: usize = 2 << 20;

/// How a diff names its files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Headers<'a> {
    /// `diff --git`, which can state a rename.
    #[default]
    Git,
    /// Only `---` and `+++` lines. In a subfolder of a repository, `git apply` resolves these paths from the
    /// working folder. It resolves `diff --git` paths from the top, and would silently skip them.
    ///
    /// Only `diff --git` can state a mode or an empty file. Those get their path from the top, so the variant
    /// holds the working folder's path from there.
    Plain(&'a Path),
}

impl Migration {
    /// The changes as a unified diff in git's format, with paths relative to the working folder.
    ///
    /// It is bytes, as the files need not be UTF-8. Applying it gives what [`Migration::write`] gives.
    pub fn diff(&self) -> Vec<u8> {
        patch(self, Headers::Git).collect::<Vec<_>>().concat()
    }
}

/// The patch for `git apply`, in pieces. It first creates each copy of a remote module as it was downloaded,
/// and then migrates it, so that a reader can tell the two steps apart.
pub(crate) fn patch<'a>(migration: &'a Migration, headers: Headers<'a>) -> impl Iterator<Item = Vec<u8>> {
    let downloaded: FxHashMap<&Path, &Change> =
        migration.copies.iter().flat_map(|copy| &copy.files).map(|file| (&*file.path, file)).collect();
    // Git cannot rename or remove a file that the same patch creates, so those files take one step.
    let is_edit =
        |edit: &&Change| edit.before.is_some() && edit.after.is_some() && edit.renamed_from.is_none();
    let edits: FxHashMap<&Path, &Change> = migration
        .copies
        .iter()
        .flat_map(|copy| &copy.edits)
        .filter(is_edit)
        .map(|it| (&*it.path, it))
        .collect();

    let mut changes = Vec::new();
    let mut later = Vec::new();
    for change in &migration.changes {
        match (downloaded.get(&*change.path), edits.get(&*change.path)) {
            (Some(file), Some(edit)) => {
                changes.push(*file);
                later.push(*edit);
            }
            (Some(_), None) => changes.push(change),
            (None, _) => later.push(change),
        }
    }
    changes.extend(renames_first(later));
    // An empty file has no `---` line of its own, so git would take that of the next file for it.
    if headers != Headers::Git {
        changes.sort_by_key(|change| is_new_and_empty(change));
    }
    in_batches(changes, move |change| of_change(change, headers))
}

/// The diff for a terminal, in pieces. A copy of a remote module takes one line, followed by its migration.
pub(crate) fn for_terminal<'a>(
    migration: &'a Migration,
    headers: Headers<'a>,
) -> impl Iterator<Item = Vec<u8>> {
    let shown =
        move |changes| in_batches(renames_first(changes), move |change| styled(&of_change(change, headers)));
    let copies = migration.copies.iter().flat_map(move |copy| {
        let line = format!("{}\n", console::style(escape::terminal(&copy_line(copy))).bold());
        std::iter::once(line.into_bytes()).chain(shown(copy.edits.iter().collect()))
    });
    shown(migration.changes.iter().filter(|change| change.copied.is_none()).collect()).chain(copies)
}

/// A new file may take a name that a rename frees.
fn renames_first(mut changes: Vec<&Change>) -> Vec<&Change> {
    changes.sort_by_key(|change| change.renamed_from.is_none());
    changes
}

fn is_new_and_empty(change: &Change) -> bool {
    change.before.is_none() && change.after().is_some_and(<[u8]>::is_empty)
}

/// Maps the changes in parallel and in order, a batch at a time, so that the whole diff is never in memory.
pub(super) fn in_batches<'a, T: Send>(
    changes: Vec<&'a Change>,
    map: impl Fn(&'a Change) -> T + Sync,
) -> impl Iterator<Item = T> {
    let mut rest = changes.into_iter();
    let next_batch = move || {
        let mut bytes = 0;
        let mut batch = Vec::new();
        while bytes < BATCH_BYTES
            && let Some(change) = rest.next()
        {
            bytes += change.after().or(change.before()).map_or(0, <[u8]>::len);
            batch.push(change);
        }
        (!batch.is_empty()).then(|| batch.into_par_iter().map(&map).collect::<Vec<T>>())
    };
    std::iter::from_fn(next_batch).flatten()
}

pub(super) fn of_change(change: &Change, headers: Headers<'_>) -> Vec<u8> {
    let new_path = change.path.as_path();
    let old_path = change.renamed_from.as_deref().unwrap_or(new_path);
    let old = change.before().map(|text| (old_path, text));
    let new = change.after().map(|text| (new_path, text));
    let mut out = Vec::new();
    match headers {
        Headers::Git => {
            git_header(&mut out, change, old_path);
            body(&mut out, old, new);
        }
        Headers::Plain(from_top) if change.mode() != FileMode::Plain || is_new_and_empty(change) => {
            let path = paths::normalize(&from_top.join(new_path));
            return of_change(&Change { path, ..change.clone() }, Headers::Git);
        }
        Headers::Plain(_) if old_path != new_path => {
            body(&mut out, old, None);
            body(&mut out, None, new);
        }
        Headers::Plain(_) => body(&mut out, old, new),
    }
    out
}

fn git_header(out: &mut Vec<u8>, change: &Change, old_path: &Path) {
    let mut line = |parts: &[&[u8]]| out.extend(parts.concat().into_iter().chain(*b"\n"));
    line(&[b"diff --git ", &quoted("a/", old_path), b" ", &quoted("b/", &change.path)]);
    if change.before.is_none() {
        line(&[b"new file mode ", change.mode().in_git().as_bytes()]);
    } else if change.after.is_none() {
        line(&[b"deleted file mode 100644"]);
    } else if old_path != change.path {
        line(&[b"rename from ", &quoted("", old_path)]);
        line(&[b"rename to ", &quoted("", &change.path)]);
    }
}

/// A name as git writes it: in C's quotes if it holds anything but printable text.
fn quoted(prefix: &str, path: &Path) -> Vec<u8> {
    let name = [prefix.as_bytes(), &escape::path_bytes(path)].concat();
    let is_plain = |text: &str| !text.contains(['"', '\\', '\t']) && escape::terminal(text) == text;
    if str::from_utf8(&name).is_ok_and(is_plain) {
        return name;
    }
    let mut out = vec![b'"'];
    for byte in name {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b' '..=b'~' => out.push(byte),
            _ => out.extend(format!("\\{byte:03o}").bytes()),
        }
    }
    out.push(b'"');
    out
}

/// A file's path and text, or `None` where there is no file.
type Side<'a> = Option<(&'a Path, &'a [u8])>;

fn body(out: &mut Vec<u8>, old: Side<'_>, new: Side<'_>) {
    let old_text = old.map_or(&[][..], |side| side.1);
    let new_text = new.map_or(&[][..], |side| side.1);
    let old_lines = align::lines(old_text);
    let new_lines = align::lines(new_text);
    let replacements = align::replacements(&old_lines, &new_lines);
    if replacements.is_empty() {
        return;
    }
    out.reserve(old_text.len().max(new_text.len()));
    for (marker, prefix, side) in [("--- ", "a/", old), ("+++ ", "b/", new)] {
        let name = side.map_or_else(|| b"/dev/null".to_vec(), |(path, _)| quoted(prefix, path));
        // Without the tab, `patch` would end the name at its first space.
        let end: &[u8] = if name.contains(&b' ') { b"\t\n" } else { b"\n" };
        out.extend([marker.as_bytes(), &name, end].concat());
    }
    for group in replacements.chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT) {
        hunk(out, group, &old_lines, &new_lines);
    }
}

fn hunk(out: &mut Vec<u8>, group: &[Replacement], old: &[&[u8]], new: &[&[u8]]) {
    let (Some(first), Some(last)) = (group.first(), group.last()) else { return };
    let above = first.old.start.min(CONTEXT);
    let below = (old.len() - last.old.end).min(CONTEXT);
    let old_range = first.old.start - above..last.old.end + below;
    let new_range = first.new.start - above..last.new.end + below;
    let _ = writeln!(out, "@@ -{} +{} @@", position(&old_range), position(&new_range));

    let mut next = old_range.start;
    for replacement in group {
        marked(out, b' ', &old[next..replacement.old.start]);
        marked(out, b'-', &old[replacement.old.clone()]);
        marked(out, b'+', &new[replacement.new.clone()]);
        next = replacement.old.end;
    }
    marked(out, b' ', &old[next..old_range.end]);
}

fn position(lines: &Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn marked(out: &mut Vec<u8>, mark: u8, lines: &[&[u8]]) {
    for line in lines {
        out.push(mark);
        out.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// The diff of one change for a terminal, with control characters escaped, and coloured if colour is on.
fn styled(diff: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(diff.len() * 2);
    let mut in_header = true;
    for line in String::from_utf8_lossy(diff).lines() {
        in_header &= !line.starts_with("@@");
        let style = match line.as_bytes().first() {
            _ if in_header => Style::new().bold(),
            Some(b'@') => Style::new().cyan(),
            Some(b'-') => Style::new().red(),
            Some(b'+') => Style::new().green(),
            _ => Style::new(),
        };
        let _ = writeln!(out, "{}", style.apply_to(escape::terminal(line)));
    }
    out
}
