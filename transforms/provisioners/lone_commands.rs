use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};

transform! {
    name: "lone-commands",
    stage: Meaning,

    /// Wraps a single `inline` command of `remote-exec` in a list, which 0.11 did implicitly.
    ///
    /// ```diff
    ///  resource "null_resource" "setup" {
    ///    provisioner "remote-exec" {
    /// -    inline = "apt-get update"
    /// +    inline = ["apt-get update"]
    ///
    ///      connection {
    ///        host = "10.0.0.5"
    ///      }
    ///    }
    ///  }
    /// ```
    pub(crate) struct LoneCommands;
}

impl Transform for LoneCommands {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let provisioners = slice.blocks("resource").flat_map(|resource| resource.all("provisioner"));
        for inline in provisioners.filter(|it| it.label(0) == "remote-exec").flat_map(|it| it.all("inline")) {
            if cx.is_legacy(inline.value) && cx.value(inline.value).is_scalar() {
                findings.safe(inline.value, Fix::wrap(inline.value, "[", "]"));
            }
        }
    }
}
