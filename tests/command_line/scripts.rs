//! What the migration breaks in scripts, CI files and Dockerfiles.

use crate::LEGACY;
use crate::support::Tree;

/// The line and the message of each finding about the committed file `name`.
fn findings(name: &str, text: &str) -> Vec<(u64, String)> {
    let code =
        format!("{LEGACY}\nvariable \"version\" {{}}\n\nprovider \"null\" {{\n  version = \"~> 2.1\"\n}}\n");
    let tree = Tree::new(&[("app/main.tf", &code), (name, text)]);
    tree.commit();
    let report = tree.tflift(&["--write", "--format", "json"]).json();
    assert_eq!(tree.text(name), text);
    let found = report["findings"].as_array().unwrap().iter().filter(|it| it["path"] == name);
    found.map(|it| (it["line"].as_u64().unwrap(), it["message"].as_str().unwrap().to_owned())).collect()
}

#[test]
fn each_broken_line_is_reported_with_what_to_write() {
    let cases = [
        ("Dockerfile", "FROM hashicorp/terraform:0.11.14", "1.15.5"),
        ("Dockerfile.ci", "ARG TERRAFORM_VERSION=0.11.13", "1.15.5"),
        ("run.sh", "TERRAFORM_VERSION=${1:-\"0.11.13\"}", "1.15.5"),
        (".travis.yml", "  - wget https://releases.hashicorp.com/terraform/0.11.7/x.zip", "1.15.5"),
        (".github/workflows/plan.yml", "    tf_actions_version: '0.11.14'", "1.15.5"),
        ("Makefile", "\tterraform init -get-plugins=false", "`-get-plugins`"),
        ("Makefile", "\t@$(TERRAFORM) validate -check-variables=false", "`-check-variables`"),
        ("down.sh", "cd app && terraform destroy -force", "`-auto-approve`"),
        ("plan.sh", "terraform plan -out plan app", "`terraform -chdir=app plan`"),
        ("plan.sh", "terraform apply -var 'version=1'", "`-var version_=...`"),
        ("plan.sh", "export TF_VAR_version=1", "TF_VAR_version_"),
        ("ip.sh", "ssh \"admin@$(terraform output a)\"", "-raw"),
        ("ip.sh", "a=`terraform output -state=x a`", "-raw"),
        ("Makefile", "A = $(shell terraform output a)", "-raw"),
        ("all.sh", "terragrunt plan-all", "run --all"),
        ("all.sh", "terragrunt plan --terragrunt-non-interactive", "`--non-interactive`"),
    ];
    for (name, line, advice) in cases {
        for ending in ["\n", "\r\n"] {
            let found = findings(name, &format!("# first{ending}{line}{ending}"));
            assert!(matches!(&found[..], [(2, message)] if message.contains(advice)), "{line}: {found:?}");
        }
    }
}

#[test]
fn a_command_is_followed_over_continued_lines() {
    let found =
        findings("bin/deploy", "#!/bin/sh\nterraform init \\\n  -input=false \\\n  -get-plugins=true\n");
    assert!(matches!(&found[..], [(4, _)]), "{found:?}");
}

#[test]
fn look_alikes_are_left_alone() {
    let script = "\
        # terraform destroy -force\n\
        git push -force\n\
        terraform init -force-copy\n\
        terraform state push -force x.tfstate\n\
        terraform force-unlock -force 1\n\
        terraform plan -var a=1 -out app\n\
        terraform output a\n\
        a=$(terraform output -raw a)\n\
        all=$(terraform output -json | jq .a)\n\
        terraform-docs plan -module-depth=1\n\
        TFLINT_VERSION=0.11.2\n\
        docker run hashicorp/terraform:1.5.7\n\
        docker run example/app:0.11.14\n";
    assert_eq!(findings("run.sh", script), []);
    assert_eq!(findings("README.md", "terraform destroy -force\n"), []);
}

#[test]
fn only_tracked_files_count_and_a_later_run_reports_what_is_left() {
    let tree = Tree::new(&[("main.tf", LEGACY)]);
    tree.commit();
    tree.put("down.sh", "terraform destroy -force\n");
    tree.tflift(&["--write"]).exits(0);
    tree.commit();
    tree.tflift(&["--check"]).exits(1).says("down.sh:1:19");
    tree.tflift(&["--check", "--skip", "scripts"]).exits(0);
    tree.put("down.sh", "terraform destroy -auto-approve\n");
    tree.tflift(&["--check"]).exits(0);
}
