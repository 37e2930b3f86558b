//! How a plan is judged, traced and reported.

use serde_json::{Value, json};

use super::Tree;
use crate::runner::secrets::Secrets;
use crate::verify::compare::Comparer;
use crate::verify::configuration::Configuration;
use crate::verify::paths::WorkingFolder;
use crate::verify::plan::{self, Plan};
use crate::verify::trace::Tracer;
use crate::verify::{Error, Verification, relocate, report};
use crate::{Migration, Options};

fn parse(mut plan: Value) -> Plan {
    plan["format_version"] = json!("1.2");
    Plan::parse(plan.to_string().as_bytes()).unwrap()
}

fn compare(files: &[(&str, &str)], plan: Value) -> Verification {
    let tree = Tree::new(files);
    let plan = parse(plan);
    let mut secrets = Secrets::default();
    let configuration = Configuration::read(&tree.top, &[]);
    let migration = Migration::plan(&[&tree.top], &Options::default()).unwrap();
    let tracer = Tracer::new(&configuration, &migration, &WorkingFolder::read().unwrap());
    plan.collect_secrets(&mut secrets);
    let comparison = Comparer { secrets: &secrets, tracer: &tracer, folder: "/app", restore: &str::to_owned }
        .compare(plan);
    Verification { comparison: Some(comparison), state: Some("state".into()), ..Verification::default() }
}

fn as_json(verification: &Verification) -> Value {
    serde_json::from_slice(&report::json::render(verification).unwrap()).unwrap()
}

fn resource(address: &str, change: Value) -> Value {
    json!({ "resource_changes": [{ "address": address, "mode": "managed", "change": change }] })
}

fn update(before: Value, after: Value) -> Value {
    json!({ "actions": ["update"], "before": before, "after": after })
}

/// The name and the values of each attribute that is listed.
fn attributes(change: Value) -> Value {
    let report = as_json(&compare(&[], resource("t.n", change)));
    let listed = report["changes"][0]["attributes"].as_array().unwrap().iter();
    listed.map(|it| json!([it["name"], it["before"], it["after"]])).collect()
}

#[test]
fn a_plan_that_cannot_be_trusted_is_an_error() {
    for text in [
        r#"{"format_version": "2.0"}"#,
        r#"{"format_version": "1.2", "errored": true}"#,
        r#"{"format_version": "1.2", "complete": false}"#,
        "{}",
    ] {
        assert!(Plan::parse(text.as_bytes()).is_err(), "{text}");
    }
    assert!(Plan::parse(br#"{"format_version": "0.2", "new": 1}"#).is_ok());
}

#[test]
fn opening_an_ephemeral_resource_is_no_change() {
    let opened =
        json!({ "address": "ephemeral.t.n", "mode": "ephemeral", "change": { "actions": ["open"] } });
    let report = as_json(&compare(&[], json!({ "resource_changes": [opened] })));
    assert_eq!((&report["verdict"], &report["resources"]), (&json!("unchanged"), &json!(0)));
}

#[test]
fn only_known_harmless_actions_are_no_change() {
    let verdict = |change| as_json(&compare(&[], resource("t.n", change)))["verdict"].clone();
    for actions in [json!(["create"]), json!(["delete"]), json!(["create", "delete"]), json!(["forget"])] {
        assert_eq!(verdict(json!({ "actions": actions, "before": {}, "after": {} })), "changes");
    }
    assert_eq!(verdict(json!({ "actions": ["no-op"] })), "unchanged");
    let mut marked = update(json!({ "a": 1 }), json!({ "a": 1 }));
    assert_eq!(verdict(marked.clone()), "unchanged");
    marked["after_unknown"] = json!({ "b": true });
    assert_eq!(verdict(marked), "changes");
}

#[test]
fn an_output_may_gain_a_type_but_not_change_its_value() {
    let verdict = |before, after| {
        as_json(&compare(&[], json!({ "output_changes": { "o": update(before, after) } })))["verdict"].clone()
    };
    assert_eq!(verdict(json!({ "a": ["1", "3", ""] }), json!({ "a": [true, 3, null] })), "unchanged");
    assert_eq!(verdict(json!("3"), json!(3.5)), "changes");
    assert_eq!(verdict(json!("1"), json!("true")), "changes");
    assert_eq!(verdict(json!(["a"]), json!([["a"]])), "changes");
}

#[test]
fn a_new_member_of_a_set_is_one_difference_and_a_new_order_is_not_hidden() {
    let list = |before, after| attributes(update(json!({ "a": before }), json!({ "a": after })));
    assert_eq!(list(json!(["b", "c"]), json!(["a", "b", "c"])), json!([["a[0]", null, "a"]]));
    assert_eq!(list(json!(["b", "c"]), json!(["c", "b"])), json!([["a[0]", "b", "c"], ["a[1]", "c", "b"]]));
    assert_eq!(list(json!([{ "x.y": 1 }]), json!([{ "x.y": 2 }])), json!([[r#"a[0]["x.y"]"#, 1, 2]]));
    assert_eq!(list(json!(null), json!([])), json!([["a", null, []]]));
}

#[test]
fn a_secret_is_masked_by_mark_by_name_and_by_value() {
    let mut change = update(
        json!({ "key": "old-material", "db_password": "a", "script": "use old-material", "secret_id": "1" }),
        json!({ "key": "new", "db_password": "b", "script": "none", "secret_id": "2" }),
    );
    change["after_sensitive"] = json!({ "key": true });
    let masked = |name| json!([name, null, null]);
    let expected = json!([masked("db_password"), masked("key"), masked("script"), ["secret_id", "1", "2"]]);
    assert_eq!(attributes(change), expected);
}

#[test]
fn keys_are_no_part_of_an_address() {
    assert_eq!(plan::names(r#"module.a["x.y\"]"].t.n[0]"#), ["module", "a", "t", "n"]);
}

#[test]
fn a_change_is_placed_in_the_text_as_the_user_has_it() {
    let files = [
        (
            "main.tf",
            "module \"far\" {\n  source = \"acme/vpc/aws\"\n}\nmodule \"near\" {\n  source = \"./near\"\n}\n",
        ),
        ("near/main.tf", "resource \"t\" \"5xx\" {\n  a = 1\n  b = 1\n}\n"),
        ("near/override.tf.json", "{\"resource\": {\"t\": {\"5xx\": {\n\"b\": 2}}}}"),
    ];
    for (address, name, file, line) in [
        ("module.near.t._5xx[1]", "a", "near/main.tf", 2),
        ("module.near.t._5xx", "b", "near/override.tf.json", 2),
        ("module.near.t._5xx", "unset", "near/main.tf", 1),
        ("module.near.t.gone", "a", "/main.tf", 4),
        ("module.far.module.inner.t.n", "a", "/main.tf", 1),
    ] {
        let report =
            as_json(&compare(&files, resource(address, update(json!({ name: 1 }), json!({ name: 3 })))));
        let attribute = &report["changes"][0]["attributes"][0];
        assert!(attribute["path"].as_str().unwrap().ends_with(file), "{attribute}");
        assert_eq!(attribute["line"], line, "{attribute}");
    }
}

#[test]
fn only_the_attributes_that_hold_the_copy_are_relocated() {
    let after = json!({ "triggers": { "cwd": "/copy/app", "fixed": "/app", "moved": "/copy/app" } });
    let plan = parse(resource("module.m.t.n[0]", update(json!({}), after)));
    let state = |cwd| {
        let flat = json!({ "triggers.cwd": cwd, "triggers.fixed": "/app", "triggers.moved": "/old" });
        let resource = json!({ "module": "module.m", "type": "t", "name": "n", "instances": [{ "attributes_flat": flat }] });
        json!({ "resources": [resource] }).to_string().into_bytes()
    };
    let relocate = |state: &[u8]| relocate::state(state, &plan, &|text| text.replace("/copy", ""));
    assert_eq!(relocate(&state("/app")), Some(state("/copy/app")));
    assert_eq!(relocate(&state("/copy/app")), None);
}

#[test]
fn a_long_value_is_cut_around_its_first_difference() {
    let value = |middle| json!({ "policy": format!("{}{middle}{}", "a".repeat(500), "é".repeat(500)) });
    let text = report::text::render(&compare(&[], resource("t.n", update(value("Allow"), value("Deny")))));
    assert!(text.contains("aAllowé") && text.contains("aDenyé") && text.len() < 1000, "{text}");
}

#[test]
fn foreign_text_stays_text_in_markdown() {
    let mut verification =
        compare(&[], resource("t.n", update(json!({ "a": "|`@here" }), json!({ "a": "<b>" }))));
    verification.error = Some(Error::Runner(crate::runner::Error::Command {
        command: "tofu".into(),
        output: "```\n# @here\x1b".into(),
    }));
    let text = report::markdown::render(&verification);
    assert!(text.contains(r#"| `a` | `` "\|`@here" `` | `"<b>"` |"#), "{text}");
    assert!(text.contains("````text\n```\n# @here\\u{1b}\n````\n"), "{text}");
}
