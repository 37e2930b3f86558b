//! The address that each provider gave to provisioners in 0.11 if the `connection` block had no `host`.
//! Addresses that do not depend on the resource's arguments are in `data/resources.hcl`.

use crate::analysis::lifecycle::provisioner;
use crate::analysis::{Context, Declaration, Reference, Referent};
use crate::schema::TypeFacts;
use crate::syntax::{Item, Node};

pub(super) struct Host {
    pub(super) expression: String,
    /// Whether the provider chose among several addresses or also supplied credentials, so that a person
    /// should check.
    pub(super) is_guess: bool,
    pub(super) is_windows: bool,
}

pub(super) fn default_host<'a>(cx: &Context<'a>, resource: &Declaration<'a>) -> Option<Host> {
    let host =
        |expression: &str, is_guess| Host { expression: expression.to_owned(), is_guess, is_windows: false };
    match resource.block.label(0) {
        "google_compute_instance" | "google_compute_instance_from_template" => {
            Some(host(&google(resource), false))
        }
        "azurerm_virtual_machine" => Some(Host {
            expression: azure(cx, resource)?,
            is_guess: true,
            is_windows: resource.get("os_profile_windows_config").is_some(),
        }),
        type_name => {
            let facts = TypeFacts::of(type_name);
            Some(host(facts.host.or(facts.likely_host)?, facts.host.is_none()))
        }
    }
}

/// The external address of the last interface, or else the internal address of the first.
fn google(resource: &Declaration<'_>) -> String {
    const INTERNAL: &str = "self.network_interface[0].network_ip";
    let external = |index: &str| format!("self.network_interface[{index}].access_config[0].nat_ip");
    let is_dynamic = |item: Item<'_>| item.name() == "dynamic" && item.label(0) == "network_interface";
    let is_interface = |item: &Item<'_>| item.name() == "network_interface" || is_dynamic(*item);
    let block = resource.blocks().rfind(|block| block.items().any(|item| is_interface(&item)));
    let interfaces: Vec<_> = block.into_iter().flat_map(Item::items).filter(is_interface).collect();
    let are_literal = interfaces.iter().all(|item| !is_dynamic(*item) && item.value.is_object());
    let Some(last) = interfaces.last().filter(|_| are_literal) else {
        return format!("try({}, {INTERNAL})", external("length(self.network_interface) - 1"));
    };
    let external = external(&(interfaces.len() - 1).to_string());
    match last.get("access_config").or(last.get("dynamic")) {
        Some(access) if access.name() == "access_config" && access.value.is_object() => external,
        Some(_) => format!("try({external}, {INTERNAL})"),
        None => INTERNAL.to_owned(),
    }
}

/// An Azure machine has no address attribute, so this reads the address from its network interface or public
/// IP.
fn azure<'a>(cx: &Context<'a>, machine: &Declaration<'a>) -> Option<String> {
    let id = match machine.get("primary_network_interface_id") {
        Some(primary) => primary.value,
        None => *machine.get("network_interface_ids")?.value.as_list()?.first()?,
    };
    let (interface, private) = sibling_attribute(cx, id, "azurerm_network_interface", "private_ip_address")?;
    let configuration = interface.block.all("ip_configuration").next()?;
    let Some(public_id) = configuration.get("public_ip_address_id") else { return Some(private) };
    let (ip, public) = sibling_attribute(cx, public_id.value, "azurerm_public_ip", "ip_address")?;
    // A dynamic address is assigned only when the machine starts, which is after Terraform read the public IP
    // resource.
    let method = ip.get("allocation_method").or(ip.get("public_ip_address_allocation"))?;
    let is_static = cx.value(method.value).likely_text()?.eq_ignore_ascii_case("static");
    let same_index = !public.contains("count.index")
        || private.ends_with(", count.index)")
        || private.contains("[count.index]");
    (is_static && same_index).then_some(public)
}

/// The resource whose `id` the expression reads, and the same expression with `attribute` in place of `id`.
fn sibling_attribute<'c, 'a>(
    cx: &'c Context<'a>,
    id: Node<'a>,
    type_name: &str,
    attribute: &str,
) -> Option<(&'c Declaration<'a>, String)> {
    let id = id.peel();
    let mut resources =
        id.descendants().filter_map(Reference::of).filter(|it| matches!(it.target, Referent::Resource(_)));
    let resource = cx.resource(&resources.next()?).filter(|it| it.block.label(0) == type_name)?;
    let text = provisioner::as_hcl(id);
    let is_plain = resources.next().is_none() && text.matches(".id").count() == 1;
    is_plain.then(|| (resource, text.replace(".id", &format!(".{attribute}"))))
}
