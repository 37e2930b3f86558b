use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};

transform! {
    name: "template-filename",
    stage: Structure,

    /// Replaces the `filename` argument of a `template_file` data source, which template provider 2.x
    /// removed.
    ///
    /// ```diff
    ///  data "template_file" "boot" {
    /// -  filename = "boot.sh.tpl"
    /// +  template = file("boot.sh.tpl")
    ///  }
    /// ```
    pub(crate) struct TemplateFilename;
}

impl Transform for TemplateFilename {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let renderers = cx.blocks("data").filter(|block| block.label(0) == "template_file");
        for filename in
            renderers.filter(|it| it.get("template").is_none()).filter_map(|it| it.get("filename"))
        {
            let fix = Fix::rename(filename.key(), "template").and(Fix::call(filename.value, "file"));
            findings.safe(filename.node, fix);
        }
    }
}
