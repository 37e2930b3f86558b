use crate::analysis::values::{NewType, Value};
use crate::analysis::{Context, Module};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Node;
use crate::text::listing;

transform! {
    name: "root-outputs",
    stage: Meaning,

    /// Reports the outputs of a root that change for readers which this run does not migrate.
    ///
    /// The state keeps the outputs as 0.11 stored them until 1.x first refreshes or applies it. Then a bare
    /// `true` in a list or a map changes from "1" to `true`, and a number is no longer a string. If a
    /// `terraform_remote_state` in the repository reads the output, tflift keeps the digit and reports nothing.
    ///
    /// ## When to review
    ///
    /// An output holds a bare bool, and no remote state in the repository reads it. If a root in another
    /// repository or a script does, write "1" and "0" for those bools.
    ///
    /// An output holds a number inside a list or a map, and a 0.11 root outside the given paths reads this
    /// state. 0.11 crashes on such a state, even if it does not use that output. Migrate the reader before you
    /// refresh or apply this root.
    pub(crate) struct RootOutputs;
}

impl Transform for RootOutputs {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for root in cx.modules().filter(|it| it.was_legacy() && it.is_root() && !it.is_example()) {
            report_lost_digits(cx, root, findings);
            report_crashing_reader(cx, root, findings);
        }
    }
}

fn report_lost_digits<'a>(cx: &Context<'a>, root: &Module<'a>, findings: &mut Findings) {
    let loses_digit = |value: &Value<'a>| {
        let mut bools = value.nested().flat_map(Value::scalars).filter_map(|scalar| scalar.bare_bool);
        // `bare-bools` keeps the digit of an output that is only a bool.
        bools.any(|source| !cx.bools_read_as_digits().contains(&source)) && !cx.may_stay_bool(value)
    };
    let Some((label, names)) = outputs_where(cx, root, loses_digit) else { return };
    let problem = format!(
        "this assumes that nothing outside this repository reads {names}, where a bool changes from \"1\" or \
         \"0\" to true or false"
    );
    let help = "if another root or a script depends on the digits, write \"1\" and \"0\" for those bools";
    findings.review(label, Fix::none(), Message::from(problem).with(Detail::Help, help));
}

fn report_crashing_reader<'a>(cx: &Context<'a>, root: &Module<'a>, findings: &mut Findings) {
    let Some(reader) = cx.estate.remote_states.legacy_reader_of(&root.folder.path) else { return };
    let holds_number = |value: &Value<'a>| value.nested().skip(1).any(|it| it.shows_type(NewType::Number));
    let Some((label, names)) = outputs_where(cx, root, holds_number) else { return };
    let problem = format!(
        "{} reads this root's state with Terraform 0.11, which will crash on the numbers in {names}",
        cx.disk.display(reader).display()
    );
    let help = "migrate that root too, before you refresh or apply this one";
    findings.review(label, Fix::none(), Message::from(problem).with(Detail::Help, help)).headline();
}

/// The label of the first output whose value passes `test`, and a phrase that names all of them.
fn outputs_where<'a>(
    cx: &Context<'a>,
    root: &Module<'a>,
    test: impl Fn(&Value<'a>) -> bool,
) -> Option<(Node<'a>, String)> {
    let mut label = None;
    let mut names = Vec::new();
    for (name, output) in root.outputs.iter() {
        let Some(item) = output.get("value").filter(|item| cx.is_legacy(item.node)) else { continue };
        if test(&cx.output_in_state(item.value)) {
            label = label.or(output.block.labels().next());
            names.push(format!("`{name}`"));
        }
    }
    let noun = if names.len() == 1 { "output" } else { "outputs" };
    Some((label?, format!("the {noun} {}", listing(names.into_iter(), usize::MAX))))
}
