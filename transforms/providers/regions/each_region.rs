//! Rewrites a regional provider or call for one region, or for all regions with `for_each`.

use std::cell::Cell;

use super::{Refusal, Split, call_name};
use crate::analysis::providers::{Alias, ProviderName};
use crate::analysis::{Reference, Referent};
use crate::rewrite::placement::moving_span;
use crate::syntax::Item;
use crate::text::{Precedence, spell};
use crate::transforms::providers::relocation::{
    Budget, Draft, Resolved, Restated, arguments, is_dependency, restate,
};

pub(super) struct Region<'s, 'c, 'a> {
    split: &'s Split<'c, 'a>,
    /// The region's name, or `None` with `for_each`.
    name: Option<&'s str>,
    /// Whether the current argument refers to a call that exists only while the region is enabled.
    reads_call: Cell<bool>,
}

impl<'s, 'c, 'a> Region<'s, 'c, 'a> {
    pub(super) fn named(split: &'s Split<'c, 'a>, name: &'s str) -> Self {
        Self { split, name: Some(name), reads_call: Cell::new(false) }
    }

    pub(super) fn each(split: &'s Split<'c, 'a>) -> Self {
        Self { split, name: None, reads_call: Cell::new(false) }
    }

    fn value(&self) -> Restated {
        self.name.map_or_else(|| Restated::term("each.key"), Restated::string)
    }

    fn is_enabled(&self) -> String {
        self.split.is_enabled(&self.value().operand(Precedence::Multiline))
    }

    fn alias(&self, provider: &ProviderName<'a>) -> Option<String> {
        let stem = self.split.stems.get(provider)?;
        Some(self.name.map_or_else(|| stem.clone(), |region| Alias::identifier(&format!("{stem}-{region}"))))
    }

    pub(super) fn draft(&self, block: Item<'a>, with_comments: bool) -> Result<Draft<'a>, Refusal<'a>> {
        let mut draft =
            Draft::of(block.node, if with_comments { moving_span(block) } else { block.node.span() });
        let is_provider = block.name() == "provider";
        let own = block.get(if is_provider { "alias" } else { "providers" });
        for argument in arguments(block).into_iter().filter(|argument| Some(*argument) != own) {
            let budget = Budget::new();
            let value = restate(argument.value, &|reference| self.resolve(reference, &budget));
            let value = value.map_err(|why| {
                (argument.node, format!("`--regions` cannot repeat this argument for each region: {why}"))
            })?;
            // Terraform evaluates a provider even where nothing uses it.
            let gated = (self.reads_call.take() && is_provider).then(|| {
                let text = format!("{} ? {} : null", self.is_enabled(), value.operand(Precedence::Or));
                Restated::code(text, Precedence::Conditional)
            });
            draft.restate(argument.value, &gated.unwrap_or(value));
        }
        if is_provider {
            self.adapt_provider(block, &mut draft);
        } else {
            self.adapt_call(block, &mut draft);
        }
        Ok(draft)
    }

    fn adapt_provider(&self, block: Item<'a>, draft: &mut Draft<'a>) {
        draft.set_alias(
            block,
            &spell::quoted(&self.alias(&ProviderName::of_block(block)).unwrap_or_default()),
        );
        if self.name.is_none() {
            draft.add(block, block.get("alias"), &format!("for_each = local.{}", self.split.all));
        }
    }

    fn adapt_call(&self, block: Item<'a>, draft: &mut Draft<'a>) {
        let gate = match self.name.zip(block.labels().next()) {
            Some((region, label)) => {
                draft.replace(label.span(), spell::quoted(&call_name(block.label(0), region)));
                format!("count = {} ? 1 : 0", self.is_enabled())
            }
            None => format!("for_each = local.{}", self.split.enabled),
        };
        draft.add(block, block.get("version").or(block.get("source")), &gate);
        let key = if self.name.is_none() { "[each.key]" } else { "" };
        for pass in self.split.root.wiring().passes(block.label(0)) {
            if let Some(alias) = self.alias(&pass.outer) {
                draft.replace(pass.entry.value.span(), format!("{}.{alias}{key}", pass.outer.provider));
            }
        }
    }

    fn resolve(&self, reference: &Reference<'a>, budget: &Budget) -> Resolved {
        let Split { root, regional, .. } = self.split;
        let head = match (reference.target, self.name) {
            (Referent::Variable(name), _) if name == regional.variable => self.value(),
            (Referent::Local(name), _) => {
                let local = root.locals.get(name).filter(|local| self.split.varies(local.value));
                let Some(local) = local else { return Ok(None) };
                budget.spend()?;
                restate(local.value, &|reference| self.resolve(reference, budget))?
            }
            (Referent::Call(call), region) if regional.calls.contains_key(call) => {
                if is_dependency(reference.node) {
                    return Ok(
                        region.map(|region| Restated::term(format!("module.{}", call_name(call, region))))
                    );
                }
                self.reads_call.set(true);
                Restated::term(match region {
                    Some(region) => format!("module.{}[0]", call_name(call, region)),
                    None => format!("module.{call}[each.key]"),
                })
            }
            _ => return Ok(None),
        };
        Ok(Some(head.followed_by(reference, reference.rest)))
    }
}

impl<'a> Split<'_, 'a> {
    /// Whether `node` reads the region or a regional call, perhaps through locals.
    pub(super) fn varies(&self, node: crate::syntax::Node<'a>) -> bool {
        self.root.targets_read([node]).into_iter().any(|target| match target {
            Referent::Variable(name) => name == self.regional.variable,
            Referent::Call(name) => self.regional.calls.contains_key(name),
            _ => false,
        })
    }
}
