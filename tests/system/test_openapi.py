"""The API description, held against a running `seckill up --demo`."""

import json
import re
import subprocess
import sys

import pytest
import schemathesis
from schemathesis.specs.openapi import checks

from harness import ROOT, Up, eventually, source_file

DESCRIPTION = source_file("openapi.json")
VOUCHER = {"shopId": 1, "title": "Tea", "subTitle": "Hot", "rules": "None", "payValue": 8, "actualValue": 9}
TERMS = {"stock": 4, "beginTime": "2020-01-01 00:00", "endTime": "2037-01-01 00:00", "payWithin": 3600}
CONFORMANCE = [
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("openapi"), "--demo") as up:
        yield up


class Caller:
    """Calls operations by their id, and holds each reply against the description."""

    def __init__(self, up):
        self.up = up
        self.schema = schemathesis.openapi.from_path(DESCRIPTION)
        self.unseen = {found.ok().definition.raw["operationId"] for found in self.schema.get_all_operations()}

    def __call__(self, name, *, token=None, code=None, query=None, body=None, **path):
        content = {} if body is None else {"body": body, "media_type": "application/json"}
        case = self.schema.find_operation_by_id(name).Case(path_parameters=path, query=query, **content)
        headers = {"Authorization": token or f"Bearer {self.up.admin_token}"}
        response = case.call_and_validate(
            base_url=self.up.url, headers=headers, checks=CONFORMANCE, allow_redirects=False
        )
        reply = response.json() if "json" in str(response.headers.get("content-type")) else {}
        assert reply.get("code") == code, reply
        if code is None:
            assert response.status_code < 400
            self.unseen.discard(name)
        return reply.get("orderId", reply.get("data"))


def test_the_description_has_every_route_of_the_source_with_its_access():
    route = re.compile(r'Route\{\s*"(\w+)",\s*"(.+?)",\s*Access::(\w+)')
    source = "".join(file.read_text() for file in (ROOT / "src").rglob("*.cpp"))
    served = {(method.lower(), path): access for method, path, access in route.findall(source)}
    paths = json.loads(DESCRIPTION.read_text())["paths"]
    assert {(method, path) for path in paths for method in paths[path]} == served.keys()
    for (method, path), access in served.items():
        scopes = [scope for each in paths[path][method]["security"] for scope in each.get("admin", [])]
        assert scopes == ([] if access in ("anyone", "buyer") else [access]), (method, path)


def test_every_operation_succeeds_as_described(up):
    """Generated requests rarely name a real order, so this story takes each route to its success."""
    call = Caller(up)
    call.schema.validate()
    assert up.http.get("/openapi.json").body == DESCRIPTION.read_bytes()
    call("createVoucher", body=VOUCHER)
    sale = call("createSale", body=VOUCHER | TERMS)
    buyers = [call("createSession", body={"id": 7, "nickName": "小鱼"})]
    buyers += call("createDemoSessions", body={"count": 4})
    ann, bo, cy, di, late = buyers
    first, second, third, fourth = (call("buy", token=buyer, voucherId=sale) for buyer in buyers[:4])
    call("buy", token=ann, voucherId=sale, code="duplicate")
    call("buy", token=late, voucherId=sale, code="sold_out")

    call("redeemOrder", orderId=first, code="not_paid")
    call("payOrder", orderId=first, body={"paymentId": "p1", "payType": 3, "amount": 8})
    call("cancelMyOrder", token=ann, orderId=first, code="already_paid")
    call("redeemOrder", orderId=first)
    call("refundOrder", orderId=first, code="already_redeemed")
    call("payDemoOrder", token=bo, orderId=second)
    call("refundOrder", orderId=second)
    call("cancelMyOrder", token=cy, orderId=third)
    call("cancelOrder", orderId=fourth)
    call("payOrder", orderId=fourth, body={"paymentId": "p4"}, code="order_ended")

    call("getMe", token=ann)
    call("getMyOrder", token=ann, orderId=first)
    call("getMyOrderInSale", token=ann, voucherId=sale)
    call("getMyOrder", token=di, orderId=first, code="no_such_order")
    call("getOffer", voucherId=sale)
    assert call("listMyOrders", token=ann, query={"limit": 1})
    assert call("listVouchers", shopId=1)
    assert call("getOrder", orderId=first)["history"]
    assert call("findOrders", query={"voucherId": sale, "limit": 2})
    assert call("listSaleOrders", id=sale)
    call("listSaleOrders", id=sale, query={"format": "csv"})
    assert call("listEvents")
    assert call("listSales")
    eventually(lambda: call("getActivity", id=sale)["points"])

    call("editSale", id=sale, body={"title": "Green tea", "subTitle": None})
    call("restockSale", id=sale, body={"delta": 1})
    call("restockSale", id=sale, body={"delta": -5}, code="below_sold")
    for name in ("getSale", "pauseSale", "resumeSale", "auditSale", "repairSale"):
        call(name, id=sale)
    for name in ("getMetrics", "getHealth", "getReadiness", "getDescription"):
        call(name)
    for name in ("findConsole", "getConsole", "findDemo", "getDemo"):
        call(name)
    call("getConsoleFile", file="main.js")
    call("getDemoFile", file="demo.css")
    assert call.unseen == set()


def test_schemathesis_finds_no_mismatch(up, tmp_path):
    (buyer,) = up.http.post("/demo/sessions", {"count": 1}).ok()
    (tmp_path / "schemathesis.toml").write_text(f"""
        [auth.openapi.admin]
        bearer = "{up.admin_token}"
        [auth.openapi.buyer]
        api_key = "{buyer}"
        # A schema cannot say that a sale must end after it begins, or that an id must fit 63 bits.
        [checks.positive_data_acceptance]
        expected-statuses = ["2xx", "308", "400", "401", "403", "404", "409", "503"]
    """)
    command = [sys.executable, "-m", "schemathesis.cli", "run", DESCRIPTION, f"--url={up.url}", "--no-color"]
    command += ["--phases=examples,coverage,fuzzing", "--max-examples=5", "--seed=1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-20_000:] + done.stderr
