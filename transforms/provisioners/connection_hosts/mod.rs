mod hosts;

use hosts::{Host, default_host};

use crate::analysis::lifecycle::provisioner::{has_host, is_remote};
use crate::analysis::{Context, Declaration};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Item;

transform! {
    name: "connection-hosts",
    stage: Structure,

    /// Adds the `host` that 1.x requires for a remote provisioner. In 0.11, the provider supplied it.
    ///
    /// ```diff
    ///  resource "aws_instance" "web" {
    ///    connection {
    /// +    host = coalesce(self.public_ip, self.private_ip)
    ///      user = "admin"
    ///    }
    ///
    ///    provisioner "remote-exec" {
    ///      inline = ["hostname"]
    ///    }
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// The address is certain for AWS, Google, DigitalOcean, Hetzner, OpenStack and Packet. Other providers
    /// chose among several addresses, or also supplied a user or a password, so check the `connection` block.
    /// If tflift knows no address, as for an Azure machine with a dynamic public IP, set `host` by hand.
    pub(crate) struct ConnectionHosts;
}

impl Transform for ConnectionHosts {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in cx.blocks("resource").filter(|block| block.get("provisioner").is_some()) {
            if let Some(resource) = cx.enclosing_resource(block.node) {
                add_host(cx, findings, resource, block);
            }
        }
    }
}

fn add_host<'a>(cx: &Context<'a>, findings: &mut Findings, resource: &Declaration<'a>, block: Item<'a>) {
    let shared = resource.get("connection");
    let without_host: Vec<_> =
        block.all("provisioner").filter(|it| is_remote(*it) && !has_host(*it)).collect();
    let Some(&first) = without_host.first().filter(|_| shared.is_none_or(|it| it.get("host").is_none()))
    else {
        return;
    };
    let at = shared.or(first.get("connection")).unwrap_or(first).key();
    let Some(host) = default_host(cx, resource) else {
        let message = format!(
            "1.x requires a `host` for provisioners, and tflift cannot determine the address of this \
             `{}`. Set `host` in a `connection` block",
            block.label(0)
        );
        return findings.manual(at, message);
    };
    let own: Option<Vec<_>> = without_host.iter().map(|provisioner| provisioner.get("connection")).collect();
    let fix = match shared.map(|shared| vec![shared]).or(own) {
        Some(connections) => connections.into_iter().map(|connection| complete(connection, &host)).collect(),
        None => add_connection(block, &host),
    };
    if host.is_guess {
        let message = format!(
            "this assumes that provisioners reach the `{}` at `{}`, and need no user or password from its provider",
            block.label(0),
            host.expression
        );
        findings.review(at, fix, message);
    } else {
        findings.safe(at, fix);
    }
}

fn settings(host: &Host, is_json: bool, has_type: bool) -> String {
    let winrm = host.is_windows && !has_type;
    if is_json {
        let value = serde_json::Value::from(format!("${{{}}}", host.expression));
        return format!("\"host\": {value}{}", if winrm { r#", "type": "winrm""# } else { "" });
    }
    format!("host = {}{}", host.expression, if winrm { "\ntype = \"winrm\"" } else { "" })
}

fn complete(connection: Item<'_>, host: &Host) -> Fix {
    let settings = settings(host, connection.node.document().is_json, connection.get("type").is_some());
    Fix::prepend(connection.value, pieces![settings])
}

/// Adds a connection above the first provisioner.
fn add_connection(block: Item<'_>, host: &Host) -> Fix {
    let is_json = block.node.document().is_json;
    let settings = settings(host, is_json, false);
    match block.all("provisioner").next().filter(|_| !is_json) {
        Some(first) => Fix::insert(
            first.node,
            first.span_with_comments().start(),
            format!("connection {{\n{settings}\n}}\n\n"),
        ),
        None => Fix::prepend(block.value, pieces![format!("\"connection\": {{{settings}}}")]),
    }
}
