"""The API description, held against a running `seckill up --demo`."""

import contextlib
import json
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
import schemathesis
from schemathesis.specs.openapi import checks

from harness import ROOT, Up, eventually, source_file
from harness.description import closed, resolved, violations
from harness.webhooks import Endpoint, variable

DESCRIPTION = source_file("openapi.json")
CLOSED = closed(json.loads(DESCRIPTION.read_text()))
VOUCHER = {"shopId": 1, "title": "Tea", "subTitle": "Hot", "rules": "None", "payValue": 8, "actualValue": 9}
TERMS = {"stock": 4, "beginTime": "2020-01-01 00:00", "endTime": "2037-01-01 00:00", "payWithin": 3600}
SCOPES_OF_ACCESS = {
    "anyone": [],
    "buyer": [],
    "metrics": ["metrics", "read"],
    "one_order": ["read", "redeem"],
    "redeem": ["redeem", "orders"],
}
CONFORMANCE = [
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def endpoint():
    with contextlib.closing(Endpoint("mail", feeds=["orders", "line"])) as endpoint:
        yield endpoint


@pytest.fixture(scope="module")
def up(tmp_path_factory, endpoint):
    with contextlib.closing(Endpoint("dead")) as dead:
        webhooks = variable(dead, endpoint)
    with Up(tmp_path_factory.mktemp("openapi"), "--demo", env=webhooks) as up:
        yield up


class Caller:
    """Calls operations by their id, and holds each reply against the description."""

    def __init__(self, up):
        self.up = up
        self.warnings = []
        self.schema = schemathesis.openapi.from_dict(CLOSED)
        self.unseen = {found.ok().definition.raw["operationId"] for found in self.schema.get_all_operations()}

    def __call__(
        self, operation, /, *, token=None, code=None, status=None, query=None, body=None, key=None, **path
    ):
        media_type = "text/csv" if isinstance(body, str) else "application/json"
        content = {} if body is None else {"body": body, "media_type": media_type}
        case = self.schema.find_operation_by_id(operation).Case(path_parameters=path, query=query, **content)
        headers = {"Authorization": token or f"Bearer {self.up.admin_token}"}
        headers |= {"Idempotency-Key": key} if key else {}
        response = case.call_and_validate(
            base_url=self.up.url, headers=headers, checks=CONFORMANCE, allow_redirects=False
        )
        reply = response.json() if "json" in str(response.headers.get("content-type")) else {}
        assert reply.get("code") == code, reply
        self.warnings = reply.get("warnings", [])
        if status:
            assert response.status_code == status
        elif code is None:
            assert response.status_code < 400
            self.unseen.discard(operation)
        return reply.get("orderId", reply.get("data"))


def test_the_description_has_every_route_of_the_source_with_its_access():
    route = re.compile(r'Route\{\s*"(\w+)",\s*"(.+?)",\s*Access::(\w+)')
    source = "".join(file.read_text() for file in (ROOT / "src").rglob("*.cpp"))
    served = {(method.lower(), path): access for method, path, access in route.findall(source)}
    paths = json.loads(DESCRIPTION.read_text())["paths"]
    assert {(method, path) for path in paths for method in paths[path]} == served.keys()
    for (method, path), access in served.items():
        scopes = [scope for each in paths[path][method]["security"] for scope in each.get("admin", [])]
        assert scopes == SCOPES_OF_ACCESS.get(access, [access]), (method, path)


def sell_by_rules(call):
    rules = {"maxQuantity": 3, "campaign": "tea", "requiredGroup": "gold", "mayRebuy": False, "sku": "T-1"}
    sale, sister = (call("createSale", body=VOUCHER | TERMS | rules) for _ in range(2))
    ann, bo = (call("createSession", body={"subject": name, "groups": ["gold"]}) for name in ("ann", "bo"))
    guest = call("createSession", body={"subject": "guest"})
    assert call("getMe", token=ann)["groups"] == ["gold"]

    call("buy", token=guest, voucherId=sale, code="not_eligible")
    call("buy", token=ann, voucherId=sale, body={"quantity": 4}, code="over_limit")
    order = call("buy", token=ann, voucherId=sale, body={"quantity": 3})
    call("buy", token=bo, voucherId=sale, body={"quantity": 2}, code="not_enough")
    call("buy", token=ann, voucherId=sister, code="campaign_limit")
    assert [each["id"] for each in call("getPublicStatus", voucherId=sale)["sizes"]] == [sale, sister]
    assert call("getTime")["serverTime"]
    call("getMyOrder", token=ann, orderId=order, query={"wait": 5, "state": "paid"})
    call("joinLine", token=bo, voucherId=sale, code="no_line")
    call("cancelMyOrder", token=ann, orderId=order)
    call("buy", token=ann, voucherId=sale, code="forfeited")
    search = {"subject": "ann", "sku": "T-1", "from": "2020-01-01 00:00", "order": "newest"}
    assert [each["quantity"] for each in call("findOrders", query=search)] == [3]
    assert call("listEvents")[-1]["sku"] == "T-1"
    assert call("endSession", body={"token": guest}) == {"ended": True}

    assert call("editSale", id=sister, body={"status": 2, "payValue": 7})["state"] == "delisted"
    search = {"q": "Tea", "state": "delisted", "campaign": "tea", "sku": "T-1"}
    assert [each["id"] for each in call("listSales", query=search)] == [sister]
    call("deleteSale", id=sale, code="has_orders")
    call("deleteSale", id=sister)
    actions = call("listActions", query={"voucherId": sister})
    assert [each["action"] for each in actions] == ["delete", "edit", "create"]


def keep_the_books(call, buyer):
    sale = call("createSale", body=VOUCHER | TERMS | {"maxQuantity": 4, "campaign": "books"})
    order = call("buy", token=buyer, voucherId=sale, body={"quantity": 4})
    until = (datetime.now(UTC) + timedelta(hours=2)).isoformat()
    assert call("checkOutOrder", orderId=order, body={"until": until})["checkoutUntil"]
    call("cancelMyOrder", token=buyer, orderId=order, code="in_checkout")
    call("payOrder", orderId=order, body={"paymentId": "m1", "payMethod": "card"})

    call("payOrder", orderId=order, body={"paymentId": "m2"}, code="already_paid")
    assert call("listStrayPayments", query={"limit": 1})
    assert call("returnStrayPayment", body={"paymentId": "m2"})["returnTime"]
    call("returnStrayPayment", body={"paymentId": "m1"}, code="payment_reused")
    call("returnStrayPayment", body={"paymentId": "m3"}, code="no_such_payment")
    call("payOrder", orderId=order, body={"paymentId": "m2"}, code="payment_returned")

    call("unredeemOrder", orderId=order, code="not_redeemed")
    call("redeemOrder", orderId=order, body={"quantity": 2}, key="scan")
    call("unredeemOrder", orderId=order, body={"quantity": 1}, key="wrong scan")
    call("refundOrder", orderId=order, body={"quantity": 4}, code="not_enough")
    call("refundOrder", orderId=order, body={"quantity": 0, "amount": 33}, key="all", code="above_paid")
    call("refundOrder", orderId=order, body={"quantity": 1, "restock": False, "reason": "Torn"}, key="torn")

    assert call("callOffSale", id=sale, body={"reason": "Rain"})["state"] == "called_off"
    call("resumeSale", id=sale, code="called_off")
    assert call("getOrder", orderId=order)["history"][-1]["cause"] == "begin_refund"
    assert call("listActions", query={"voucherId": sale})[0]["action"] == "call_off"
    assert call("getTakings", query={"campaign": "books"})["netValue"] == 24
    for by in ("day", "sale"):
        assert call("getTakings", query={"by": by})
    call("findOrders", query={"campaign": "books", "paidFrom": "2020-01-01", "format": "csv"})
    assert "unredeem" in [event["cause"] for event in call("listEvents")]


def share_a_hall(call):
    call("getCampaign", name="hall", code="no_such_campaign")
    assert call("setCampaign", name="hall", body={"capacity": 5, "maxUnits": 3})["sales"] == []
    rules = {"campaign": "hall", "maxQuantity": 3, "requiredGroup": "gold", "groupUntil": "2021-01-01 00:00"}
    full, reduced = (call("createSale", body=VOUCHER | TERMS | rules) for _ in range(2))
    family = call("createSession", body={"subject": "family"})
    call("buy", token=family, voucherId=full, body={"quantity": 2})
    call("buy", token=family, voucherId=reduced, body={"quantity": 2}, code="campaign_limit")
    assert {"maxUnits", "groupUntil"} <= call("getOffer", voucherId=full).keys()
    eventually(lambda: call("getSale", id=full)["stored"] == 2)
    call("setCampaign", name="hall", body={"capacity": 1}, code="below_sold")
    assert call("getCampaign", name="hall")["stock"] == 3
    call("pauseCampaign", name="hall")
    call("resumeCampaign", name="hall")
    call("callOffCampaign", name="hall", body={"reason": "Rain"})
    call("resumeCampaign", name="hall", code="called_off")


def answer_for_a_buyer(call):
    sale = call("createSale", body=VOUCHER | TERMS | {"stock": 1, "waitList": True})
    eve, fay = (call("createSession", body={"subject": name}) for name in ("eve", "fay"))
    won, waiting = (call("joinLine", token=buyer, voucherId=sale) for buyer in (eve, fay))
    call("removeEntry", id=sale, ticket=won["ticket"], code="entry_has_won")
    call("removeEntry", id=sale, ticket="0" * 16, code="no_such_entry")
    assert call("removeEntry", id=sale, ticket=waiting["ticket"])["state"] == "left"
    assert call("listActions", query={"voucherId": sale})[0]["action"] == "remove_entry"

    call("banBuyer", subject="eve", body={"reason": "Resells"})
    assert all(call("getBuyer", subject="eve").values())
    assert call("liftBan", subject="eve") == {"lifted": True}
    call("eraseBuyer", subject="eve", code="has_open_orders")
    call("cancelOrder", orderId=won["orderId"])
    assert call("eraseBuyer", subject="eve") == {"orders": 1, "entries": 1, "logins": 1}
    assert call("getOrder", orderId=won["orderId"])["erased"]
    assert call("listEntries", id=sale, query={"state": "won"})[0]["erased"]
    for feed in ("orders", "line"):
        assert any("erased" in each for each in call("listEvents", query={"feed": feed, "limit": 1000}))


def rehearse(call):
    sale = call("createDemoSale", body={"kind": "sizes"})
    assert len(call("listCampaign", voucherId=sale)) == 3
    (buyer,) = call("createDemoSessions", body={"count": 1})
    call("payDemoOrder", token=buyer, orderId=call("buy", token=buyer, voucherId=sale))


def import_a_sheet(call):
    sheet = "sku,title,price,stock,beginTime,endTime\nT-2,Tea,19.99,5,2027-11-11,2027-11-13\n"
    call("importSales", body=sheet.replace("19.99", "19.999"), code="invalid")
    reports = [call("importSales", body=sheet, query=query) for query in ({"dryRun": "true"}, {}, {})]
    assert [report["sales"][0]["result"] for report in reports] == ["new", "created", "exists"]


def draw(call, buyers):
    def after(seconds):
        return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()

    sale = call("createSale", body=VOUCHER | TERMS | {"stock": 1, "drawTime": after(3600)})
    assert call("getOffer", voucherId=sale)["state"] == "taking_entries"
    call("buy", token=buyers[0], voucherId=sale, code="draw_pending")
    call("getMyEntry", token=buyers[0], voucherId=sale, code="no_entry")
    for buyer in buyers[:3]:
        assert call("joinLine", token=buyer, voucherId=sale, body={"quantity": 1})["state"] == "entered"
    assert call("leaveLine", token=buyers[2], voucherId=sale)["state"] == "left"
    assert "seed" not in call("getDraw", voucherId=sale)
    call("getManifest", voucherId=sale, code="draw_pending")

    def states():
        return sorted(call("getMyEntry", token=buyer, voucherId=sale)["state"] for buyer in buyers[:2])

    call("editSale", id=sale, body={"drawTime": after(3)})
    eventually(lambda: states() == ["waiting", "won"])
    assert call("getDraw", voucherId=sale)["entries"] == 2
    call("getManifest", voucherId=sale)
    call("editSale", id=sale, body={"drawTime": after(3600)}, code="draw_closed")
    assert [each["place"] for each in call("listEntries", id=sale)] == [1]
    assert len(call("listEntries", id=sale, query={"state": "all"})) == 3
    eventually(lambda: "won" in [each["state"] for each in call("listEvents", query={"feed": "line"})])


def look_after_the_service(call, sale):
    call("getDraw", voucherId=sale, code="no_draw")
    call("listEvents", query={"after": "1000000"}, code="cursor_ahead")
    assert call("settleSale", id=sale)["userIds"] == []
    assert call("repairSale", id=sale, body={"stock": 2})["stock"] == 2
    assert call("listSetAside") == []
    assert call("getStatus")["mysql"]
    assert call("getCall", idempotencyKey="never-sent") == {"made": False}
    assert {finding["server"] for finding in call("runDoctor")} >= {"mysql", "rabbitmq"}
    assert call("listParked") == []
    assert call("replayParked") == call("discardParked") == {"taken": 0, "left": 0}
    assert call("getRecovery")["settled"]
    assert call("getRecovery")["journal"]["bytes"] > 0
    assert call("acceptLoss")["losses"] == []
    eventually(lambda: call("listWebhooks")[0]["state"] == "failing")
    assert [each["name"] for each in call("listWebhooks")] == ["dead", "mail", "mail:line"]
    call("listSales", query={"colour": "red"})
    assert call.warnings[0].startswith("colour was ignored")


def check_the_deliveries(endpoint):
    def kinds():
        return {json.loads(visit.body)["type"] for visit in endpoint.accepted[:]}

    eventually(lambda: kinds() == CLOSED["webhooks"].keys())
    for visit in endpoint.accepted[:]:
        body = json.loads(visit.body)
        assert violations(CLOSED, ("webhooks", body["type"], "post", "requestBody"), body) == []
        for parameter in CLOSED["webhooks"][body["type"]]["post"]["parameters"]:
            assert resolved(CLOSED, parameter)["name"] in visit.headers


def test_every_operation_succeeds_as_described(up, endpoint):
    """Generated requests rarely name a real order, so this story takes each route to its success."""
    call = Caller(up)
    call.schema.validate()

    call("createVoucher", body=VOUCHER | {"shopId": 2**53 + 1})
    assert call("listVouchers", shopId=2**53 + 1)[0]["shopIdText"]
    sale = call("createSale", body=VOUCHER | TERMS)
    buyers = [call("createSession", body={"id": user, "nickName": "小鱼"}) for user in range(7, 12)]
    ann, _, cy, di, late = buyers
    first, second, third, fourth = (call("buy", token=buyer, voucherId=sale) for buyer in buyers[:4])
    call("buy", token=ann, voucherId=sale, code="duplicate")
    call("buy", token=late, voucherId=sale, code="sold_out")

    call("redeemOrder", orderId=first, code="not_paid")
    call("payOrder", orderId=first, body={"paymentId": "p1", "payType": 3, "amount": 8})
    call("cancelMyOrder", token=ann, orderId=first, code="already_paid")
    call("redeemOrder", orderId=first, body={"checked": True})
    call("refundOrder", orderId=first, code="already_redeemed")
    call("payOrder", orderId=second, body={"paymentId": "p2"})
    assert call("refundOrder", orderId=second) == call("refundOrder", orderId=second)
    call("cancelMyOrder", token=cy, orderId=third)
    call("cancelOrder", orderId=fourth)
    call("payOrder", orderId=fourth, body={"paymentId": "p4"}, code="order_ended")

    call("getMe", token=ann)
    call("getMe", token="nobody", status=401)
    call("getStatus", token="Bearer nobody", code="unauthorized")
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
    for name in ("findConsole", "getConsole", "findDemo", "getDemo", "findDrawPage", "getDrawPage"):
        call(name)
    call("enterDemo")
    call("getConsoleFile", file="main.js")
    call("getDemoFile", file="demo.css")
    call("getDrawPageFile", file="theme.css")

    rehearse(call)
    sell_by_rules(call)
    keep_the_books(call, ann)
    share_a_hall(call)
    answer_for_a_buyer(call)
    import_a_sheet(call)
    draw(call, buyers)
    look_after_the_service(call, sale)
    assert call.unseen == set()
    check_the_deliveries(endpoint)


@pytest.mark.slow
@pytest.mark.parametrize("phases", ["examples,fuzzing", pytest.param("coverage", marks=pytest.mark.long)])
def test_schemathesis_finds_no_mismatch(up, tmp_path, phases):
    (buyer,) = up.http.post("/demo/sessions", {"count": 1}).ok()
    (tmp_path / "schemathesis.toml").write_text(f"""
        [auth.openapi.admin]
        bearer = "{up.admin_token}"
        [auth.openapi.buyer]
        api_key = "{buyer}"
        # A schema cannot say that a sale must end after it begins, or that an id must fit 63 bits.
        [checks.positive_data_acceptance]
        expected-statuses = ["2xx", "307", "308", "400", "401", "403", "404", "409", "503"]
        # A poll reads its `state` only with `wait`.
        [[operations]]
        include-operation-id = ["getMyOrder", "getMyOrderInSale", "getMyEntry"]
        parameters = {{ wait = 0 }}
    """)
    (tmp_path / "closed.json").write_text(json.dumps(CLOSED))
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        "closed.json",
        f"--url={up.url}",
        "--no-color",
    ]
    command += [f"--phases={phases}", "--max-examples=5", "--seed=1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-20_000:] + done.stderr


def test_the_service_serves_this_description(up):
    assert up.http.get("/openapi.json").body == DESCRIPTION.read_bytes()
