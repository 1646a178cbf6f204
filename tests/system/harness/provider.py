"""A login provider, whose keys and tokens PyJWT makes."""

import json
import time

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from .website import Website

ISSUER = "https://id.example/"
AUDIENCE = "shop"


class SigningKey:
    def __init__(self, kid, algorithm="RS256", bits=2048):
        self.kid = kid
        self.algorithm = algorithm
        self.private = {
            "RS256": lambda: rsa.generate_private_key(65537, bits),
            "PS256": lambda: rsa.generate_private_key(65537, bits),
            "ES384": lambda: ec.generate_private_key(ec.SECP384R1()),
            "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
            "EdDSA": ed25519.Ed25519PrivateKey.generate,
        }[algorithm]()
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(self.private.public_key(), as_dict=True)
        self.jwk = public | {"kid": kid, "alg": algorithm, "use": "sig"}

    def token(self, sub="ann", *, header=None, **claims):
        """A good token, unless `claims` or `header` spoil it. None leaves a member out."""
        claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": sub, "exp": int(time.time()) + 3600} | claims
        return jwt.api_jws.encode(
            json.dumps(_without_none(claims)).encode(),
            self.private,
            self.algorithm,
            _without_none({"kid": self.kid} | (header or {})),
        )


def key_set(*keys):
    """The JWKS document of `SigningKey`s and plain JWKs."""
    return json.dumps({"keys": [getattr(key, "jwk", key) for key in keys]}).encode()


class Provider(Website):
    """Publishes `keys`, which a test may replace. `settings` is a shop's [login] section for it."""

    def __init__(self, *keys, tls=None):
        self.keys = list(keys)
        super().__init__(self.publish, tls)
        self.settings = {"jwks": f"{self.url}/keys", "issuer": ISSUER, "audience": AUDIENCE}

    def publish(self, visit):
        return 200, {"Content-Type": "application/json"}, key_set(*self.keys)


def _without_none(members):
    return {name: value for name, value in members.items() if value is not None}
