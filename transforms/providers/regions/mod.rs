mod each_region;
mod obstacles;
mod readers;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

use each_region::Region;

use crate::Target;
use crate::analysis::providers::{Alias, Obstacle, ProviderName, Regional};
use crate::analysis::{Context, Module};
use crate::rewrite::placement::{free_file, moving_span};
use crate::rewrite::{FileChange, Findings, Fix, Transform, transform};
use crate::syntax::{Item, Node};
use crate::terraform::names;
use crate::terraform::version::Version;
use crate::text::spell;

transform! {
    name: "regions",
    stage: Structure,

    /// With `--regions`, gives each region a provider block and a module call that `count` enables.
    ///
    /// The region variable stays, and names the account's current region. A new `extra_regions` variable,
    /// empty by default, enables others. The providers and the calls move to `regions.tf`. References to a
    /// call's outputs now use the current region's call. With `--target opentofu`, providers and calls use
    /// `for_each` instead.
    ///
    /// ```diff regions:us-east-1,us-west-2
    /// @@ main.tf @@
    ///  variable "region" {
    ///    default = "us-east-1"
    /// -}
    ///
    /// -module "cluster" {
    /// -  source = "./cluster"
    /// -  region = "${var.region}"
    /// +  validation {
    /// +    condition     = contains(["us-east-1", "us-west-2"], var.region)
    /// +    error_message = "The region must be us-east-1 or us-west-2."
    /// +  }
    ///  }
    ///
    ///  output "queue" {
    /// -  value = "${module.cluster.queue}"
    /// +  value = local.cluster[var.region].queue
    ///  }
    /// @@ cluster/main.tf @@
    ///  variable "region" {}
    ///
    /// -provider "aws" {
    /// -  alias  = "cluster-${var.region}"
    /// -  region = "${var.region}"
    /// -}
    /// -
    ///  output "queue" {
    ///    value = "jobs"
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// `tflift state` moves each account's resources to the call for its region, and must run before any
    /// plan. A resource that uses the region variable but no regional provider is not repeated.
    pub(crate) struct Regions;
}

/// The first Terraform version with `moved` blocks.
const MOVED_BLOCKS: Version = Version(1, 1, 0);
/// The first OpenTofu version with `for_each` on a provider.
const PROVIDER_FOR_EACH: Version = Version(1, 9, 0);

impl Transform for Regions {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for root in cx.modules().filter(|module| !cx.options.regions.is_empty() && module.callers.is_empty())
        {
            let outcome = match cx.regional(root) {
                Ok(Some(regional)) if !regional.calls.is_empty() => {
                    Split::new(cx, root, regional).run(findings)
                }
                Ok(_) => variables::check_earlier_split(cx, root, findings),
                Err(refusal) => Err(refusal),
            };
            if let Err((at, obstacle)) = outcome {
                findings.manual(at, obstacle);
            }
        }
    }
}

type Refusal<'a> = (Node<'a>, Obstacle);

/// A root that is being split by region, and the names of its new variable and locals.
struct Split<'c, 'a> {
    cx: &'c Context<'a>,
    root: &'c Module<'a>,
    regional: Regional<'a>,
    uses_for_each: bool,
    extra: String,
    enabled: String,
    all: String,
    /// The prefix of each provider's new aliases.
    stems: BTreeMap<ProviderName<'a>, String>,
}

impl<'c, 'a> Split<'c, 'a> {
    fn new(cx: &'c Context<'a>, root: &'c Module<'a>, regional: Regional<'a>) -> Self {
        let uses_for_each = cx.options.target == Target::OpenTofu;
        let local = |name| Alias::numbered(name, |name| !root.locals.contains_key(name));
        let mut split = Self {
            cx,
            root,
            regional,
            uses_for_each,
            extra: Alias::numbered(names::EXTRA_REGIONS, |name| !root.variables.contains_key(name)),
            enabled: local(names::ENABLED_REGIONS),
            all: local("regions"),
            stems: BTreeMap::new(),
        };
        split.stems = split.choose_stems();
        split
    }

    fn choose_stems(&self) -> BTreeMap<ProviderName<'a>, String> {
        let providers = &self.regional.providers;
        let mut stems = BTreeMap::new();
        for provider in providers.keys().map(|name| name.provider).collect::<BTreeSet<_>>() {
            let names: Vec<_> = providers.keys().filter(|name| name.provider == provider).collect();
            let aliases: Vec<_> = names.iter().filter_map(|name| name.alias.as_ref()).collect();
            let mut taken = BTreeSet::new();
            for other in self
                .root
                .wiring()
                .aliases(provider)
                .filter(|other| !aliases.contains(other))
                .map(Alias::plain)
            {
                let stem = |region: &String| other.strip_suffix(&format!("-{region}")).map(str::to_owned);
                taken.extend(self.cx.options.regions.iter().filter(|_| !self.uses_for_each).filter_map(stem));
                taken.extend(self.uses_for_each.then_some(other));
            }
            let preferred_names: Vec<_> =
                aliases.iter().map(|alias| vec![alias.plain(), alias.described()]).collect();
            stems.extend(names.into_iter().cloned().zip(Alias::distinct(&preferred_names, &mut taken)));
        }
        stems
    }

    /// The providers and the calls, which exist once for each region, in the order of their files.
    fn blocks(&self) -> impl Iterator<Item = Item<'a>> {
        let mut calls: Vec<_> = self.regional.calls.values().map(|call| call.block).collect();
        calls.sort_by_key(|call| (call.node.document().id, call.node.span()));
        self.regional.providers.values().map(|provider| provider.block).chain(calls)
    }

    fn is_enabled(&self, region: &str) -> String {
        format!("contains(local.{}, {region})", self.enabled)
    }

    fn run(&self, findings: &mut Findings) -> Result<(), Refusal<'a>> {
        obstacles::check(self)?;
        let (mut fix, locals) = readers::redirect(self);
        let mut sections = vec![variables::declare(self, &locals)];
        for block in self.blocks() {
            fix = fix.and(if self.uses_for_each {
                Region::each(self).draft(block, true)?.in_place()
            } else {
                Fix::cut(block.node, moving_span(block))
            });
        }
        for (number, name) in self.cx.options.regions.iter().enumerate() {
            for block in self.blocks() {
                if !self.uses_for_each {
                    sections.push(Region::named(self, name).draft(block, number == 0)?.text());
                }
                if block.name() == "module" {
                    sections.push(self.moved(block.label(0), name));
                }
            }
        }
        let file = FileChange::Create {
            path: free_file(self.cx, self.root, "regions"),
            text: sections.join("\n\n") + "\n",
        };
        let variable = self.root.variables[self.regional.variable].block;
        let fix = fix.and(variables::validate(self, variable)).and(Fix::file(file));
        let fix = fix.requiring(if self.uses_for_each { PROVIDER_FOR_EACH } else { MOVED_BLOCKS });
        findings.state_changes(variable.key(), fix, self.root.id, "the addresses from before `--regions`");
        obstacles::report_gated(self, findings);
        obstacles::report_single(self, findings);
        Ok(())
    }

    /// A version 3 state cannot hold a module's instance key. So `tflift state` puts the region in the
    /// module's name, and this `moved` block adds the key.
    fn moved(&self, call: &str, region: &str) -> String {
        let from = call_name(call, region);
        let to = if self.uses_for_each {
            format!("{call}[{}]", spell::quoted(region))
        } else {
            format!("{from}[0]")
        };
        format!("moved {{\nfrom = module.{from}\nto = module.{to}\n}}")
    }
}

fn call_name(call: &str, region: &str) -> String {
    Alias::identifier(&format!("{call}_{region}"))
}
