"""A provider's tokens. Signing one takes far longer than checking it, so they are kept between runs."""

import uuid
from datetime import UTC, datetime
from pathlib import Path

from harness.provider import AUDIENCE, ISSUER, SigningKey, key_set

_EXPIRY = int(datetime(2037, 1, 1, tzinfo=UTC).timestamp())


class Tokens:
    """`count` RS256 tokens of a 2,048-bit key, each for another buyer whose subject is a UUID."""

    def __init__(self, cache: Path, count: int) -> None:
        self.file = cache / f"{count}.txt"
        """One `Authorization` header a line."""
        keys = cache / f"{count}.jwks.json"
        self.settings = {"jwks": str(keys), "issuer": ISSUER, "audience": AUDIENCE}
        if self.file.exists():
            return
        print(f"Signing {count:,} tokens", flush=True)
        cache.mkdir(parents=True, exist_ok=True)
        key = SigningKey("bench")
        keys.write_bytes(key_set(key))
        unfinished = self.file.with_suffix(".unfinished")
        unfinished.write_text("".join(f"Bearer {_sign(key, buyer)}\n" for buyer in range(count)))
        unfinished.rename(self.file)


def _sign(key: SigningKey, buyer: int) -> str:
    profile = {"name": f"Buyer {buyer}", "email": f"buyer{buyer}@shop.example", "groups": ["customers"]}
    token: str = key.token(str(uuid.uuid4()), exp=_EXPIRY, scope="openid profile email", **profile)
    return token
