"""A draw that a test publishes itself, and may then spoil."""

from datetime import UTC, datetime

from .beacon import QUICKNET, SIGNATURES, WebServer, time_of
from .line import manifest_of, sha256
from .seckill import run_seckill

PATH = "/api/voucher/seckill/10/draw"
SECRET = "5e" * 32


class Publisher(WebServer):
    """A sound draw with a beacon, until a test changes `draw` or `manifest`."""

    def __init__(self, entries=30, round_number=123, certificate=None):
        self.quantities = {sha256(str(number))[:20]: 1 + number % 3 for number in range(entries)}
        self.manifest = manifest_of(self.quantities)
        self.draw = {
            "commitment": sha256(SECRET),
            "entries": entries,
            "beaconChain": QUICKNET,
            "beaconRound": round_number,
            "secret": SECRET,
            "beaconSignature": SIGNATURES[round_number],
            "units": 10,
        }
        self.close_at(time_of(round_number) - 60)
        self.seal()
        routes = {
            PATH: lambda: {"success": True, "data": self.draw},
            f"{PATH}/manifest": lambda: self.manifest,
        }
        super().__init__(
            lambda path: (200, routes[path]()) if path in routes else (404, "<h1>Not here</h1>"), certificate
        )

    def close_at(self, seconds):
        self.draw["closedTime"] = datetime.fromtimestamp(seconds, UTC).isoformat()

    def use_round(self, number, signature=None):
        """Draws anew with another round, or with None for no beacon."""
        self.draw |= {"beaconRound": number, "beaconSignature": signature or SIGNATURES.get(number, "")}
        self.seal()

    def announce(self):
        """Shows only what is published between the close and the draw. Returns the whole draw."""
        drawn = self.draw
        hidden = ("secret", "beaconSignature", "seed", "units")
        self.draw = {name: value for name, value in drawn.items() if name not in hidden}
        return drawn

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
        sound = all(check["result"] in ("ok", "none") for check in result.json["checks"])
        assert (result.status, result.json["verified"]) == ((0, True) if sound else (1, False)), result
        assert not parts or f"the {parts[0]} does not match" in result.stderr
        return parts
