"""Which states a run takes, and what it says about them."""

from __future__ import annotations

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from harness import CONSUL, NEW, OLD, PRODUCER, ConsulEstate, backend, reader_of
from runner import TOOLCHAIN, run, tflift


class Denial(BaseHTTPRequestHandler):
    """A Consul that rejects every token."""

    def do_GET(self) -> None:
        self.send_response(403)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


class States(ConsulEstate):
    def test_only_keeps_to_one_root_which_waits_for_the_states_that_it_reads(self) -> None:
        self.add("network", PRODUCER)
        self.add("app", reader_of("network"))
        self.add("other", PRODUCER)
        # Outside git, this file marks the top of the estate.
        self.write({"tflift.toml": ""})
        self.migrate()
        self.assertEqual(self.statuses(1, "--write", "--only", "app"), {"app": "blocked", "network": "ready"})
        self.assertEqual(self.statuses(0, "--write", "--only", "network"), {"network": "done"})
        self.assertEqual([self.stored(path)["version"] for path in ("network", "app", "other")], [4, 3, 3])
        self.assertEqual(self.statuses(0, "--write", "app"), {"app": "done", "network": "done"})
        self.assertEqual(self.statuses(0, "--undo", "--write", "--only", "app"), {"app": "done"})
        self.assertEqual([self.stored(path)["version"] for path in ("network", "app", "other")], [4, 3, 3])
        self.assertIn("--only: . is not a root module", self.cutover(2, "--only", ".").err)

    def test_env_keeps_to_one_workspace(self) -> None:
        self.write({"app/backend.tf": backend("app"), "app/main.tf": PRODUCER})
        for workspace in ("staging", "prod"):
            self.apply("app", workspace=workspace)
        self.migrate()
        self.assertEqual(self.statuses(0, "--write", "--env", "staging"), {"app/staging": "done"})
        self.assertIn("`prd`", self.cutover(2, "--write", "--env", "prod", "--env", "prd").err)
        self.assertEqual([self.stored(f"app-env:{name}")["version"] for name in ("staging", "prod")], [4, 3])

        self.write({"tflift.toml": '[[states]]\nroots = ["app"]\nenvs = ["staging", "qa"]\nworkspace = "{env}"\n'})
        report = json.loads(self.cutover(0, "--format", "json").out)
        self.assertEqual(
            [(row["env"], row["status"]) for row in report["states"]], [("qa", "skipped"), ("staging", "done")]
        )
        self.assertIn("left out: `prod`", report["notes"][0])

    def test_a_change_is_traced_to_its_line_in_each_format(self) -> None:
        self.add("network", PRODUCER)
        self.add("app", reader_of("network"))
        self.edit("network/main.tf", '"small"', '"large"')
        states = self.states(1)
        self.assertEqual((states["app"]["status"], states["app"]["reads"][0]["root"]), ("blocked", "network"))
        attribute = states["network"]["changes"][0]["attributes"][0]
        self.assertEqual((attribute["path"], attribute["line"], attribute["after"]), ("network/main.tf", 3, "large"))
        self.assertIn("triggers.size (forces replacement)  network/main.tf:3", self.cutover(1).out)
        self.assertIn("| `app` |  | blocked | waits for `network` |", self.cutover(1, "--format", "markdown").out)

    def test_a_change_that_only_a_refresh_of_the_source_brings_stops_the_reader(self) -> None:
        self.add("network", PRODUCER + '\n    output "flags" {\n      value = "${map("on", "1")}"\n    }\n')
        self.add("app", reader_of("network").replace("id_text", 'flags["on"]'))
        self.migrate()
        self.edit("network/main.tf", '"1"', "true")
        self.assertEqual(self.statuses(1, "--write"), {"app": "changes", "network": "done"})
        # The source is now done, but not refreshed.
        self.assertIn("once 1.x has refreshed", self.cutover(1, "--write").out)

    def test_a_state_outside_the_estate_is_read_from_its_backend(self) -> None:
        self.add("network", PRODUCER)
        self.add("app", reader_of("network"))
        shutil.rmtree(self.tree / "network")
        self.assertEqual(self.statuses(0), {"app": "ready"})

    def test_each_state_gets_its_own_message_and_no_secret_shows(self) -> None:
        self.add("fine", PRODUCER)
        self.add("denied", PRODUCER)
        self.add("reader", reader_of("denied"))
        self.write({"partial/main.tf": 'terraform {\n  backend "consul" {}\n}\n'})
        with HTTPServer(("127.0.0.1", 0), Denial) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            self.addCleanup(server.shutdown)
            self.edit("denied/backend.tf", CONSUL, f'127.0.0.1:{server.server_port}"\n    access_token = "s3cr3t-value')
            states = self.states(2)
        statuses = {name: row["status"] for name, row in states.items()}
        self.assertEqual(statuses, {"denied": "error", "fine": "ready", "partial": "manual", "reader": "blocked"})
        self.assertIn("403", states["denied"]["error"]["output"])
        talkative = self.wrap(OLD, "init", "cat backend.tf.json >&2; exit 1")
        report = self.cutover(2, "--only", "denied", old=talkative).out
        self.assertIn('"access_token":"(sensitive)"', report)
        self.assertNotIn("s3cr3t-value", report)
        self.assertIn('`roots = ["partial"]`', states["partial"]["notes"][0])
        self.assertIn("--old-terraform: cannot find `missing`", self.cutover(2, old="missing").err)
        self.assertIn("name Terraform 0.11.14", self.cutover(2, old=NEW).err)

    def test_a_root_that_cannot_be_migrated_is_an_error_and_blocks_its_readers(self) -> None:
        self.add("broken", PRODUCER)
        self.add("reader", reader_of("broken"))
        self.add("frozen", PRODUCER)
        self.write({"broken/more.tf": 'resource "null_resource" {{\n'})
        statuses = self.statuses(2, "--exclude", "frozen/main.tf")
        self.assertEqual(statuses, {"broken": "error", "frozen": "error", "reader": "blocked"})

    def test_roots_that_read_each_other_are_handed_over(self) -> None:
        self.add("a", PRODUCER)
        self.add("b", PRODUCER + reader_of("a"))
        self.add("a", PRODUCER + reader_of("b"))
        self.migrate()
        states = self.states(0, "--write")
        self.assertEqual([self.stored(path)["version"] for path in "ab"], [4, 4])
        self.assertIn("cycle of reads", states["b"]["notes"][0])

    def test_a_provider_is_fetched_once(self) -> None:
        for root in ("a", "b", "c"):
            self.add(root, PRODUCER)
        settings = self.top / "terraformrc"
        settings.write_text(f'provider_installation {{\nfilesystem_mirror {{ path = "{TOOLCHAIN / "mirror"}" }}\n}}\n')
        log = self.top / "log"
        program = self.wrap(NEW, "init", f'exec {NEW} "$@" >> {log}')
        self.succeed(
            run(self.tree, "env", f"TF_CLI_CONFIG_FILE={settings}", tflift(), "cutover", "--terraform", program)
        )
        self.assertEqual(log.read_text().count("Installing hashicorp/null"), 1)
        self.assertEqual(log.read_text().count("from the shared cache"), 2)
