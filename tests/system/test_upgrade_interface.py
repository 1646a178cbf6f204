"""Scripts, settings files, clients and programs that were written for an earlier release still work."""

import json

import pytest

from harness import BINARY, ROOT, Redis, free_port, source_file
from harness.description import closed
from harness.installing import build_consumer, compiler_of_the_build, install_libraries, run
from harness.provider import SigningKey, key_set
from harness.releases import RELEASES, BuildError, Release
from harness.surface import Surface, api_of, command_line_of

# It may have to build the release.
with_the_release = [pytest.mark.long, pytest.mark.timeout(1200)]


def test_every_command_and_flag_is_still_there(release):
    released = Surface.from_text((release.recorded / "command_line.jsonl").read_text())
    assert ("seckill", "sale", "create", "--pay-within", "with a value") in released.offers
    assert ("seckill", "migrate", "--dry-run", "alone") in released.offers
    assert (("seckill", "lock"), "argument 1") in released.demands

    assert released.broken_by(command_line_of(BINARY)) == []


@pytest.mark.parametrize("program", ["today's", pytest.param("its own", marks=with_the_release)])
def test_every_setting_is_still_accepted_from_a_file_and_from_the_environment(
    release, program, make_shop, tmp_path
):
    shop = make_shop(binary=BINARY if program == "today's" else release.build().binary)
    settings = json.loads((release.recorded / "settings.json").read_text())
    for section in ("redis", "rabbitmq", "mysql"):
        settings[section] |= {"url": shop.settings[section]["url"], "ca_file": ""}
    settings["admin"] |= {"token": shop.admin_token, "listen": f"127.0.0.1:{free_port()}"}
    settings["shop"] |= {"time_zone": "Asia/Shanghai", "jwt_secret": "s" * 32}
    if "login" in settings:
        (keys := tmp_path / "keys.json").write_bytes(key_set(SigningKey("first", "EdDSA")))
        settings["login"] |= {"jwks": str(keys), "issuer": "provider", "audience": "shop", "ca_file": ""}
        settings["draw"] |= {"beacon": "http://127.0.0.1:1"}
    values = {f"{section}_{key}": value for section, keys in settings.items() for key, value in keys.items()}
    assert len(values) >= 37
    assert [name for name, value in values.items() if value is None] == [], "give these a value above"
    variables = {f"SECKILL_{name.upper()}": json.dumps(value).strip('"') for name, value in values.items()}
    other_choices = {
        "SECKILL_RABBITMQ_FORMAT": "hmdp",
        "SECKILL_SHOP_LANGUAGE": "en",
        "SECKILL_SHOP_ID_COUNTER_DATE": "yyyyMMdd",
        "SECKILL_LOG_FORMAT": "json",
        "SECKILL_ADMIN_TOKENS": '[{name = "till", token = "the-token-of-our-till", '
        'scopes = ["read", "orders", "sales", "sessions"]}]',
    }
    shop.configure(**settings)
    (empty := tmp_path / "empty.toml").touch()

    for words, env in [([], {}), (["--config", empty], variables), ([], other_choices)]:
        assert shop.run("sale", "list", "--json", *words, env=env).ok().json == []


def description_of(release):
    return json.loads((release.recorded / "openapi.json").read_text())


def test_the_api_description_has_lost_nothing_and_demands_nothing_new(release, idle_shop):
    today = idle_shop.serve("gateway").http.get("/openapi.json").json
    assert api_of(description_of(release)).broken_by(api_of(today)) == []


def test_the_comparison_of_descriptions_allows_additions_and_names_each_break(release):
    released = description_of(release)
    later = closed(released)
    schemas = later["components"]["schemas"]
    schemas["Order"]["properties"]["note"] = {"type": "string", "description": "New, and always sent"}
    schemas["Order"]["required"].append("note")
    schemas["Payment"]["properties"]["card"] = {"type": "object", "required": ["number"]}
    schemas["OrderState"]["enum"].append("shipped")
    assert api_of(released).broken_by(api_of(later)) == []

    del later["paths"]["/healthz"]
    del later["paths"]["/user/me"]["get"]["responses"]["401"]
    del schemas["User"]["properties"]["icon"]
    schemas["SaleState"]["enum"].remove("paused")
    schemas["Payment"]["required"].append("amount")
    later["components"]["parameters"]["limit"]["required"] = True
    assert {
        "gone: GET /healthz",
        "gone: GET /user/me 401",
        "gone: GET /user/me 200 application/json data icon",
        'gone: GET /admin/sales/{id} 200 application/json data state = "paused"',
        "now required: POST /admin/orders/{orderId}/pay body application/json amount",
        "now required: GET /admin/sales query:limit",
    } <= set(api_of(released).broken_by(api_of(later)))


def test_the_comparison_sees_through_what_is_left_open_for_later_releases():
    today, later = (json.loads(source_file("openapi.json").read_text()) for _ in range(2))
    schemas = later["components"]["schemas"]
    later["paths"]["/user/me"]["get"]["responses"]["200"]["x-codes"] = ["paused"]
    schemas["SaleState"]["examples"].remove("paused")
    del schemas["DataOrCode"]["then"]["required"]
    del schemas["IntegerInput"]["anyOf"][1]
    assert {
        'gone: GET /user/me 200 application/json code = "busy"',
        'gone: GET /admin/sales/{id} 200 application/json data state = "paused"',
        "gone: GET /user/me 200 application/json data always",
        "gone: POST /voucher/seckill body application/json stock as string",
    } <= set(api_of(today).broken_by(api_of(later)))


@pytest.mark.slow
@pytest.mark.parametrize("libraries", ["today's", pytest.param("its own", marks=with_the_release)])
def test_a_program_written_for_the_released_headers_builds_and_runs(libraries, tmp_path):
    release = RELEASES[0]
    prefix = install_libraries(tmp_path / "prefix") if libraries == "today's" else release.build().prefix
    program = build_consumer(
        tmp_path,
        f"-DCONSUMER_SOURCE={ROOT}/tests/install/released/{release.version}.cpp",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        f"-DCMAKE_CXX_COMPILER={compiler_of_the_build()}",
    )
    with Redis(tmp_path / "redis") as redis:
        assert run(program, redis.url) == "limiter, redis and lock work as released\n"


def test_a_clone_without_the_commit_is_told_how_to_get_it():
    with pytest.raises(BuildError, match=r"commit 0000000.*git fetch --unshallow"):
        Release("0.0.0", "0" * 39 + "1").build()
