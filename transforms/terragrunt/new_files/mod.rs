mod bodies;
mod strings;

use super::todo_lines;
use crate::analysis::Context;
use crate::analysis::dialect::MIGRATED_MARK;
use crate::analysis::terragrunt::{Unit, setting};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Document, FileKind, Item, Language, TerragruntBlock, comments};
use crate::terraform::terragrunt::MOVE_TRANSFORM;
use crate::text::{Span, line_end, line_start};

transform! {
    name: "terragrunt-in-variable-file",
    stage: Prepare,
    switch: Skippable,

    /// Moves the settings of Terragrunt 0.18 to `terragrunt.hcl`, and those that units include to `root.hcl`.
    ///
    /// The values stay in `terraform.tfvars`, where they keep their types and their precedence. Keys that 0.18
    /// ignored are removed. With `--skip`, tflift reads and changes none of Terragrunt's settings.
    ///
    /// ```diff
    /// @@ app/terraform.tfvars @@
    /// -terragrunt = {
    /// -  include = {
    /// -    path = "${find_in_parent_folders()}"
    /// -  }
    /// -}
    /// -
    ///  name = "app"
    /// @@ app/terragrunt.hcl @@
    /// +include "root" {
    /// +  path = find_in_parent_folders("root.hcl")
    /// +}
    /// @@ terraform.tfvars @@
    /// -terragrunt = {
    /// -  iam_role = "${get_env("ROLE", "")}"
    /// -}
    /// @@ root.hcl @@
    /// +iam_role = get_env("ROLE", "")
    /// ```
    ///
    /// ## When it is manual
    ///
    /// - The parent lies outside the paths of this run. Migrate it together with its units.
    /// - The new file exists already, or the old file is JSON or has links to it. Move the settings yourself.
    pub(crate) struct NewFiles;
}

/// Takes the place of the settings in a file that has no values, but that Terraform must still find.
const STILL_NEEDED: &str = "# Terragrunt passes this file to Terraform, so it must exist.\n";

impl Transform for NewFiles {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for settings in cx.moved_settings().filter(|it| it.language == Language::Legacy) {
            let values = cx.documents().find(|it| it.kind == FileKind::Variables && it.path == settings.path);
            let block = values.and_then(block_of);
            let extent =
                block.and_then(|block| Some((moving_text(block), TerragruntBlock::find(&settings.text)?)));
            findings.safe(settings.root(), convert(settings, extent));
            if let Some(block) = block {
                findings.safe(block.node, remove(block, is_named_by_a_unit(cx, block.node.document())));
            }
        }
        for values in cx.documents().filter(|it| it.kind == FileKind::Variables) {
            let Some(block) = block_of(values) else { continue };
            if cx.moved_settings().all(|settings| settings.path != values.path) {
                findings.manual(block.key(), why_left(cx, values));
            }
        }
        let left = cx.estate.documents.iter().filter(|it| it.kind == FileKind::Terragrunt && !it.writable);
        for settings in left.filter(|it| it.path.extension().is_none() && cx.disk.is_writable(&it.path)) {
            if let Some(first) = settings.items().next() {
                findings.manual(first.key(), why_left(cx, settings));
            }
        }
    }
}

fn block_of(values: &Document) -> Option<Item<'_>> {
    setting(values, "terragrunt").filter(|block| block.value.is_object())
}

/// The block with its comments. Those at the top of the file are about the block, if it comes first.
fn moving_text(block: Item<'_>) -> Span {
    let document = block.node.document();
    let text = &*document.text;
    let start = if document.items().next() == Some(block) {
        text[..block.node.span().start()].find(MIGRATED_MARK).map_or(0, |mark| line_end(text, mark) + 1)
    } else {
        block.span_with_comments().start()
    };
    let end = block.node.span().end();
    let rest = text[end..line_end(text, end)].trim_start_matches([' ', '\t', ',']);
    let ends_line = rest.is_empty() || rest.starts_with('#') || rest.starts_with("//");
    Span::new(start, if ends_line { line_end(text, end) } else { end })
}

/// `extent` has the text that moves and the block in it, if the settings share their file with values.
fn convert(settings: &Document, extent: Option<(Span, TerragruntBlock)>) -> Fix {
    let text = &*settings.text;
    let whole = Span::new(0, text.len());
    let Some((moving, block)) = extent else { return bodies::convert_file(settings, whole, Vec::new()) };
    let mut outer = comments(text, Span::new(moving.start(), block.body.start()));
    outer.extend(comments(text, Span::new(block.whole.end(), moving.end())));
    let obsolete = todo_lines(text, MOVE_TRANSFORM);
    outer.retain(|comment| !obsolete.iter().any(|line| line.contains(*comment)));
    bodies::convert_file(settings, block.body, outer)
}

fn remove(block: Item<'_>, must_stay: bool) -> Fix {
    let text = &*block.node.document().text;
    let moving = moving_text(block);
    let rest = text[moving.end()..].trim_start();
    let before = text[..moving.start()].trim_end();
    let next = text.len() - rest.len();
    let span = if rest.is_empty() && !before.is_empty() {
        Span::new(before.len() + 1, text.len())
    } else if rest.is_empty() {
        Span::new(0, text.len())
    } else {
        Span::new(moving.start(), line_start(text, next).max(moving.end()))
    };
    let is_emptied = span.len() == text.len();
    Fix::text(block.node, span, if is_emptied && must_stay { STILL_NEEDED } else { "" })
}

/// Whether some `extra_arguments` may name `values`. Terraform fails if such a file is missing.
fn is_named_by_a_unit(cx: &Context<'_>, values: &Document) -> bool {
    let name = values.path.file_name().unwrap_or_default().to_string_lossy();
    let names_it = |unit| {
        let settings = cx.settings(unit);
        let blocks = [settings.named_blocks("extra_arguments"), settings.hooks()].concat();
        let mut strings = blocks.into_iter().flat_map(|block| block.value.descendants());
        strings.any(|string| {
            let text = settings.text(string);
            let path = settings.folder.join(text.rsplit('=').next().unwrap_or_default());
            text.ends_with(&*name) && cx.disk.read(&path).is_some_and(|(real, _)| real == values.path)
        })
    };
    cx.estate.units.iter().any(names_it)
}

fn why_left(cx: &Context<'_>, file: &Document) -> String {
    let document = |id: crate::syntax::FileId| &cx.estate.documents[id.0];
    let unit: Option<&Unit> = cx.estate.units.iter().find(|unit| document(unit.file).path == file.path);
    let parent = unit.and_then(|unit| unit.parent).map(document);
    let reason = match parent {
        Some(parent) if parent.language == Language::Legacy && parent.new_path.is_none() => format!(
            "they include {}, which is not being migrated. Migrate both in one run",
            cx.disk.display(&parent.path).display()
        ),
        _ => "the new file exists already, or this file is JSON or has links to it. Move them to \
              `terragrunt.hcl` yourself"
            .to_owned(),
    };
    format!("today's Terragrunt does not read these settings. They were not moved, because {reason}")
}
