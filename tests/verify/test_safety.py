"""What a verification must never touch, and what it must not leave behind."""

from __future__ import annotations

import json
import os
import signal
import socketserver
import stat
import threading
import time

from estate import PROGRAMS, Estate
from runner import init

RESOURCE = 'resource "null_resource" "a" {\n  triggers {\n    on = true\n  }\n}\n'


class Backend(socketserver.TCPServer):
    """Stands in for a backend: counts the connections to it, and refuses each request."""

    connections = 0

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            assert isinstance(self.server, Backend)
            self.server.connections += 1
            self.request.recv(65536)
            self.request.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")


class Safety(Estate):
    def start_backend(self) -> tuple[Backend, dict[str, str]]:
        """The server, and the settings of an s3 backend that is at it."""
        server = Backend(("127.0.0.1", 0), Backend.Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server, {
            "bucket": "states",
            "key": "app",
            "region": "us-east-1",
            "access_key": "test",
            "secret_key": "test",
            "endpoint": f"http://127.0.0.1:{server.server_address[1]}",
            "force_path_style": "true",
            "skip_credentials_validation": "true",
            "skip_metadata_api_check": "true",
            "skip_requesting_account_id": "true",
        }

    def pull_state(self) -> None:
        self.write({"main.tf": RESOURCE})
        self.apply()
        (self.tree / "terraform.tfstate").rename(self.tree / "pulled.tfstate")

    def test_an_s3_backend_gets_no_request(self) -> None:
        server, settings = self.start_backend()
        self.pull_state()
        body = "".join(f'    {name} = "{value}"\n' for name, value in settings.items())
        self.write({"backend.tf": 'terraform {\n  backend "s3" {\n' + body + "  }\n}\n"})
        saved = {"version": 3, "serial": 1, "backend": {"type": "s3", "config": settings, "hash": 1}, "modules": []}
        self.write({".terraform/terraform.tfstate": json.dumps(saved)})
        env = {
            "TF_DATA_DIR": str(self.tree / ".terraform"),
            "TF_CLI_ARGS_init": "-migrate-state -force-copy -backend-config=bucket=states",
            "TF_CLI_ARGS_plan": "-destroy",
            "TF_LOG": "debug",
            "TF_LOG_PATH": str(self.tree / "terraform.log"),
        }
        for program in PROGRAMS:
            with self.subTest(program):
                report = self.report(0, "--state", "pulled.tfstate", program=program, env=env)
                self.assertEqual((report["verdict"], report["resources"]), ("unchanged", 1))
        self.assertIn("in the `s3` backend, which is never read", self.verify(0, env=env).out)
        self.assertEqual(server.connections, 0)

        # The server would have heard: Terraform itself does go there.
        (self.tree / "main.tf").unlink()
        init(self.tree, "terraform-1", "-reconfigure")
        self.assertGreater(server.connections, 0)

    def test_nor_does_a_backend_in_json_in_an_override_file_or_a_cloud_block(self) -> None:
        server, settings = self.start_backend()
        self.pull_state()
        cloud = {"hostname": f"127.0.0.1:{server.server_address[1]}", "organization": "o", "token": "t"}
        for name, setting in {
            "backend.tf.json": {"backend": {"s3": settings}},
            "zzz_override.tf.json": {"backend": {"s3": settings}},
            "cloud.tf.json": {"cloud": {**cloud, "workspaces": {"name": "app"}}},
        }.items():
            self.write({name: json.dumps({"terraform": setting})})
            for program in PROGRAMS:
                with self.subTest(name, program=program):
                    self.assertEqual(self.report(0, "--state", "pulled.tfstate", program=program)["resources"], 1)
            (self.tree / name).unlink()
        self.assertEqual(server.connections, 0)

    def test_a_data_source_cannot_write_through_a_link(self) -> None:
        self.write(
            {
                "build/keep": "",
                "root/main.tf": """
                    data "archive_file" "code" {
                      type        = "zip"
                      source_file = "main.tf"
                      output_path = "${path.cwd}/out/code.zip"
                    }
                    """,
            }
        )
        (self.tree / "root/out").symlink_to(self.tree / "build")
        self.apply("root")
        (self.tree / "build/code.zip").unlink()
        self.verify(0, "root")

    def test_an_interrupt_stops_terraform_and_removes_the_private_copy(self) -> None:
        started = self.top / "started"
        script = f'[ -z "$SLOW" ] || {{ echo $PPID > {started}; exec sleep 20; }}; echo {{}}\n'
        self.write({"slow.sh": script, "main.tf": 'data "external" "slow" {\n  program = ["sh", "slow.sh"]\n}\n'})
        self.apply()
        # A terminal signals the whole group, and a job's runner the one process.
        for send, number in ((os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)):
            started.write_text("")
            with self.subTest(number.name), self.start(env={"SLOW": "1"}) as process:
                while not started.read_text() and process.poll() is None:
                    time.sleep(0.05)
                [copy] = self.temporary.glob("tflift-*")
                self.assertEqual(stat.S_IMODE(copy.stat().st_mode), 0o700)
                send(process.pid, number)
                _, err = process.communicate()
                self.assertEqual((process.returncode, err.splitlines()[-1]), (2, "error: interrupted"))
                self.assertFalse(is_running(int(started.read_text())), "the provider was left running")


def is_running(pid: int) -> bool:
    try:
        with open(f"/proc/{pid}/stat") as status:
            return status.read().rsplit(") ", 1)[1][0] != "Z"
    except FileNotFoundError:
        return False
