"""The shop's login. It signs RS256 tokens and publishes its key, as an OpenID provider does."""

import secrets
import time
import uuid
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm
from werkzeug.exceptions import Unauthorized
from werkzeug.security import check_password_hash, generate_password_hash

from .database import Database

AUDIENCE = "example-shop"
_TOKEN_SECONDS = 3600


class Login:
    """Each start makes a new key, so customers then sign in again."""

    def __init__(self, database: Database, issuer: str) -> None:
        self._database = database
        self._issuer = issuer
        self._key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        self._key_id = secrets.token_hex(8)

    def key_set(self) -> dict[str, Any]:
        """The JWKS document that seckill fetches."""
        key = RSAAlgorithm.to_jwk(self._key.public_key(), as_dict=True)
        return {"keys": [key | {"kid": self._key_id, "alg": "RS256", "use": "sig"}]}

    def sign_in(self, name: str, password: str) -> str:
        """A token that both the shop and seckill accept. A new name opens an account."""
        account = name, str(uuid.uuid4()), generate_password_hash(password)
        with self._database.transaction() as sql:
            sql.execute("INSERT OR IGNORE INTO customers VALUES (?, ?, ?)", account)
            found = sql.execute("SELECT subject, password_hash FROM customers WHERE name = ?", [name])
            subject, password_hash = found.fetchone()
        if not check_password_hash(password_hash, password):
            raise Unauthorized("That name has another password.")
        expiry = int(time.time()) + _TOKEN_SECONDS
        claims = {"iss": self._issuer, "aud": AUDIENCE, "sub": subject, "name": name, "exp": expiry}
        return jwt.encode(claims, self._key, "RS256", headers={"kid": self._key_id})

    def subject_of(self, token: str) -> str:
        try:
            claims = jwt.decode(
                token, self._key.public_key(), ["RS256"], audience=AUDIENCE, issuer=self._issuer
            )
        except jwt.InvalidTokenError as error:
            raise Unauthorized("Please sign in again.") from error
        return str(claims["sub"])
