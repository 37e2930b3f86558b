use crate::analysis::Context;
use crate::analysis::lifecycle::provisioner::runs_on_destroy;
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Node;
use crate::text::Precedence;

transform! {
    name: "empty-ports",
    stage: Structure,

    /// Makes a connection's `port` or `bastion_port` null where its expression gives an empty string.
    ///
    /// 0.11 used the default port in that case. 1.x requires a number or `null`.
    ///
    /// ```diff
    ///  variable "port" {
    ///    default = ""
    ///  }
    ///
    ///  resource "null_resource" "node" {
    ///    provisioner "remote-exec" {
    ///      inline = ["join"]
    ///
    ///      connection {
    ///        host = "node.example.com"
    /// -      port = "${var.port}"
    /// +      port = var.port == "" ? null : var.port
    ///      }
    ///    }
    ///  }
    /// ```
    pub(crate) struct EmptyPorts;
}

impl Transform for EmptyPorts {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for resource in cx.blocks("resource") {
            let connections =
                resource.all("provisioner").chain([resource]).flat_map(|it| it.all("connection"));
            for setting in connections.flat_map(|it| it.all("port").chain(it.all("bastion_port"))) {
                let port = setting.value.peel();
                let was_legacy = cx.modules_of(port).all(|module| module.was_legacy());
                if !was_legacy || port.literal().is_some() || !cx.value(port).texts().any(str::is_empty) {
                    continue;
                }
                // `destroy-provisioners` would inline a constant, which leaves nothing to test.
                let is_inlined =
                    cx.value(port).constant().is_some() && resource.all("provisioner").any(runs_on_destroy);
                findings
                    .safe(port, if is_inlined { Fix::replace(port, "null") } else { null_if_empty(port) });
            }
        }
    }
}

fn null_if_empty(port: Node<'_>) -> Fix {
    let test = pieces![port.operand(Precedence::Sum), " == \"\" ? null : ", port.operand(Precedence::Or)];
    Fix::expression(port, Precedence::Conditional, test)
}
