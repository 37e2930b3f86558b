use super::bodies::Body;
use super::{Upgraded, upgraded};
use crate::analysis::flow::Hop;
use crate::analysis::{Age, Context};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::Mode;
use crate::schema::upgrades::Subject;
use crate::syntax::Node;
use crate::terraform::version::Version;

transform! {
    name: "latest-policy-text",
    stage: Upgrade,
    switch: Latest,

    /// Marks the uses of an `aws_iam_policy_document` that depend on its exact text.
    ///
    /// Before aws 5, a statement without a `sid` was printed with `"Sid": ""`. An argument that takes a policy
    /// ignores that difference, so those uses are not reported.
    ///
    /// ```diff
    ///  data "aws_iam_policy_document" "read" {
    ///    statement {}
    ///  }
    ///
    ///  resource "aws_iam_policy" "read" {
    /// -  name   = "${md5(data.aws_iam_policy_document.read.json)}"
    /// -  policy = "${data.aws_iam_policy_document.read.json}"
    /// +  # TFLIFT-TODO(latest-policy-text): aws 5 and later print this policy without `"Sid": ""`, so the value here changes. Accept the change, or write the old value
    /// +  name   = md5(data.aws_iam_policy_document.read.json)
    /// +  policy = data.aws_iam_policy_document.read.json
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// The text is hashed, is stored as plain text, or is an output of a root module. It cannot be kept.
    pub(crate) struct PolicyText;
}

const DOCUMENT: Subject<'_> = Subject::Type(Mode::Data, "aws_iam_policy_document");
const WITHOUT_EMPTY_SID: Version = Version(5, 0, 0);

/// The result of these depends on each character of the text.
const DIGESTS: [&str; 9] = [
    "base64encode",
    "base64gzip",
    "base64sha256",
    "base64sha512",
    "length",
    "md5",
    "sha1",
    "sha256",
    "sha512",
];

impl Transform for PolicyText {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in upgraded(cx).iter().filter(|block| block.subject == DOCUMENT && lacks_a_sid(block)) {
            let age = cx.age(block.module, "aws", WITHOUT_EMPTY_SID);
            let reads =
                cx.attribute_reads(block.declaration).found.into_iter().filter(|it| it.name() == "json");
            for read in reads.filter(|read| age != Age::Newer && keeps_text(cx, read.node)) {
                let problem =
                    "aws 5 and later print this policy without `\"Sid\": \"\"`, so the value here changes";
                let message =
                    Message::from(problem).with(Detail::Help, "accept the change, or write the old value");
                if age == Age::Unknown {
                    findings.review(read.node, Fix::none(), message);
                } else {
                    findings.manual(read.node, message);
                }
            }
        }
    }
}

/// A document that takes in other documents may get such a statement from them.
fn lacks_a_sid(block: &Upgraded<'_, '_>) -> bool {
    let body = Body::of(block.declaration.block);
    let mut statements = body.named("statement").into_iter().flat_map(Body::all_of);
    statements.any(|statement| statement.named("sid").is_empty())
        || body
            .node
            .items()
            .any(|item| item.name().starts_with("source_") || item.name().starts_with("override_"))
}

/// Whether the text of the policy `node` reaches the plan other than as a policy.
fn keeps_text<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let mut is_kept = false;
    cx.trace(node, |from, hop| {
        is_kept |= match hop {
            Hop::Into(outer) if outer.function() == Some("jsondecode") => return false,
            Hop::Into(outer) => {
                outer.function().is_some_and(|name| DIGESTS.contains(&name)) && !is_count(cx, outer)
            }
            Hop::Argument(top) => {
                let names = [top.name(), from.enclosing_item().map_or("", |item| item.name())];
                !names
                    .iter()
                    .any(|name| name.contains("polic") || name.ends_with("_json") || *name == "count")
            }
            Hop::Output(output) => cx.modules_of(output.node).any(|module| module.is_root()),
            Hop::Read(_) | Hop::Unread | Hop::Setting => false,
        };
        !is_kept
    });
    is_kept
}

/// Whether `call` counts a list of policies, or only asks whether a policy is empty.
fn is_count<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let is_compared =
        call.parent().and_then(Node::as_binary).is_some_and(|(_, _, bound)| bound.text() == "0");
    call.function() == Some("length")
        && (is_compared || call.children().iter().all(|it| cx.value(*it).is_list()))
}
