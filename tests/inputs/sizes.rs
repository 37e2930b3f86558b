//! Large input, which is cut into slices on its way, comes out as small input does.

use super::Tree;

const PIECE: &str = r#"variable "on_@" {
  default = true
}

resource "aws_instance" "node_@" {
  count                  = "${length(var.zones) / 2}"
  vpc_security_group_ids = ["${aws_security_group.node_@.*.id}"]

  tags {
    On = "on=${var.on_@}"
  }
}

resource "aws_security_group" "node_@" {
  count = 2
}

"#;

#[test]
fn each_piece_of_a_large_file_comes_out_as_it_does_alone() {
    let migrated = |text: &str| {
        let zones = b"variable \"zones\" {\n  type = \"list\"\n}\n";
        String::from_utf8(
            Tree::of_bytes(&[("main.tf", text.as_bytes()), ("zones.tf", zones)]).migrated().read("main.tf"),
        )
    };
    let copies = |piece: &str| (0..500).map(|at| piece.replace('@', &at.to_string())).collect::<String>();
    let alone = migrated(&PIECE.replace('@', "NUMBER")).unwrap().replace("NUMBER", "@");
    assert!(alone.contains("floor(") && alone.contains("[*]") && alone.contains("\"1\""), "{alone}");
    assert!(migrated(&copies(PIECE)).unwrap() == copies(&alone));
}
