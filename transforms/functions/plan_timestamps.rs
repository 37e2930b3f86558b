use crate::analysis::flow::Hop;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Node};
use crate::terraform::version::Version;

transform! {
    name: "plan-timestamps",
    stage: Structure,

    /// Replaces `timestamp()` with `plantimestamp()` where the value is needed during the plan.
    ///
    /// 0.11 evaluated `timestamp()` during the plan. In 1.x it is unknown until the apply. A data source that
    /// uses it is then not read, a `count` fails, and even a part that stays the same, such as the year,
    /// shows as a change.
    ///
    /// ```diff
    ///  resource "null_resource" "yearly" {
    ///    triggers = {
    /// -    year = "${substr(timestamp(), 0, 4)}"
    /// +    year = substr(plantimestamp(), 0, 4)
    ///    }
    ///  }
    /// ```
    ///
    /// A `uuid()` that is passed only to `external` or `http` data sources is derived from `plantimestamp()`
    /// too. After either rewrite, the module requires Terraform 1.5.
    pub(crate) struct PlanTimestamps;
}

/// The first Terraform version with `plantimestamp()`.
const PLANTIMESTAMP: Version = Version(1, 5, 0);

impl Transform for PlanTimestamps {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let was_legacy = |call: &Node<'a>| cx.modules_of(*call).all(|module| module.was_legacy());
        for call in slice.calls(&["timestamp", "uuid"]).map(|(call, _)| call).filter(was_legacy) {
            match call.function() {
                Some("timestamp") if is_needed_to_plan(cx, call) => {
                    findings.safe(call, Fix::replace(call, "plantimestamp()").requiring(PLANTIMESTAMP));
                }
                Some("uuid") if only_forces_a_read(cx, call) => {
                    findings.safe(
                        call,
                        Fix::replace(call, "uuidv5(\"oid\", plantimestamp())").requiring(PLANTIMESTAMP),
                    );
                }
                _ => {}
            }
        }
    }
}

/// Whether the value reaches only `external` and `http` data sources, which do not need a unique one for each
/// instance.
fn only_forces_a_read<'a>(cx: &Context<'a>, random: Node<'a>) -> bool {
    let mut ends = Vec::new();
    cx.trace(random, |_, hop| {
        match hop {
            Hop::Into(_) | Hop::Read(_) => {}
            Hop::Argument(item) => ends.push(item.parent().map_or("", |block| block.label(0))),
            _ => ends.push(""),
        }
        true
    });
    !ends.is_empty() && ends.iter().all(|type_name| matches!(*type_name, "external" | "http"))
}

fn is_needed_to_plan<'a>(cx: &Context<'a>, time: Node<'a>) -> bool {
    let mut blocks_plan = false;
    let mut takes_part = false;
    let mut shows_in_diff = false;
    cx.trace(time, |_, hop| {
        match hop {
            Hop::Into(outer) => {
                takes_part |=
                    matches!(outer.function(), Some("substr" | "split")) || outer.as_binary().is_some();
            }
            Hop::Argument(item) if !matches!(item.name(), "connection" | "provisioner") => {
                blocks_plan |= item.name() == "count" || item.parent().is_some_and(|it| it.name() == "data");
                shows_in_diff |= item.parent().is_some_and(|block| !ignores_changes(block));
            }
            _ => {}
        }
        true
    });
    blocks_plan || takes_part && shows_in_diff
}

fn ignores_changes(resource: Item<'_>) -> bool {
    resource.all("lifecycle").any(|lifecycle| lifecycle.get("ignore_changes").is_some())
}
