"""No race, kill or lock loses a state."""

from __future__ import annotations

import json
import signal
from typing import Any

from harness import CONSUL, NEW, OLD, PRODUCER, ConsulEstate, reader_of
from runner import init, run

# 1.x cannot read a state with this module's name, so its hand-over takes two pushes.
UNREADABLE = 'module "3tier" {\n  source = "./tier"\n}\n'
TWO_PROVIDERS = PRODUCER + '\n    resource "random_id" "name" {\n      byte_length = 2\n    }\n'


def without_serial(state: Any) -> Any:
    return state | {"serial": 0}


class Safety(ConsulEstate):
    def add_unreadable(self) -> Any:
        self.write({"app/tier/main.tf": PRODUCER})
        self.add("app", UNREADABLE)
        self.migrate()
        return self.stored("app")

    def intruder(self, program: str, path: str) -> str:
        """A stand-in for `program` that lets another run write the state just before each push."""
        script = self.top / "intrude.py"
        script.write_text(
            "import re, urllib.request as web\n"
            f"url = 'http://{CONSUL}/v1/kv/{path}'\n"
            "text = web.urlopen(url + '?raw').read().decode().replace('small', 'raced')\n"
            "text = re.sub(r'(\"serial\": ?)(\\d+)', lambda it: it[1] + str(int(it[2]) + 1), text)\n"
            "web.urlopen(web.Request(url, text.encode(), method='PUT'))\n"
        )
        return self.wrap(program, "state push", f"python3 {script}")

    def test_an_apply_just_before_the_push_is_kept_and_spares_the_readers(self) -> None:
        self.add("network", TWO_PROVIDERS)
        self.add("app", reader_of("network"))
        self.migrate()
        statuses = self.statuses(2, "--write", new=self.intruder(NEW, "network"))
        self.assertEqual(statuses, {"network": "error", "app": "blocked"})
        self.assertIn("raced", json.dumps(self.stored("network")))
        self.assertEqual([self.stored(path)["version"] for path in ("network", "app")], [3, 3])

    def test_an_apply_before_either_of_two_pushes_is_kept(self) -> None:
        self.add_unreadable()
        self.cutover(2, "--write", old=self.intruder(OLD, "app"))
        self.assertIn("raced", json.dumps(self.stored("app")))
        self.assertIn('"3tier"', json.dumps(self.stored("app")))

        self.edit("app/tier/main.tf", '"small"', '"raced"')
        serial = self.stored("app")["serial"]
        self.cutover(2, "--write", new=self.intruder(NEW, "app"))
        self.assertEqual((self.stored("app")["version"], self.stored("app")["serial"]), (3, serial + 2))

    def test_an_apply_just_before_an_undo_is_kept(self) -> None:
        self.add("app", PRODUCER)
        self.migrate()
        self.cutover(0, "--write")
        self.cutover(2, "--undo", "--write", old=self.intruder(OLD, "app"))
        self.assertEqual(self.stored("app")["version"], 4)
        self.assertIn("raced", json.dumps(self.stored("app")))

    def test_after_kills_between_two_pushes_the_first_backup_is_restored(self) -> None:
        original = self.add_unreadable()
        killer = self.wrap(NEW, "state push", "kill -KILL $PPID; exit 1")
        self.cutover(-signal.SIGKILL, "--write", new=killer)
        self.assertNotIn('"3tier"', json.dumps(self.stored("app")))
        self.cutover(0, "--undo", "--write")
        self.assertEqual(without_serial(self.stored("app")), without_serial(original))

        self.cutover(-signal.SIGKILL, "--write", new=killer)
        self.cutover(-signal.SIGKILL, "--write", new=killer)
        self.cutover(0, "--write")
        self.assertEqual(self.stored("app")["version"], 4)
        self.cutover(0, "--undo", "--write")
        self.assertEqual(without_serial(self.stored("app")), without_serial(original))

    def test_a_held_lock_stops_the_push_but_not_the_rehearsal(self) -> None:
        self.add("app", PRODUCER)
        self.migrate()
        original = self.stored("app")
        lock = self.lock("app")
        self.assertEqual(self.statuses(0), {"app": "ready"})
        report = self.cutover(2, "--write").out
        self.assertIn("locked by `ci@runner`", report)
        self.assertIn(f"`{NEW} force-unlock {lock}`", report)
        self.assertEqual(self.stored("app"), original)

        init(self.tree / "app", NEW)
        self.succeed(run(self.tree / "app", NEW, "force-unlock", "-force", lock))
        self.assertEqual(self.statuses(0, "--write"), {"app": "done"})

    def test_backups_do_not_follow_a_link_out_of_the_tree(self) -> None:
        self.add("app", PRODUCER)
        self.migrate()
        original = self.stored("app")
        elsewhere = self.top / "elsewhere"
        elsewhere.mkdir()
        (self.tree / ".tflift").symlink_to(elsewhere)
        self.assertIn(".tflift is a link", self.cutover(2, "--write").out)
        self.assertEqual(list(elsewhere.iterdir()), [])
        self.assertEqual(self.stored("app"), original)

    def test_a_lock_that_a_kill_left_after_the_push_is_reported(self) -> None:
        self.add("app", PRODUCER)
        self.migrate()
        killer = self.wrap(NEW, "state push", f'{NEW} "$@"; kill -KILL $PPID; exit 1')
        self.cutover(-signal.SIGKILL, "--write", new=killer)
        pushed = self.stored("app")
        lock = self.lock("app")
        self.assertIn(f"force-unlock {lock}", self.cutover(2, "--write").out)
        self.assertEqual((pushed["version"], self.stored("app")), (4, pushed))

    def test_undo_is_refused_once_a_resource_has_changed(self) -> None:
        self.add("network", PRODUCER)
        self.add("app", reader_of("network"))
        self.add("other", PRODUCER)
        self.migrate()
        self.cutover(0, "--write")
        self.edit("app/main.tf", "source = ", 'size = "large"\n    source = ')
        self.apply("app", NEW)
        applied = self.stored("app")

        states = self.states(1, "--undo", "--write")
        statuses = {name: row["status"] for name, row in states.items()}
        self.assertEqual(statuses, {"app": "refused", "network": "blocked", "other": "done"})
        self.assertIn("null_resource.reader", states["app"]["notes"][0])
        self.assertEqual(self.stored("app"), applied)
        self.assertEqual([self.stored(path)["version"] for path in ("network", "other")], [4, 3])

        (self.tree / ".tflift").rename(self.top / "elsewhere")
        self.assertEqual(self.states(1, "--undo", "--only", "network")["network"]["detail"], "there is no backup")
