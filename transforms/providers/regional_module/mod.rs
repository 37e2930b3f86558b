mod boundary;

use std::collections::{BTreeMap, BTreeSet};

use boundary::Boundary;

use super::relocation::{Draft, arguments, restate};
use crate::analysis::providers::{Alias, Obstacle, ProviderName, Regional};
use crate::analysis::{Address, Context, Module};
use crate::rewrite::placement::{is_own, moving_span};
use crate::rewrite::{FileChange, Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Node};

transform! {
    name: "regional-module",
    stage: Structure,

    /// With `--regions`, moves a root's resources that use a regional provider into a child module.
    ///
    /// Terraform can repeat only a module call with a different provider, which the `regions` transform
    /// then does. The new module is named after the alias. Root values that its resources use become its
    /// variables, and attributes that the root uses become its outputs.
    ///
    /// ```diff regions:us-east-1,us-west-2
    /// @@ queues.tf @@
    /// -provider "aws" {
    /// -  alias  = "site-${var.region}"
    /// -  region = "${var.region}"
    /// -}
    /// -
    /// -resource "aws_sqs_queue" "jobs" {
    /// -  provider = "aws.site-${var.region}"
    /// -  name     = "jobs-${var.region}"
    /// -}
    /// @@ variables.tf @@
    ///  variable "region" {
    ///    default = "us-east-1"
    /// +
    /// +  validation {
    /// +    condition     = contains(["us-east-1", "us-west-2"], var.region)
    /// +    error_message = "The region must be us-east-1 or us-west-2."
    /// +  }
    ///  }
    /// @@ site/main.tf @@
    /// +resource "aws_sqs_queue" "jobs" {
    /// +  name = "jobs-${var.region}"
    /// +}
    /// ```
    ///
    /// ## When to review
    ///
    /// `tflift state` moves the resources in the state, and must run before any plan.
    pub(crate) struct RegionalModule;
}

impl Transform for RegionalModule {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for root in cx.modules().filter(|module| !cx.options.regions.is_empty() && module.callers.is_empty())
        {
            let Ok(Some(regional)) = cx.regional(root) else { continue };
            let moved = regional_resources(root, &regional);
            let Some(first) = moved.first().map(|(block, _)| block.key()) else { continue };
            match extract(cx, root, &regional, &moved) {
                Ok(fix) => {
                    findings.state_changes(first, fix, root.id, "the addresses from before `--regions`")
                }
                Err((at, why)) => {
                    findings.manual(at, format!("`--regions` cannot move this into a regional module: {why}"))
                }
            }
        }
    }
}

/// The resources that use a regional provider, each with that provider, in file order.
fn regional_resources<'a>(root: &Module<'a>, regional: &Regional<'a>) -> Vec<(Item<'a>, ProviderName<'a>)> {
    let named = root
        .resources
        .values()
        .filter_map(|it| Some((it.block, ProviderName::of_reference(it.get("provider")?.value)?)));
    let mut moved: Vec<_> = named.filter(|(_, provider)| regional.providers.contains_key(provider)).collect();
    moved.sort_by_key(|(block, _)| (block.node.document().id, block.node.span()));
    moved
}

/// Each provider's name in the new module. It becomes the default if it is the only one of its type.
fn child_names<'a>(moved: &[(Item<'a>, ProviderName<'a>)]) -> BTreeMap<ProviderName<'a>, ProviderName<'a>> {
    let used: BTreeSet<_> = moved.iter().map(|(_, provider)| provider).collect();
    let is_alone =
        |name: &ProviderName<'_>| used.iter().filter(|other| other.provider == name.provider).count() == 1;
    let child_name = |name: &ProviderName<'a>| {
        if is_alone(name) { ProviderName::default_of(name.provider) } else { name.clone() }
    };
    used.iter().map(|name| ((*name).clone(), child_name(name))).collect()
}

fn extract<'a>(
    cx: &Context<'a>,
    root: &Module<'a>,
    regional: &Regional<'a>,
    moved: &[(Item<'a>, ProviderName<'a>)],
) -> Result<Fix, (Node<'a>, Obstacle)> {
    let boundary = Boundary::new(root, regional.variable, moved.iter().map(|(block, _)| *block).collect());
    let child_names = child_names(moved);
    let mut texts = Vec::new();
    let mut fix = Fix::none();
    for (block, provider) in moved {
        let resource = Address::of(*block).and_then(|address| root.resources.get(&address));
        if !is_own(cx, block.node.document()) || resource.is_some_and(|it| !it.overrides.is_empty()) {
            return Err((
                block.key(),
                "it is in JSON, has an override, or is in a file that modules share".into(),
            ));
        }
        let mut draft = Draft::of(block.node, moving_span(*block));
        let child_name = &child_names[provider];
        for argument in arguments(*block) {
            if Some(argument) != block.get("provider") {
                let value = restate(argument.value, &|reference| boundary.inside(reference));
                draft.restate(argument.value, &value.map_err(|why| (argument.node, why))?);
            } else if child_name.alias.is_none()
                && Address::of(*block).is_some_and(|it| it.provider() == child_name.provider)
            {
                draft.remove(argument);
            } else {
                draft.replace(argument.value.span(), child_name.spelled(block.node));
            }
        }
        texts.push(draft.text());
        fix = fix.and(Fix::cut(block.node, moving_span(*block)));
        // The block may hold code that an earlier fix wrote.
        fix = fix.requiring(block.node.document().required_version);
    }
    texts.splice(0..0, boundary.locals()?);

    let (first, provider) = &moved[0];
    let (name, source) = name_and_source(cx, root, provider);
    let (outside, outputs) = boundary.outside(&name);
    let passes = child_names
        .iter()
        .map(|(outer, inner)| format!("{} = {}\n", inner.spelled(first.node), outer.spelled(first.node)));
    let (arguments, variables) = boundary.inputs();
    let call = format!(
        "module \"{name}\" {{\nsource = \"./{source}\"\n{arguments}\nproviders = {{\n{}}}\n}}",
        passes.collect::<String>()
    );
    for (file, blocks) in [("main.tf", texts), ("variables.tf", variables), ("outputs.tf", outputs)] {
        let path = root.folder.path.join(&source).join(file);
        if !cx.disk.is_writable(&path) {
            return Err((
                first.key(),
                format!("{} is not among the paths to migrate", cx.disk.display(&path).display()),
            ));
        }
        let text = (!blocks.is_empty()).then(|| blocks.join("\n\n") + "\n");
        fix = fix.and(text.map(|text| Fix::file(FileChange::Create { path, text })).unwrap_or_default());
    }
    let providers =
        regional.providers.values().map(|it| it.block).filter(|it| is_own(cx, it.node.document()));
    let call = match providers.max_by_key(|block| (block.node.document().id, block.node.span())) {
        Some(last) => Fix::add_after(last, pieces!["\n", call]),
        None => return Err((first.key(), "its provider is in JSON, or in a file that modules share".into())),
    };
    Ok(fix.and(outside).and(call))
}

fn name_and_source(cx: &Context<'_>, root: &Module<'_>, provider: &ProviderName<'_>) -> (String, String) {
    let parent = if cx.disk.exists(&root.folder.path.join("modules")) { "modules/" } else { "" };
    let stem = provider.alias.as_ref().and_then(Alias::stem).unwrap_or_else(|| "regional".to_owned());
    let is_free = |name: &str| {
        !root.calls.contains_key(name) && !cx.disk.exists(&root.folder.path.join(parent).join(name))
    };
    let name = if is_free(&stem) { stem } else { Alias::numbered(&format!("{stem}_resources"), is_free) };
    (name.clone(), format!("{parent}{name}"))
}
