use crate::analysis::sleep::Sleeper;
use crate::analysis::{Address, Context, Module, Referent};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Node;
use crate::terraform::version::Version;

transform! {
    name: "time-sleep",
    stage: Structure,
    switch: Optional,

    /// Replaces a `null_resource` that only sleeps with a `time_sleep`.
    ///
    /// ```diff modern
    /// -resource "null_resource" "settle" {
    /// -  provisioner "local-exec" {
    /// -    command = "sleep 30"
    /// -  }
    /// +resource "time_sleep" "settle" {
    /// +  create_duration = "30s"
    ///  }
    ///
    ///  resource "random_pet" "cluster" {
    /// -  depends_on = [null_resource.settle]
    /// +  depends_on = [time_sleep.settle]
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// Always, because it changes the plan. The next apply destroys the old resource, creates the new one
    /// and waits once more. Anything that uses the resource's `id` changes too.
    ///
    /// A resource that has a `provider` or a `connection`, or that a `moved` block names, stays as it is.
    pub(crate) struct TimeSleep;
}

/// 0.7.2 is the first version of the provider that can wait longer than 20 minutes.
const REQUIREMENT: &str = "time = {\nsource = \"hashicorp/time\"\nversion = \">= 0.7.2\"\n}";

/// The first version of the provider that has `time_sleep`.
const FIRST_WITH_SLEEP: Version = Version(0, 5, 0);

impl Transform for TimeSleep {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            for sleeper in Sleeper::all(module).iter().filter(|sleeper| can_swap(module, sleeper)) {
                let readers = module.references_to(Referent::Resource(sleeper.address));
                let waits = sleeper.waits.iter().map(|wait| {
                    let old = wait.provisioner.node;
                    let comments = old.comments().into_iter().flat_map(|comment| pieces![comment, "\n"]);
                    Fix::splice(old, old.span(), comments.chain(pieces![wait.argument()]).collect())
                });
                let fix = (readers.iter().map(|reader| retype(*reader)).chain(waits))
                    .fold(Fix::rename(sleeper.type_label, "time_sleep").and(require_time(module)), Fix::and);
                findings.review(sleeper.type_label, fix, message(sleeper.address, readers)).headline();
            }
        }
    }
}

fn can_swap<'a>(module: &Module<'a>, sleeper: &Sleeper<'a>) -> bool {
    let is_movable = |reader: &Node<'_>| {
        !reader.top_item().is_some_and(|top| matches!(top.name(), "moved" | "import" | "removed"))
    };
    let allows_provider = module.provider_constraint("time").allows_from(FIRST_WITH_SLEEP)
        && module.installed_provider("time").is_none_or(|installed| installed >= FIRST_WITH_SLEEP);
    allows_provider
        && !sleeper.block.node.document().is_json
        && !module.resources.contains_key(&Address { type_name: "time_sleep", ..sleeper.address })
        && sleeper.block.items().all(|item| !matches!(item.name(), "provider" | "connection"))
        && module.references_to(Referent::Resource(sleeper.address)).iter().all(is_movable)
}

fn retype(reader: Node<'_>) -> Fix {
    reader
        .as_reference()
        .into_iter()
        .flatten()
        .take(1)
        .map(|step| Fix::text(reader, step.span, "time_sleep"))
        .collect()
}

/// Adds the provider to an existing `required_providers`. Without that block, 1.x infers hashicorp/time.
fn require_time(module: &Module<'_>) -> Fix {
    let is_required = module.setting("required_providers").any(|block| block.get("time").is_some());
    match module.setting("required_providers").find(|block| !block.node.document().is_json) {
        Some(block) if !is_required => Fix::append(block.value, pieces![REQUIREMENT]),
        _ => Fix::none(),
    }
}

fn message(address: Address<'_>, readers: &[Node<'_>]) -> String {
    let only_orders =
        |reader: &Node<'_>| reader.enclosing_item().is_some_and(|item| item.name() == "depends_on");
    let more =
        if readers.iter().all(only_orders) { "" } else { "; anything that uses its `id` will change too" };
    format!(
        "the next plan is not empty: it will replace `{address}` with `time_sleep.{}`, and wait once more{more}",
        address.name
    )
}
