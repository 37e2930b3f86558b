"""An `s3` backend that assumes a role, whose arguments the migration moves into `assume_role`."""

from __future__ import annotations

import json
import os
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from unittest.mock import patch
from urllib.parse import parse_qs

from harness import PRODUCER, Estate
from runner import run

ROLE = "arn:aws:iam::123456789012:role/states"
ROLE_KEY = "ASIAROLEKEY"
CREDENTIALS = f"""<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>{ROLE_KEY}</AccessKeyId>
<SecretAccessKey>test</SecretAccessKey><SessionToken>test</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration>
</Credentials></AssumeRoleResult></AssumeRoleResponse>"""


class Aws(BaseHTTPRequestHandler):
    """STS, and a bucket with one object that only the role may use. 0.11 takes no endpoint for the STS call that
    assumes a role, so this is also the HTTPS proxy, and answers that call itself."""

    protocol_version = "HTTP/1.1"
    tls: ssl.SSLContext
    state = b""

    def do_CONNECT(self) -> None:
        self.send_response(200)
        self.end_headers()
        with self.tls.wrap_socket(self.connection, server_side=True) as inner:
            Aws(inner, self.client_address, self.server)
        self.close_connection = True

    def do_POST(self) -> None:
        form = parse_qs(self.body().decode())
        is_right = form.get("RoleArn") == [ROLE] and form.get("ExternalId") == ["team-42"]
        self.answer(200 if is_right else 403, CREDENTIALS.encode() if is_right else b"")

    def do_GET(self) -> None:
        if ROLE_KEY not in self.headers["Authorization"]:
            self.answer(403, b"<Error><Code>AccessDenied</Code></Error>")
        elif "app.tfstate" not in self.path:
            self.answer(200, b"<ListBucketResult></ListBucketResult>")
        elif Aws.state:
            self.answer(200, Aws.state)
        else:
            self.answer(404, b"<Error><Code>NoSuchKey</Code></Error>")

    do_HEAD = do_GET

    def do_PUT(self) -> None:
        body = self.body()
        if ROLE_KEY in self.headers["Authorization"]:
            Aws.state = body
        self.answer(200 if Aws.state is body else 403, b"")

    def body(self) -> bytes:
        return self.rfile.read(int(self.headers["Content-Length"]))

    def answer(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class Role(Estate):
    def start_aws(self) -> str:
        names = "subjectAltName=DNS:sts.amazonaws.com,DNS:sts.us-east-1.amazonaws.com"
        request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=sts", "-addext", names]
        self.succeed(run(self.top, "openssl", *request, "-keyout", "key.pem", "-out", "cert.pem"))
        Aws.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        Aws.tls.load_cert_chain(self.top / "cert.pem", self.top / "key.pem")
        server = ThreadingHTTPServer(("127.0.0.1", 0), Aws)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)

        url = f"http://127.0.0.1:{server.server_port}"
        variables = {"PATH": os.environ["PATH"], "TFLIFT": os.environ["TFLIFT"], "HOME": str(self.top)}
        variables |= {"HTTPS_PROXY": url, "SSL_CERT_FILE": str(self.top / "cert.pem"), "CHECKPOINT_DISABLE": "1"}
        variables |= {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"}
        environment = patch.dict(os.environ, variables, clear=True)
        environment.start()
        self.addCleanup(environment.stop)
        return url

    def stored(self) -> Any:
        return json.loads(Aws.state) | {"serial": 0}

    def test_both_programs_assume_the_role(self) -> None:
        block = f"""
            terraform {{
              backend "s3" {{
                bucket                      = "states"
                key                         = "app.tfstate"
                region                      = "us-east-1"
                role_arn                    = "{ROLE}"
                external_id                 = "team-42"
                endpoint                    = "{self.start_aws()}"
                force_path_style            = true
                skip_credentials_validation = true
                skip_metadata_api_check     = true
                skip_requesting_account_id  = true
              }}
            }}
        """
        self.write({"app/backend.tf": block, "app/main.tf": PRODUCER})
        self.apply("app")
        original = self.stored()
        self.assertEqual(self.statuses(0), {"app": "ready"})
        self.migrate()
        self.assertIn("assume_role = {", (self.tree / "app/backend.tf").read_text())
        self.cutover(0, "--write")
        self.assertEqual(self.stored()["version"], 4)
        self.cutover(0, "--undo", "--write")
        self.assertEqual(self.stored(), original)
