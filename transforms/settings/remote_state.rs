use crate::analysis::{Address, Context, Declaration, Reference, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::Mode;
use crate::syntax::{Item, Kind, Node, StepKind};
use crate::text::spell;

transform! {
    name: "remote-state",
    stage: Repair,

    /// Reads the outputs of a remote state through `.outputs`.
    ///
    /// The `environment` argument becomes `workspace`.
    ///
    /// ```diff
    ///  data "terraform_remote_state" "network" {
    /// -  backend     = "local"
    /// -  environment = "live"
    /// +  backend   = "local"
    /// +  workspace = "live"
    ///  }
    ///
    ///  locals {
    /// -  vpc = "${data.terraform_remote_state.network.vpc_id}"
    /// +  vpc = data.terraform_remote_state.network.outputs.vpc_id
    ///  }
    /// ```
    ///
    /// A `resource "terraform_remote_state"` becomes a data source, and `tflift state` drops its entry.
    ///
    /// If the root that writes the state is in the repository, the other transforms see the values of its
    /// outputs. 0.11 read "true" in a list or a map as "1", for example, and `whole-attributes` keeps that.
    ///
    /// ## When to review
    ///
    /// The code does not show which root writes the state, but one has an output of that name whose value
    /// needs a rewrite here. tflift assumes that root. Check that it is the right one.
    ///
    /// The remote state has `defaults`, which suggests that the state may not exist yet. 0.11 treated a
    /// missing state as empty, but 1.x fails. Check that it exists.
    pub(crate) struct RemoteState;
}

impl Transform for RemoteState {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for block in slice.blocks("data").chain(slice.blocks("resource")) {
            if !Address::of(block).is_some_and(Address::is_remote_state) {
                continue;
            }
            if let Some(old) = block.get("environment") {
                let renamed = || Fix::rename(old.key(), "workspace");
                findings
                    .safe(old.key(), block.get("workspace").map_or_else(renamed, |_| Fix::remove(old.node)));
            }
            if let Some(defaults) = block
                .get("defaults")
                .filter(|_| cx.is_legacy(block.node) && !is_existing_local_state(cx, block))
            {
                let message = "0.11 used these defaults if the remote state did not exist, but 1.x fails in that \
                    case; check that the remote state exists";
                findings.review(defaults.key(), Fix::none(), message);
            }
            for module in cx.modules_of(block.node).filter(|_| block.name() == "resource") {
                if block.node.document().is_json {
                    let message = "1.x supports `terraform_remote_state` only as a data source; move this block from \
    `resource` to `data`";
                    findings.manual(block.node, message);
                } else {
                    let fix = Fix::rename(block.key(), "data");
                    findings.state_changes(block.key(), fix, module.id, "a remote state as a resource");
                }
            }
        }
        for reference in slice.references() {
            let Referent::Resource(address) = reference.target else { continue };
            let Some(source) = cx.resource(&reference).filter(|_| address.is_remote_state()) else {
                continue;
            };
            let mut fix = through_outputs(cx, &reference, source);
            if address.mode == Mode::Managed && !source.block.node.document().is_json {
                fix = fix.and(Fix::wrap_start(reference.node, "data."));
            }
            findings.safe(reference.node, fix);
            report_guess(cx, &reference, source, findings);
        }
    }
}

fn report_guess<'a>(
    cx: &Context<'a>,
    reference: &Reference<'a>,
    source: &Declaration<'a>,
    findings: &mut Findings,
) {
    let Some(step) = reference.attribute_steps().first() else { return };
    let roots = cx.guessed_producers(source.block, reference.name(step));
    let names: Vec<_> = roots.iter().map(|root| cx.disk.display(root).display().to_string()).collect();
    if !names.is_empty() {
        let message = format!(
            "the code does not show which root writes the remote state `{}`. This assumes {}, which has an output \
             of this name",
            source.block.label(1),
            names.join(" or ")
        );
        findings.review(reference.node, Fix::none(), message);
    }
}

/// Whether the remote state is a local file that exists.
fn is_existing_local_state<'a>(cx: &Context<'a>, block: Item<'a>) -> bool {
    let path = block.get("config").and_then(|config| config.get("path"));
    path.is_some_and(|path| cx.paths(path.value).known.iter().any(|file| cx.disk.exists(file)))
}

fn through_outputs<'a>(cx: &Context<'a>, reference: &Reference<'a>, source: &Declaration<'a>) -> Fix {
    // Attributes that follow an index are parsed as a separate node.
    let index = reference
        .node
        .parent()
        .filter(|it| matches!(it.kind(), Kind::Index { base, .. } if base == reference.node.id()));
    let steps = match (reference.rest, index.and_then(Node::parent).map(Node::kind)) {
        ([], Some(Kind::Traversal { steps, .. })) => steps,
        _ => reference.attribute_steps(),
    };
    let Some(step) = steps.first().filter(|step| step.kind == StepKind::Name) else {
        return Fix::none();
    };
    let name = reference.name(step);
    let legacy = cx.is_legacy(reference.node);
    let is_set = |argument| source.get(argument).is_some();
    let is_splat = reference.rest.first().is_some_and(|step| step.kind == StepKind::Splat);
    let path = match name {
        "count" | "backend" => return Fix::none(),
        // In 0.11, an output hid an argument of the same name.
        _ if cx.remote_output(source.block, name).is_some() => format!("outputs{}", spell::attribute(name)),
        "outputs" | "config" | "defaults" | "workspace" if !legacy || is_set(name) => return Fix::none(),
        "environment" if is_set(name) => "workspace".to_owned(),
        // Both arguments were "default" unless they were set.
        "workspace" | "environment" if legacy && steps.len() == 1 && !is_splat => {
            let output = Fix::text(reference.node, step.span, format!("outputs.{name}"));
            return output.and(Fix::wrap(reference.node, "try(", ", \"default\")"));
        }
        _ => format!("outputs{}", spell::attribute(name)),
    };
    Fix::text(reference.node, step.span, path)
}
