"""A stand-in for the Hub on loopback: it takes commits, and serves the files back."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import yaml

REPOSITORY = r"([\w-]+/[\w.-]+)"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, content, status=200, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def commit_of(self, name):
        return hashlib.sha1(repr(sorted(self.server.repositories[name])).encode()).hexdigest()

    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])), urlsplit(self.path).path
        if path == "/api/repos/create":
            name = "{organization}/{name}".format(**json.loads(body))
            self.server.repositories.setdefault(name, {})
            return self.reply({"url": f"{self.server.url}/{name}"})
        if path == "/api/validate-yaml":
            yaml.safe_load(json.loads(body)["content"].split("---")[1])
            return self.reply({})
        name, action = re.fullmatch(rf"/api/models/{REPOSITORY}/(\w+)/\w+", path).groups()
        if action == "preupload":
            files = [
                {**file, "uploadMode": "regular", "shouldIgnore": False} for file in json.loads(body)["files"]
            ]
            return self.reply({"files": files})
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                self.server.repositories[name][line["value"]["path"]] = base64.b64decode(
                    line["value"]["content"]
                )
        commit = self.commit_of(name)
        return self.reply({"commitUrl": f"{self.server.url}/{name}/commit/{commit}", "commitOid": commit})

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        name, rest = re.fullmatch(
            rf"(?:/api/models|/api/resolve-cache/models)?/{REPOSITORY}(.*)", path
        ).groups()
        if (files := self.server.repositories.get(name)) is None:
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        commit, oids = (
            self.commit_of(name),
            {file: hashlib.sha1(data).hexdigest() for file, data in files.items()},
        )
        if rest.startswith("/tree/"):
            folder = "".join(rest.split("/", 3)[3:])
            listed = [file for file in files if file.startswith(folder)]
            return self.reply(
                [{"type": "file", "path": f, "size": len(files[f]), "oid": oids[f]} for f in listed]
            )
        if not rest.startswith("/resolve/"):
            return self.reply(
                {"id": name, "sha": commit, "siblings": [{"rfilename": file} for file in files]}
            )
        if (file := rest.split("/", 3)[3]) not in files:
            return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit)
        return self.reply(files[file], ETag=f'"{oids[file]}"', X_Repo_Commit=commit)

    do_HEAD = do_GET


@contextmanager
def loopback_hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repositories, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
