use rayon::prelude::*;

use super::*;

const ARCHIVE_FROM_0_12: &[u8] = include_bytes!("samples/archive-0.12.json");
const ARCHIVE_FROM_1_15: &[u8] = include_bytes!("samples/archive-1.15.json");

/// The field at a dotted path, looking through any collections on the way.
fn field<'a>(block: &'a Block, path: &str) -> &'a Field {
    let Some((name, rest)) = path.split_once('.') else { return block.field(path).unwrap() };
    let object = match &block.field(name).unwrap().ty {
        Type::List(element) | Type::Set(element) | Type::Map(element) => element,
        ty => ty,
    };
    field(object.object().unwrap(), rest)
}

fn managed(type_name: &str, path: &str, era: Era) -> Field {
    field(Schemas::default().resource(Mode::Managed, type_name, era).unwrap(), path).clone()
}

fn block(text: &str) -> Block {
    Block::clone(&notation::parse(text, &|_| None).unwrap())
}

/// A document with one resource, whose block starts on line 2.
fn document(type_name: &str, block: &str) -> Vec<u8> {
    let start =
        r#"{"format_version":"1.0","provider_schemas":{"example.com/acme/cloud":{"resource_schemas":"#;
    format!("{start}{{\"{type_name}\":{{\"block\":\n{block}}}}}}}}}}}").into_bytes()
}

fn added(block: &str) -> Result<Block, String> {
    let mut schemas = Schemas::default();
    schemas.add(&document("cloud_thing", block))?;
    Ok(schemas.resource(Mode::Managed, "cloud_thing", Era::Legacy).unwrap().clone())
}

#[test]
fn every_line_is_sorted_found_and_parsed() {
    for index in [&LEGACY, &CURRENT] {
        let lines: Vec<_> = index.text.lines().collect();
        assert!(lines.is_sorted_by(|a, b| a < b));
        lines.par_iter().for_each(|line| {
            let [word, name, value] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
            let sections = [Section::Data, Section::Provider, Section::Resource, Section::Shape];
            match sections.into_iter().find(|section| section.word() == word) {
                Some(section) => {
                    let fields = &index.block(section, name).expect(line).fields;
                    assert!(fields.is_sorted_by(|a, b| a.name < b.name), "{line}");
                }
                None => assert_eq!(index.release(name), Some(value)),
            }
        });
    }
}

#[test]
fn a_line_is_parsed_once() {
    let one = Schemas::default();
    let other = Schemas::default();
    let [first, second] =
        [&one, &other].map(|it| it.resource(Mode::Managed, "aws_vpc", Era::Legacy).unwrap());
    assert!(std::ptr::eq(first, second));
}

#[test]
fn near_misses_are_not_found() {
    let schemas = Schemas::default();
    for name in ["", " ", "a", "aws", "aws_instanc", "aws_instance ", "aws_instances", "zzz", "é", "\n"] {
        assert_eq!(schemas.resource(Mode::Managed, name, Era::Legacy), None, "{name:?}");
    }
    assert!(schemas.resource(Mode::Data, "aws_instances", Era::Legacy).is_some());
    assert_eq!(schemas.provider("acme", Era::Current), None);
}

#[test]
fn attributes_keep_their_type_and_flags() {
    let attribute = |type_name, name| Block::new(vec![managed(type_name, name, Era::Legacy)]);
    assert_eq!(attribute("aws_instance", "ami"), block("{ami:rS}"));
    assert_eq!(attribute("aws_instance", "tags"), block("{tags:oMS}"));
    assert_eq!(attribute("aws_instance", "security_groups"), block("{security_groups:ocUS}"));
    assert_eq!(attribute("aws_db_instance", "password"), block("{password:osS}"));
    assert_eq!(attribute("aws_db_instance", "port"), block("{port:ocN}"));
    assert_eq!(attribute("aws_vpc", "arn"), block("{arn:cS}"));
}

#[test]
fn blocks_differ_from_attributes_that_take_block_syntax() {
    let root = managed("aws_instance", "root_block_device", Era::Legacy);
    assert!(root.is_block && root.at_most_one && !root.required);
    assert_eq!(root.body().unwrap().field("volume_size").unwrap().ty, Type::Number);

    let ingress = managed("aws_security_group", "ingress", Era::Legacy);
    assert!(!ingress.is_block && matches!(ingress.ty, Type::Set(_)));
    assert!(ingress.body().unwrap().field("cidr_blocks").unwrap().settable);

    assert_eq!(managed("aws_eks_cluster", "certificate_authority", Era::Legacy).body(), None);
}

#[test]
fn shared_shapes_are_followed() {
    let port =
        managed("kubernetes_deployment", "spec.template.spec.container.port.container_port", Era::Legacy);
    assert!(port.required);
    assert_eq!(port.ty, Type::Number);
}

#[test]
fn each_era_has_its_own_shape() {
    assert!(managed("helm_release", "set", Era::Legacy).is_block);
    assert!(!managed("helm_release", "set", Era::Current).is_block);
    assert!(managed("helm_release", "set_sensitive.value", Era::Current).sensitive);
    assert_eq!(Schemas::default().version("helm", Era::Current), Some("3.1.2"));
}

#[test]
fn remote_state_is_built_in() {
    for era in [Era::Legacy, Era::Current] {
        assert_eq!(
            Schemas::default().resource(Mode::Data, "terraform_remote_state", era),
            Some(&block("{backend:rS,config:oA,defaults:oA,outputs:cA,workspace:oS}"))
        );
    }
}

#[test]
fn shapes_fall_back_on_the_other_era_but_versions_do_not() {
    let schemas = Schemas::default();
    assert!(schemas.resource(Mode::Data, "template_file", Era::Current).is_some());
    assert!(managed("aws_s3_bucket_versioning", "versioning_configuration", Era::Legacy).required);
    assert!(schemas.provider("heroku", Era::Current).unwrap().field("api_key").is_some());
    assert_eq!(schemas.version("template", Era::Legacy), Some("2.2.0"));
    assert_eq!(schemas.version("template", Era::Current), None);
    assert_eq!(schemas.version("aws", Era::Legacy), Some("2.70.0"));
}

#[test]
fn google_beta_is_read_as_google() {
    let schemas = Schemas::default();
    assert!(schemas.provider("google-beta", Era::Legacy).unwrap().field("project").is_some());
    assert_eq!(schemas.version("google-beta", Era::Legacy), Some("2.18.1"));
}

#[test]
fn real_output_of_both_formats_agrees_with_the_index() {
    for sample in [ARCHIVE_FROM_0_12, ARCHIVE_FROM_1_15] {
        let blocks = json::read(sample).unwrap();
        assert_eq!(blocks.len(), 3);
        for (section, name, block) in blocks {
            assert_eq!(LEGACY.block(section, &name), Some(&block), "{section:?} {name}");
        }
    }
}

#[test]
fn an_added_schema_wins_over_the_index() {
    let mut schemas = Schemas::default();
    schemas.add(&document("aws_vpc", r#"{"attributes":{"on":{"type":"bool","required":true}}}"#)).unwrap();
    for era in [Era::Legacy, Era::Current] {
        assert_eq!(schemas.resource(Mode::Managed, "aws_vpc", era), Some(&block("{on:rB}")));
        assert!(schemas.resource(Mode::Data, "aws_vpc", era).unwrap().field("cidr_block").is_some());
        assert_eq!(schemas.provider("cloud", era), Some(&Block::default()));
    }
}

#[test]
fn added_nested_types_and_objects() {
    let read = added(
        r#"{"attributes":{
          "rules":{"optional":true,"nested_type":{"nesting_mode":"map","attributes":{
            "key":{"type":"string","required":true,"sensitive":true},
            "limit":{"computed":true,"nested_type":{"nesting_mode":"single"}}}}},
          "pair":{"type":["tuple",["string","bool"]],"computed":true},
          "any":{"type":"dynamic","optional":true},
          "hosts":{"type":["list",["object",{"z":"number","a":["set","bool"]},["z"]]],"required":true}}}"#,
    );
    assert_eq!(read, Ok(block("{any:oA,hosts:rL{a:oUB,z:oN},pair:cLA,rules:oM{key:rsS,limit:c{}}}")));
}

#[test]
fn added_blocks_of_every_nesting() {
    let read = added(
        r#"{"block_types":{"a":{"nesting_mode":"single"},"b":{"nesting_mode":"group"},
          "c":{"nesting_mode":"list","min_items":1,"max_items":1},
          "d":{"nesting_mode":"set","max_items":2},"e":{"nesting_mode":"map"}}}"#,
    );
    assert_eq!(read, Ok(block("{a:ob1{},b:ob1{},c:rb1L{},d:obU{},e:obM{}}")));
}

#[test]
fn a_byte_order_mark_is_skipped() {
    assert_eq!(json::read(&["\u{feff}".as_bytes(), ARCHIVE_FROM_0_12].concat()).unwrap().len(), 3);
}

#[test]
fn a_bad_schema_names_line_and_cause() {
    let deep = format!(r#"{{"attributes":{{"a":{{"type":{}"#, r#"["list","#.repeat(10_000));
    for (block, cause) in [
        (r#"{"attributes":{"a":{"type":"text"}}}"#, r#"unknown type "text" at line 2"#),
        (r#"{"attributes":{"a":{"type":["list"]}}}"#, r#"unknown type ["list"] at line 2"#),
        (r#"{"attributes":{"a":{}}}"#, "neither `type` nor `nested_type` at line 2"),
        (r#"{"block_types":{"a":{}}}"#, "missing field `nesting_mode` at line 2"),
        ("true", "expected a block at line 2"),
        (&deep, "recursion limit exceeded at line 2"),
    ] {
        let error = added(block).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn other_documents_are_refused() {
    for (json, cause) in [
        ("", "EOF while parsing a value at line 1"),
        ("{\n\"version\": 4\n}", "missing field `format_version` at line 3"),
        (r#"{"format_version":"2.0"}"#, r#"unknown format_version "2.0" at line 1"#),
        (r#"{"format_version":"1.0"}"#, "line 1: it describes no provider"),
    ] {
        let error = Schemas::default().add(json.as_bytes()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_notation_sets_each_flag() {
    let plain = Field {
        name: "a".into(),
        ty: Type::Set(Box::new(Type::String)),
        is_block: false,
        at_most_one: false,
        required: false,
        settable: false,
        computed: false,
        sensitive: false,
    };
    for (flags, field) in [
        ("r", Field { required: true, settable: true, ..plain.clone() }),
        ("o", Field { settable: true, ..plain.clone() }),
        ("c", Field { computed: true, ..plain.clone() }),
        ("s", Field { sensitive: true, ..plain.clone() }),
        ("b", Field { is_block: true, ..plain.clone() }),
        ("1", Field { at_most_one: true, ..plain.clone() }),
    ] {
        assert_eq!(block(&format!("{{a:{flags}US}}")).fields, [field]);
    }
}

#[test]
fn malformed_notation_is_refused() {
    for text in ["", "{", "{a}", "{a:r}", "{a:rL}", "{a:rSb:rS}", "{a:rS}}", "{a:r#12}", "{a:ré}"] {
        assert_eq!(notation::parse(text, &|_| None), None, "{text}");
    }
}
