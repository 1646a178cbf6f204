import http.client
import json as jsonlib
from functools import cached_property


class Reply:
    """An HTTP reply, with the fields of hmdp's envelope as attributes."""

    def __init__(self, status, headers, body):
        self.status = status
        self.headers = headers
        self.body = body

    @property
    def text(self):
        return self.body.decode()

    @cached_property
    def json(self):
        return jsonlib.loads(self.body) if self.body else {}

    @property
    def success(self):
        return self.json.get("success") is True

    @property
    def code(self):
        return self.json.get("code")

    @property
    def message(self):
        return self.json.get("errorMsg")

    @property
    def data(self):
        return self.json.get("data")

    @property
    def state(self):
        """The state of the order or sale in the reply."""
        return (self.data if isinstance(self.data, dict) else self.json).get("state")

    def ok(self):
        """The data of a reply that must be a success."""
        assert self.status == 200, self
        assert self.success, self
        return self.data

    def __repr__(self):
        return f"<{self.status} {self.body[:500].decode(errors='replace')}>"


class Client:
    """Sends each request on a connection of its own, so threads may share it."""

    def __init__(self, port, authorization=None):
        self.port = port
        self.authorization = authorization

    def request(self, method, path, json=None, *, body=None, headers=None, timeout=60):
        sent = {"Authorization": self.authorization} if self.authorization else {}
        if json is not None:
            body = jsonlib.dumps(json, ensure_ascii=False)
        if body is not None:
            sent["Content-Type"] = "application/json"
        sent |= {name.title(): value for name, value in (headers or {}).items()}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=timeout)
        try:
            connection.request(method, path, body.encode() if isinstance(body, str) else body, sent)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, json=None, **options):
        return self.request("POST", path, json, **options)

    def patch(self, path, json=None, **options):
        return self.request("PATCH", path, json, **options)
