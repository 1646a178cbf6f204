"""SECKILL_<SECTION>_<KEY>_FILE names a file with the value, as Docker and Kubernetes mount secrets."""

import pytest

from harness import Client, run_seckill
from harness.reloading import hang_up
from harness.webhooks import Endpoint, variable

FIRST, SECOND = "the-first-token-in-a-file", "the-second-token-in-a-file"


def status_with(server, token):
    return Client(server.port, f"Bearer {token}").get("/admin/sales").status


def test_a_service_runs_on_files_alone_and_a_reload_reads_them_again(idle_shop, own, tmp_path):
    shop, endpoint = idle_shop, own(Endpoint())
    values = {
        f"SECKILL_{name.upper()}_URL": shop.settings[name]["url"] for name in ("redis", "rabbitmq", "mysql")
    }
    values |= {"SECKILL_ADMIN_TOKEN": FIRST} | variable(endpoint)
    for name, value in values.items():
        (tmp_path / name).write_text(f"{value}\n")
    files = {f"{name}_FILE": tmp_path / name for name in values}
    run_seckill("migrate", "--config", "/dev/null", env=files).ok()
    server, token_file = shop.serve(env=files), tmp_path / "SECKILL_ADMIN_TOKEN"
    assert [status_with(server, token) for token in (FIRST, shop.admin_token)] == [200, 401]

    for encoding, ending in (("utf-8", ""), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")):
        token_file.write_bytes(f"{SECOND}-{encoding}{ending}".encode(encoding))
        assert "changed=admin.token" in hang_up(server)
        assert [status_with(server, token) for token in (FIRST, f"{SECOND}-{encoding}")] == [401, 200]

    token_file.write_text("")
    assert "SECKILL_ADMIN_TOKEN_FILE: the file that it names is empty" in hang_up(server)
    assert status_with(server, f"{SECOND}-utf-16") == 200
    assert SECOND not in server.log


@pytest.mark.parametrize(
    ("variables", "content", "cause"),
    [
        ({"SECKILL_ADMIN_TOKEN_FILE": "hunter2-in-place-of-a-path"}, "", "cannot be read: No such file"),
        ({"SECKILL_ADMIN_TOKEN_FILE": "."}, "", "cannot be read: Is a directory"),
        ({"SECKILL_ADMIN_TOKEN_FILE": "/dev/zero"}, "", "has more than 64 KiB"),
        ({"SECKILL_ADMIN_TOKEN_FILE": "file"}, "hunter2", "admin.token must have at least 16"),
        ({"SECKILL_ADMIN_TOKEN_FILE": "file"}, f"hunter2\n{FIRST}", "has a control character"),
        ({"SECKILL_SHOP_JWT_SECRET_FILE": "file"}, "\n", "is empty"),
        ({"SECKILL_ADMIN_TOKEN_FILE": "file", "SECKILL_ADMIN_TOKEN": ""}, "hunter2", "at least 16"),
        ({"SECKILL_LOG_FILE": "file"}, "", "unknown key log.file"),
        ({"SECKILL_LOGIN_JWKS_FILE": "file"}, '{"keys":\n[]}', "without _FILE"),
        ({"SECKILL_ADMIN_TOKN_FILE": "file"}, FIRST, "did you mean SECKILL_ADMIN_TOKEN?"),
        ({"SECKILL_ADMIN_TOKEN_FILE": "file", "SECKILL_ADMIN_TOKEN": FIRST}, FIRST, "are both set"),
    ],
)
def test_a_wrong_file_is_refused_by_its_variable_and_nothing_is_quoted(tmp_path, variables, content, cause):
    (tmp_path / "file").write_text(content)
    result = run_seckill("migrate", "--config", "/dev/null", env=variables, cwd=tmp_path)
    assert result.status == 2
    assert cause in result.stderr
    assert next(iter(variables)) in result.stderr
    assert "hunter2" not in result.stderr
