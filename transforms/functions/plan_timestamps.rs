use rustc_hash::FxHashSet;

use crate::analysis::flow::Hop;
use crate::analysis::{Context, Module, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::TypeFacts;
use crate::syntax::{Item, Node};
use crate::terraform::version::Version;
use crate::text::spell;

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
    /// A `uuid()` is derived from `plantimestamp()` too if it names the file that a data source writes, or
    /// if it only reaches data sources that must be read during the plan. After either rewrite, the module
    /// requires Terraform 1.5.
    ///
    /// ## When it is manual
    ///
    /// A `uuid()` names an archive in a module that is called more than once. The calls would share the new
    /// name. Build the name from a variable of the module instead.
    ///
    /// A resource stores the length of `uuid()` or `bcrypt()`, or the fixed start of a `bcrypt()` hash. Write
    /// that value as a constant.
    pub(crate) struct PlanTimestamps;
}

/// The first Terraform version with `plantimestamp()`.
const PLANTIMESTAMP: Version = Version(1, 5, 0);

impl Transform for PlanTimestamps {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let was_legacy = |call: &Node<'a>| cx.modules_of(*call).all(|module| module.was_legacy());
        for call in slice.calls(&["bcrypt", "timestamp", "uuid"]).map(|(call, _)| call).filter(was_legacy) {
            match call.function() {
                Some("bcrypt" | "uuid") if has_stable_part_in_plan(cx, call) => findings.manual(
                    call,
                    "1.x does not know this random value during the plan, so it shows a change even for a part \
                     that stays the same. Write that part as a constant",
                ),
                Some("timestamp") if is_needed_to_plan(cx, call) => {
                    findings.safe(call, Fix::replace(call, "plantimestamp()").requiring(PLANTIMESTAMP));
                }
                Some("uuid") => replace_uuid(cx, call, findings),
                _ => {}
            }
        }
    }
}

fn replace_uuid<'a>(cx: &Context<'a>, call: Node<'a>, findings: &mut Findings) {
    let mut arguments = Vec::new();
    let mut has_other_use = false;
    cx.trace(call, |_, hop| {
        match hop {
            Hop::Into(_) | Hop::Read(_) => {}
            Hop::Argument(item) if item.parent().is_some_and(|block| block.name() == "data") => {
                arguments.push(item);
            }
            _ => has_other_use = true,
        }
        true
    });
    let blocks = || arguments.iter().filter_map(|argument| argument.parent());
    let names_output = |argument: &Item<'a>| {
        argument
            .parent()
            .is_some_and(|it| TypeFacts::of(it.label(0)).output_argument == Some(argument.name()))
    };
    // The value usually only keeps these from using a cached result.
    let only_forces_a_read = blocks().all(|block| matches!(block.label(0), "external" | "http"));
    let seed = if arguments.iter().any(names_output) {
        if cx.modules_of(call).any(|module| is_called_twice(cx, module)) {
            let message = "1.x does not know `uuid()` during the plan, so it delays writing this file and plans \
                changes to everything that uses it. Build the name from a variable of the module instead";
            return findings.manual(call, message);
        }
        own_seed(cx, call)
    } else if has_other_use || arguments.is_empty() {
        return;
    } else if only_forces_a_read {
        "plantimestamp()".to_owned()
    } else if blocks().any(|block| is_compared_in_plan(cx, block)) {
        own_seed(cx, call)
    } else {
        return;
    };
    findings.safe(call, Fix::replace(call, format!("uuidv5(\"oid\", {seed})")).requiring(PLANTIMESTAMP));
}

/// A string that differs for each plan, and from that of any other `uuid()` call or instance.
fn own_seed<'a>(cx: &Context<'a>, call: Node<'a>) -> String {
    let mut names = Vec::new();
    for module in cx.modules_of(call).take(1).flat_map(|module| cx.with_ancestors(module)) {
        names.extend(module.callers.first().map(|(_, name)| *name));
    }
    names.reverse();
    let Some(block) = call.top_item() else { return "plantimestamp()".to_owned() };
    let mut items = call.ancestors().filter_map(Node::as_item);
    let argument = items.find(|item| item.parent() == Some(block)).unwrap_or(block);
    names.push(block.labels().next_back().and_then(Node::literal).unwrap_or(argument.name()));
    let mut seed = spell::in_quotes(&names.join("-"));
    let calls = block.value.descendants().filter(|node| node.function() == Some("uuid"));
    let earlier = calls.take_while(|other| *other != call).count();
    if earlier > 0 {
        seed += &format!("-{earlier}");
    }
    if cx.enclosing_resource(call).is_some_and(|resource| resource.get("count").is_some()) {
        seed += "-${count.index}";
    }
    format!("\"{seed}-${{plantimestamp()}}\"")
}

/// Whether one root has several instances of `module`.
fn is_called_twice<'a>(cx: &Context<'a>, module: &Module<'a>) -> bool {
    cx.with_ancestors(module).any(|module| {
        let mut roots = FxHashSet::default();
        let mut tops =
            module.callers.iter().flat_map(|(caller, _)| cx.uncalled_ancestors(cx.module(*caller)));
        tops.any(|root| !roots.insert(root.id))
    })
}

/// Whether the result of the data source `block` reaches an argument whose changes show in the plan. As the
/// 0.11 plan was empty, that result does not depend on the random value, and cannot hold it as a secret.
fn is_compared_in_plan<'a>(cx: &Context<'a>, block: Item<'a>) -> bool {
    cx.resource_readers(block).iter().any(|reader| reaches_compared_argument(cx, reader.node))
}

fn reaches_compared_argument<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let mut is_compared = false;
    cx.trace(node, |_, hop| {
        if let Hop::Argument(item) = hop {
            is_compared |= !matches!(item.name(), "connection" | "provisioner")
                && item.parent().is_some_and(|user| !ignores_changes(user));
        }
        !is_compared
    });
    is_compared
}

/// Whether a resource stores the length or a part of the value of `random`. As the 0.11 plan was empty, that
/// part is the same each time.
fn has_stable_part_in_plan<'a>(cx: &Context<'a>, random: Node<'a>) -> bool {
    let is_stable = |part: Node<'a>| match (part.function(), &part.children()[..]) {
        (Some("length"), _) => true,
        // A hash starts with its algorithm and cost, as in `$2a$10$`.
        (Some("substr"), &[_, offset, length]) if random.function() == Some("bcrypt") => {
            let number = |node| cx.value(node).constant()?.parse::<u32>().ok();
            number(offset)
                .zip(number(length))
                .is_some_and(|(offset, length)| offset.saturating_add(length) <= 7)
        }
        _ => false,
    };
    let mut parts = Vec::new();
    cx.trace(random, |_, hop| match hop {
        Hop::Into(outer) if outer.function().is_some() => {
            parts.extend(is_stable(outer).then_some(outer));
            false
        }
        _ => true,
    });
    parts.into_iter().any(|part| reaches_compared_argument(cx, part))
}

fn is_needed_to_plan<'a>(cx: &Context<'a>, time: Node<'a>) -> bool {
    let mut blocks_plan = false;
    let mut takes_part = false;
    let mut shows_in_diff = false;
    cx.trace(time, |_, hop| {
        match hop {
            Hop::Into(outer) => {
                takes_part |= matches!(outer.function(), Some("length" | "substr" | "split"))
                    || outer.as_binary().is_some();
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
