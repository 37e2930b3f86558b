use crate::analysis::legacy::convert::to_int;
use crate::analysis::{Context, Declaration, Reference, Referent};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::Type;
use crate::schema::TypeFacts;
use crate::syntax::Item;

transform! {
    name: "large-integers",
    stage: Prepare,

    /// Keeps a `random_integer` whose limits are so large that the provider rounds them in 1.x.
    ///
    /// The provider rounds whole numbers above 2^53 when it reads the state. A rounded `min` or `max` would
    /// replace the resource, so changes to it are ignored. Its `id` holds the exact `result` as a string, so
    /// references read that instead.
    ///
    /// ```diff
    ///  resource "random_integer" "shard" {
    ///    min = 1
    ///    max = 9000000000000000001
    /// +
    /// +  # The provider rounds large numbers when it reads the state.
    /// +  lifecycle {
    /// +    ignore_changes = [max]
    /// +  }
    ///  }
    ///
    ///  output "shard" {
    /// -  value = "${random_integer.shard.result}"
    /// +  value = random_integer.shard.id
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// A later change of the ignored limit no longer draws a new number. Replace the resource for that.
    ///
    /// ## When it is manual
    ///
    /// An expression reads the rounded limit. Or the limit is so close to 2^63 that the rounded number overflows,
    /// which crashes the provider.
    pub(crate) struct LargeIntegers;
}

/// A 64-bit float holds every whole number up to this one exactly.
const LARGEST_EXACT: u64 = 1 << 53;

impl Transform for LargeIntegers {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in cx.blocks("resource") {
            if let Some(attribute) = TypeFacts::of(block.label(0)).number_in_id
                && let Some(resource) = cx.enclosing_resource(block.node)
                && resource.block == block
                && cx.is_legacy(block.node)
            {
                keep_exact(cx, resource, attribute, findings);
            }
        }
    }
}

fn keep_exact<'a>(cx: &Context<'a>, resource: &Declaration<'a>, attribute: &str, findings: &mut Findings) {
    let block = resource.block;
    let mut is_large = false;
    let mut rounded = Vec::new();
    for argument in number_arguments(cx, resource) {
        let numbers: Vec<i64> = cx.value(argument.value).texts().filter_map(to_int).collect();
        if numbers.iter().any(|number| as_stored(*number).is_none()) {
            let message = "the provider rounds this number beyond the range of 64 bits when 1.x reads the state, \
                and crashes. Write the current result in place of each reference, then remove the resource \
                from the code and the state";
            return findings.manual(argument.value, message);
        }
        is_large |= numbers.iter().any(|number| number.unsigned_abs() > LARGEST_EXACT);
        if numbers.iter().any(|number| as_stored(*number) != Some(*number)) {
            rounded.push(argument.name().to_owned());
        }
    }
    if !is_large {
        return;
    }
    let own = block.value.descendants().filter_map(Reference::of);
    let own = own.filter(|reference| reference.target == Referent::This);
    for reader in cx.resource_readers(block).into_iter().chain(own) {
        let Some(step) = reader.attribute_steps().first() else { continue };
        if reader.name(step) == attribute {
            findings.safe(reader.node, Fix::text(reader.node, step.span, "id"));
        } else if rounded.iter().any(|name| name == reader.name(step)) {
            let message = "the provider rounds this number when 1.x reads the state. Write the number here, or \
                put it in a local that the resource reads too";
            findings.manual(reader.node, message);
        }
    }
    if !rounded.is_empty() {
        let entries: Vec<_> = rounded.iter().map(|name| format!("\"{name}\"")).collect();
        let reason = "The provider rounds large numbers when it reads the state.";
        let message = format!(
            "the provider rounds `{}` when 1.x reads the state, so changes to it are now ignored. To draw a \
             number with other limits, replace the resource",
            rounded.join("` and `")
        );
        findings.review(block.key(), Fix::ignore_changes(block, &entries, reason), message);
    }
}

fn number_arguments<'a>(cx: &Context<'a>, resource: &Declaration<'a>) -> Vec<Item<'a>> {
    let fields = cx.schema(resource.block).into_iter().flat_map(|schema| &schema.fields);
    let numbers = fields.filter(|field| field.ty == Type::Number);
    numbers.filter_map(|field| resource.get(&field.name)).collect()
}

/// The number after the provider has printed it as a float, or `None` if that no longer fits in 64 bits.
fn as_stored(number: i64) -> Option<i64> {
    (number as f64).to_string().parse().ok()
}
