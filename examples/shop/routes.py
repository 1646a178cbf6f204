"""The shop's web server. Purchases do not pass through it: the page sends them to seckill."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from wsgiref.types import WSGIApplication

import requests
from standardwebhooks import WebhookVerificationError
from werkzeug import Request, Response
from werkzeug.exceptions import BadRequest, Conflict, HTTPException, ServiceUnavailable, Unauthorized
from werkzeug.routing import Map, Rule
from werkzeug.utils import send_from_directory

from . import webhook
from .database import Database
from .login import Login
from .payments import Payments, open_units
from .provider import Provider
from .seckill import Refused, Seckill

_PAGE = Path(__file__).with_name("page")
_LARGEST_BODY = 4 * 2**20  # Room for a delivery of 1,000 events.
_LONGEST_FIELD = 100


class Offer(NamedTuple):
    """What the page needs to know before it can ask seckill."""

    seckill: str
    sale: int
    digits: int


@dataclass
class Shop:
    database: Database
    login: Login
    seckill: Seckill
    provider: Provider
    payments: Payments
    webhook_secret: str
    offer: Offer | None = None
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
                Rule("/orders/<int:order_id>/checkout", methods=["POST"], endpoint=self._check_out),
                Rule("/orders/<int:order_id>/refund", methods=["POST"], endpoint=self._begin_refund),
                Rule("/receipts", methods=["GET"], endpoint=self._receipts),
                Rule("/hooks/seckill", methods=["POST"], endpoint=self._hook),
                # A real provider has these on its own site: the buyer's page, and the merchant's dashboard.
                Rule("/provider/payments/<payment_id>/pay", methods=["POST"], endpoint=self._charge),
                Rule("/provider/payments/<payment_id>/refund", methods=["POST"], endpoint=self._reverse),
                Rule("/provider/ledger", methods=["GET"], endpoint=self._ledger),
                Rule(
                    "/provider/ledger/<int(max=999999999):number>/report",
                    methods=["POST"],
                    endpoint=self._report,
                ),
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
            except Refused as refusal:
                return _json({"error": str(refusal)}, 409)
            except requests.RequestException:
                return _json({"error": "Please try again. Nothing will happen twice."}, 503)
            return response

        return answer

    def _offer(self, _: Request) -> Response:
        if self.offer is None:
            raise ServiceUnavailable("The shop is still opening.")
        return _json(self.offer._asdict())

    def _sign_in(self, request: Request) -> Response:
        name, password = request.form.get("name", "").strip(), request.form.get("password", "")
        if not all(0 < len(field) <= _LONGEST_FIELD for field in (name, password)):
            raise BadRequest(f"A name and a password have 1 to {_LONGEST_FIELD} characters each.")
        return _json({"token": self.login.sign_in(name, password)})

    def _check_out(self, request: Request, order_id: int) -> Response:
        subject, order = self._buyer_and_order(request, order_id)
        return _json({"payAt": f"/provider/payments/{self.payments.check_out(subject, order)}/pay"})

    def _begin_refund(self, request: Request, order_id: int) -> Response:
        _, order = self._buyer_and_order(request, order_id)
        now = {"units": open_units(order), "refunded": order["refundedValue"]}
        if any(request.args.get(name, figure, type=int) != figure for name, figure in now.items()):
            raise Conflict("The order has changed since the page showed it.")
        self.seckill.begin_refund(order["orderId"])  # Its event sets the money going.
        return _json({})

    def _buyer_and_order(self, request: Request, order_id: int) -> tuple[str, Any]:
        token = _token(request)
        return self.login.subject_of(token), self.seckill.buyers_order(str(order_id), token)

    def _receipts(self, request: Request) -> Response:
        return _json(self.payments.receipts(self.login.subject_of(_token(request))))

    def _hook(self, request: Request) -> Response:
        try:
            webhook.receive(self.database, self.webhook_secret, request.get_data(), dict(request.headers))
        except WebhookVerificationError as error:
            raise Unauthorized(str(error)) from error
        return _json({})

    def _charge(self, request: Request, payment_id: str) -> Response:
        self.provider.charge(payment_id, by_hand="by-hand" in request.args)
        return _json({})

    def _reverse(self, _: Request, payment_id: str) -> Response:
        self.provider.refund(payment_id)
        return _json({})

    def _ledger(self, _: Request) -> Response:
        return _json([entry._asdict() for entry in self.provider.ledger()])

    def _report(self, _: Request, number: int) -> Response:
        self.provider.report(number, self.payments.take_report)
        return _json({})


def _file(request: Request, name: str = "index.html") -> Response:
    return send_from_directory(_PAGE, name, request.environ)


def _token(request: Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _json(body: object, status: int | None = 200) -> Response:
    return Response(json.dumps(body), status, {"Cache-Control": "no-store"}, mimetype="application/json")
