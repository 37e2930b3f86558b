use crate::analysis::Context;
use crate::analysis::lifecycle::provisioner::{has_host, is_remote, reads_outside, runs_on_destroy};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Item;
use crate::text::Span;

transform! {
    name: "connection-scope",
    stage: Structure,

    /// Moves a resource's `connection` into the provisioners that use it, if 1.x would reject it otherwise.
    ///
    /// 1.x validates a resource's connection for every provisioner, including `local-exec`. It must have a
    /// `host`, and may refer only to `self` if there is a destroy-time provisioner. If only provisioners
    /// that do not use the connection fail this check, it moves into the others. An unused connection is
    /// removed.
    ///
    /// ```diff
    ///  variable "address" {}
    ///
    ///  resource "null_resource" "node" {
    /// -  connection {
    /// -    host = "${var.address}"
    /// -  }
    /// -
    ///    provisioner "remote-exec" {
    ///      inline = ["join"]
    /// +
    /// +    connection {
    /// +      host = var.address
    /// +    }
    ///    }
    ///
    ///    provisioner "local-exec" {
    /// -    when    = "destroy"
    /// +    when    = destroy
    ///      command = "echo left"
    ///    }
    ///  }
    /// ```
    pub(crate) struct ConnectionScope;
}

impl Transform for ConnectionScope {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in cx.blocks("resource") {
            let shared = block.get("connection");
            let moved = shared.filter(|connection| must_move(cx, block, *connection));
            if let Some(connection) = moved {
                findings.safe(connection.key(), move_down(block, connection));
            }
            let inherits_host = has_host(block) && moved.is_none();
            for provisioner in block.all("provisioner").filter(|provisioner| !is_remote(*provisioner)) {
                let Some(unused) = provisioner.get("connection") else { continue };
                if !inherits_host && !has_host(provisioner)
                    || runs_on_destroy(provisioner) && reads_outside(unused.value)
                {
                    findings.safe(unused.key(), Fix::remove(unused.node));
                }
            }
        }
    }
}

fn must_move<'a>(cx: &Context<'a>, block: Item<'a>, connection: Item<'a>) -> bool {
    let Some(resource) = cx.enclosing_resource(block.node) else { return false };
    // Provisioners in another file, such as an override file, may use the connection.
    if resource.blocks().any(|other| other != block && other.get("provisioner").is_some()) {
        return false;
    }
    if block.get("provisioner").is_none() {
        return !has_host(block) && cx.modules_of(block.node).all(|module| module.was_legacy());
    }
    let remote = || block.all("provisioner").filter(|provisioner| is_remote(*provisioner));
    let needs_no_host = !has_host(block) && remote().all(has_host);
    let forbidden: Vec<_> = connection.items().filter(|setting| reads_outside(setting.value)).collect();
    let replaces_forbidden = |provisioner: Item<'_>| {
        provisioner
            .get("connection")
            .is_some_and(|own| forbidden.iter().all(|it| own.get(it.name()).is_some()))
    };
    needs_no_host
        || !forbidden.is_empty()
            && block.all("provisioner").any(runs_on_destroy)
            && remote().filter(|provisioner| runs_on_destroy(*provisioner)).all(replaces_forbidden)
}

fn move_down(block: Item<'_>, connection: Item<'_>) -> Fix {
    let is_json = block.node.document().is_json;
    let mut fix = Fix::none();
    let mut comments_moved = false;
    for provisioner in block.all("provisioner").filter(|provisioner| is_remote(*provisioner)) {
        fix = fix.and(match provisioner.get("connection") {
            Some(own) => {
                let inherited = connection.items().filter(|setting| own.get(setting.name()).is_none());
                let separator = if is_json { ", " } else { "\n" };
                let settings: Vec<_> =
                    inherited.flat_map(|it| pieces![separator, it.node.span()]).skip(1).collect();
                if settings.is_empty() { Fix::none() } else { Fix::append(own.value, settings) }
            }
            None if is_json => {
                // Copy only what is inside the braces. In a JSON array the braces span the whole item, so
                // removing the item would also remove a copy of that span.
                let body = connection.value.span();
                let settings = Span::new(body.start() + 1, body.end() - 1);
                Fix::append(provisioner.value, pieces!["\"connection\": {", settings, "}"])
            }
            None => {
                comments_moved = true;
                Fix::append(provisioner.value, pieces!["\n", connection.span_with_comments()])
            }
        });
    }
    if comments_moved {
        fix.and(Fix::cut(connection.node, connection.span_with_comments()))
    } else {
        fix.and(Fix::remove(connection.node))
    }
}
