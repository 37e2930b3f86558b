use crate::analysis::flow::Hop;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Node};
use crate::terraform::version::Version;

transform! {
    name: "plan-timestamps",
    stage: Structure,

    /// Writes `plantimestamp()` for a `timestamp()` whose value the plan needs.
    ///
    /// 0.11 knew the time while it planned. In 1.x it is unknown until the apply, so a data source that gets
    /// it is not read, a `count` fails, and even a part that stays the same, such as the year, shows as a change.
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
    /// A `uuid()` that only an `external` or `http` data source gets is made from that time. The module then
    /// requires Terraform 1.5.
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

/// Whether the value goes to a program or a server, and nowhere that needs one of its own for each instance.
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
    let (mut is_read, mut is_cut, mut is_compared) = (false, false, false);
    cx.trace(time, |_, hop| {
        match hop {
            Hop::Into(outer) => {
                is_cut |= matches!(outer.function(), Some("substr" | "split")) || outer.as_binary().is_some();
            }
            Hop::Argument(item) if !matches!(item.name(), "connection" | "provisioner") => {
                is_read |= item.name() == "count" || item.parent().is_some_and(|it| it.name() == "data");
                is_compared |= item.parent().is_some_and(|block| !ignores_changes(block));
            }
            _ => {}
        }
        true
    });
    is_read || is_cut && is_compared
}

fn ignores_changes(resource: Item<'_>) -> bool {
    resource.all("lifecycle").any(|lifecycle| lifecycle.get("ignore_changes").is_some())
}
