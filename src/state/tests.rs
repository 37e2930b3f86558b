//! Whatever is done to a state, the repair neither panics nor writes what it could not read again.

use super::{Configuration, ProcessInputs, State};

const CODE: &str = r#"
provider "null" {
  alias = "a"
}
resource "null_resource" "_1st" {
  provider = null.a
  triggers = { k = random_id.b.keepers["x"] }
  provisioner "local-exec" {
    when    = destroy
    command = self.triggers.k
  }
  lifecycle {
    ignore_changes = all
  }
}
resource "random_id" "b" {}
"#;

const STATE: &str = r#"{ "version" : 3 , "serial" : 1 , "modules" : [
  { "path" : [ "root" ] , "outputs" : { "1 x" : { } } , "resources" : {
    "data.template_file.t" : { "provider" : "provider.template" } ,
    "null_resource.1st.0" : { "depends_on" : [ "data.template_file.t" , "module.2nd" ] ,
      "primary" : { "attributes" : { } } , "deposed" : [ { "attributes" : { "triggers.%" : "0" } } , null ] ,
      "provider" : "provider.null.a-${var.x}" } ,
    "random_id.b" : { "primary" : { "attributes" : { "keepers.%" : "1" , "keepers.x" : "\u00e9" } } } } } ,
  { "path" : [ "root" , "2nd" ] , "resources" : { } } , { "path" : [ "root" , "_2nd" ] } ] }"#;

#[test]
fn a_mutated_state_is_refused_or_repaired_for_good() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.tf"), CODE).unwrap();
    let configuration = Configuration::read(folder.path(), &crate::Options::default()).unwrap();
    let repair = |bytes: &[u8]| {
        State::parse(bytes).map(|state| configuration.repair(&state, &ProcessInputs::default()))
    };
    let tokens: Vec<&str> = STATE.split_whitespace().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut repaired = 0;
    for _ in 0..5000 {
        let mut mutated = tokens.clone();
        for _ in 0..random.usize(1..4) {
            let to = random.usize(..tokens.len());
            let from = random.usize(..tokens.len());
            // Most other swaps would only test the JSON parser.
            if tokens[to].starts_with('"') == tokens[from].starts_with('"') {
                mutated[to] = tokens[from];
            }
        }
        let text = mutated.join(" ");
        if let Some(bytes) = repair(text.as_bytes()).ok().and_then(|repair| repair.bytes) {
            let again = repair(&bytes).unwrap_or_else(|error| panic!("{error} after the repair of {text}"));
            assert!(again.changes.is_empty() && again.obstacles.is_empty(), "{again:?} after {text}");
            repaired += 1;
        }
    }
    assert!(repaired > 500, "only {repaired} states were repaired");
}
