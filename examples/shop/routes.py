"""The shop's web server. Purchases do not pass through it: the page sends them to seckill."""

import json
from dataclasses import dataclass
from pathlib import Path
from wsgiref.types import WSGIApplication

import requests
from standardwebhooks import WebhookVerificationError
from werkzeug import Request, Response
from werkzeug.exceptions import BadRequest, Conflict, HTTPException, ServiceUnavailable, Unauthorized
from werkzeug.routing import Map, Rule
from werkzeug.utils import send_from_directory

from . import payments, webhook
from .database import Database
from .login import Login
from .seckill import Refused, Seckill

_PAGE = Path(__file__).with_name("page")
_LARGEST_BODY = 4 * 2**20  # Room for a delivery of 1,000 events.
_LONGEST_FIELD = 100


@dataclass
class Shop:
    database: Database
    login: Login
    seckill: Seckill
    webhook_secret: str
    sale: int | None = None
    """None until seckill is up."""

    def application(self) -> WSGIApplication:
        routes = Map(
            [
                Rule("/", methods=["GET"], endpoint=_file),
                Rule("/page/<name>", methods=["GET"], endpoint=_file),
                Rule("/offer", methods=["GET"], endpoint=self._offer),
                Rule("/login", methods=["POST"], endpoint=self._sign_in),
                Rule(
                    "/.well-known/jwks.json", methods=["GET"], endpoint=lambda _: _json(self.login.key_set())
                ),
                Rule("/orders/<int:order_id>/pay", methods=["POST"], endpoint=self._pay),
                Rule("/receipts", methods=["GET"], endpoint=self._receipts),
                Rule("/hooks/seckill", methods=["POST"], endpoint=self._hook),
            ]
        )

        @Request.application
        def answer(request: Request) -> Response:
            request.max_content_length = _LARGEST_BODY
            try:
                handler, values = routes.bind_to_environ(request).match()
                response: Response = handler(request, **values)
            except HTTPException as error:
                return _json({"error": error.description}, error.code)
            return response

        return answer

    def _offer(self, _: Request) -> Response:
        if self.sale is None:
            raise ServiceUnavailable("The shop is still opening.")
        return _json({"seckill": self.seckill.url, "sale": self.sale})

    def _sign_in(self, request: Request) -> Response:
        name, password = request.form.get("name", "").strip(), request.form.get("password", "")
        if not all(0 < len(field) <= _LONGEST_FIELD for field in (name, password)):
            raise BadRequest(f"A name and a password have 1 to {_LONGEST_FIELD} characters each.")
        return _json({"token": self.login.sign_in(name, password)})

    def _pay(self, request: Request, order_id: int) -> Response:
        token = _token(request)
        subject = self.login.subject_of(token)
        try:
            payments.pay(self.database, self.seckill, order_id=order_id, subject=subject, token=token)
        except Refused as refusal:
            raise Conflict(str(refusal)) from refusal
        except requests.RequestException as error:
            raise ServiceUnavailable("Please try again. You will not be charged twice.") from error
        return _json({})

    def _receipts(self, request: Request) -> Response:
        return _json(payments.receipts(self.database, self.login.subject_of(_token(request))))

    def _hook(self, request: Request) -> Response:
        try:
            webhook.receive(self.database, self.webhook_secret, request.get_data(), dict(request.headers))
        except WebhookVerificationError as error:
            raise Unauthorized(str(error)) from error
        return _json({})


def _file(request: Request, name: str = "index.html") -> Response:
    return send_from_directory(_PAGE, name, request.environ)


def _token(request: Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _json(body: object, status: int | None = 200) -> Response:
    return Response(json.dumps(body), status, {"Cache-Control": "no-store"}, mimetype="application/json")
