"""A draw that a test publishes itself, and may then spoil."""

from .beacon import QUICKNET, SIGNATURES, WebServer
from .line import manifest_of, sha256
from .seckill import run_seckill

PATH = "/api/voucher/seckill/10/draw"
CLOSED = 1_700_000_000
SECRET = "5e" * 32


class Publisher(WebServer):
    """A sound draw with a beacon, until a test changes `draw` or `manifest`."""

    def __init__(self, entries=30, round_number=123):
        self.quantities = {sha256(str(number))[:20]: 1 + number % 3 for number in range(entries)}
        self.manifest = manifest_of(self.quantities)
        self.draw = {
            "commitment": sha256(SECRET),
            "entries": entries,
            "closedTime": "2023-11-15T06:13:20+08:00",
            "beaconChain": QUICKNET,
            "beaconRound": round_number,
            "secret": SECRET,
            "beaconSignature": SIGNATURES[round_number],
            "units": 10,
        }
        self.seal()
        routes = {
            PATH: lambda: {"success": True, "data": self.draw},
            f"{PATH}/manifest": lambda: self.manifest,
        }
        super().__init__(lambda path: (200, routes[path]()) if path in routes else (404, "<h1>Not here</h1>"))

    def seal(self):
        """Makes the hash and the seed fit the rest, as a careful cheat would."""
        self.draw["manifestHash"] = sha256(self.manifest)
        self.draw["seed"] = sha256(
            f"{self.draw['secret']}:{sha256(self.manifest)}:{self.draw['beaconSignature']}"
        )

    def verify(self, *words):
        return run_seckill("draw", "verify", self.url + PATH, *words)

    def mismatches(self, *words):
        result = self.verify("--json", *words)
        parts = [check["part"] for check in result.json["checks"] if check["result"] == "mismatch"]
        assert (result.status, result.json["verified"]) == ((1, False) if parts else (0, True)), result
        assert not parts or f"the {parts[0]} does not match" in result.stderr
        return parts
