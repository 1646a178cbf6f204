"""`seckill up`: private servers that keep their data, come back when they die, and end with it."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pika
import pytest
import redis

from harness import Client, Up, eventually, free_port, run_seckill

AWKWARD_FOLDER = "my 秒杀 sale's data/" + "x" * 120


def processes():
    """{pid: (name, session)} of everything alive."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            head, _, tail = path.read_text().rpartition(") ")
        except OSError:
            continue
        state, _, _, session = tail.split()[:4]
        if state != "Z":
            found[int(path.parent.name)] = (head.partition("(")[2], int(session))
    return found


def family(up):
    """{pid: name} of all that `up` started: those in its session, and those that work in its folder."""

    def works_there(pid):
        try:
            return Path(f"/proc/{pid}/cwd").readlink().is_relative_to(up.data)
        except OSError:
            return False

    return {
        pid: name for pid, (name, session) in processes().items() if session == up.pid or works_there(pid)
    }


def pids_of(up, name):
    return {pid for pid, found in family(up).items() if found == name}


def server_of(up, section):
    return urlsplit(up.settings[section]["url"])


def buy_and_store(up, sale, buyer):
    def won():
        token = up.admin.post("/admin/sessions", {"id": buyer}).ok()
        return Client(up.port, token).post(f"/voucher-order/seckill/{sale}").json.get("orderId")

    order = eventually(won, 120)
    eventually(lambda: up.admin.get(f"/admin/orders/{order}").state == "unpaid", 120)
    return order


def lasting_sale(up):
    window = {"beginTime": "2020-01-01 00:00", "endTime": "2037-01-01 00:00"}
    voucher = {"title": "Lasting", "payValue": 1, "actualValue": 2, "stock": 10} | window
    return up.admin.post("/voucher/seckill", voucher).ok()


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("up"), "--demo", data=AWKWARD_FOLDER) as running:
        yield running


def test_the_printed_curl_line_buys_a_voucher(up):
    curl = shlex.split(re.search(r"^ *(curl .*)$", up.output, re.MULTILINE)[1])
    reply = json.loads(subprocess.check_output([*curl, "--silent", "--noproxy", "*"]))
    assert reply["success"]
    eventually(lambda: up.sql(f"SELECT 1 FROM tb_voucher_order WHERE id = {reply['orderId']}"))


def test_the_printed_pages_are_served(up):
    pages = re.findall(rf"^\w.*  {up.url}(/\S+)$", up.output, re.MULTILINE)
    assert {"/console/", "/demo/", f"/demo/?sale={up.demo_sale}"} <= set(pages)
    assert {up.http.get(page).status for page in pages} == {200}


def test_the_demo_has_a_race_a_wait_list_and_a_draw(up):
    printed = re.findall(r"^A (.+?) +http\S+sale=(\d+)$", up.output, re.MULTILINE)
    offers = {kind: up.http.get(f"/voucher/seckill/{sale}").ok() for kind, sale in printed}
    assert {kind: (offer["state"], offer["waitList"]) for kind, offer in offers.items()} == {
        "race": ("open", False),
        "wait list": ("open", True),
        "draw": ("taking_entries", True),
    }


@pytest.mark.parametrize("wrong", [{"kind": "raffle"}, {"stock": 1001}, {"payWithin": 0}, {"drawsIn": 3601}])
def test_a_demo_sale_that_cannot_be_names_the_field(up, wrong):
    reply = up.http.post("/demo/sales", {"kind": "draw"} | wrong)
    assert (reply.status, [reply.json["field"]]) == (400, list(wrong))


def test_other_commands_find_the_settings_from_any_folder(up):
    assert str(up.demo_sale) in up.run("sale", "show", up.demo_sale, cwd="/").ok().stdout


def test_a_second_up_in_the_folder_is_refused(up):
    second = up.run("up", "--dir", up.data, "--port", free_port())
    assert second.status == 1
    assert f"already running in {up.data} (process {up.pid})" in second.stderr
    assert up.http.get("/readyz").status == 200


def test_no_server_lets_anyone_in_without_the_password(up):
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", server_of(up, "redis").port, protocol=2, retry=None).ping()
    with pytest.raises(pika.exceptions.ProbableAuthenticationError):  # pika signs in as guest.
        pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1", server_of(up, "rabbitmq").port))
    accounts = [json.loads(row[0]) for row in up.sql("SELECT priv FROM mysql.global_priv")]
    assert all(account.get("account_locked") or account["authentication_string"] for account in accounts)


def test_secrets_stay_in_private_files(up):
    secrets = [up.admin_token, *(server_of(up, name).password for name in ("redis", "rabbitmq", "mysql"))]
    public = up.log + "".join(Path(f"/proc/{pid}/cmdline").read_text() for pid in family(up))
    assert not [secret for secret in secrets if secret in public]
    assert not [path for path in (up.data, *up.data.iterdir()) if path.stat().st_mode & 0o077]


def test_everything_listens_on_loopback_only(up):
    sockets = {
        os.readlink(link) for pid in family(up) for link in Path(f"/proc/{pid}/fd").iterdir() if link.exists()
    }
    tables = [path.read_text() for path in Path("/proc/net").glob("tcp*")]
    rows = [line.split() for table in tables for line in table.splitlines()[1:]]
    listening = [
        row[1].partition(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets
    ]
    assert listening.count("0100007F") == 6
    assert set(listening) <= {"0100007F", "00000000000000000000000001000000"}


def test_the_servers_are_durable(up):
    client = redis.Redis.from_url(up.settings["redis"]["url"], decode_responses=True, protocol=2)
    assert client.config_get("appendonly", "appendfsync") == {"appendonly": "yes", "appendfsync": "always"}
    assert up.sql("SELECT @@innodb_flush_log_at_trx_commit") == ((1,),)


@pytest.mark.slow
def test_servers_that_die_are_started_again(up):
    sale = lasting_sale(up)
    names = ("redis-server", "mariadbd", "beam.smp", "epmd")
    killed = {pid for name in names for pid in pids_of(up, name)}
    assert len(killed) == len(names)
    for pid in killed:
        os.kill(pid, signal.SIGKILL)

    eventually(lambda: all(pids_of(up, name) - killed for name in names))
    buy_and_store(up, sale, buyer=1)
    assert "restarting a server" in up.output
    eventually(lambda: up.run("audit", sale).ok())


@pytest.mark.slow
def test_nothing_outlives_a_kill_and_the_next_start_keeps_data_and_edits(up):
    sale = lasting_sale(up)
    order = buy_and_store(up, sale, buyer=2)
    token, redis_port = up.admin_token, server_of(up, "redis").port
    assert len(family(up)) > 5
    up.kill()
    eventually(lambda: not family(up))

    edit = '\n# Mine.\n[shop]\nlanguage = "en"\n'
    up.config.write_bytes((up.config.read_text() + edit).replace("\n", "\r\n").encode("utf-8-sig"))
    with socket.create_server(("127.0.0.1", redis_port)):
        up.start()

    assert server_of(up, "redis").port != redis_port
    assert up.admin_token == token
    assert edit in up.config.read_text()
    buyer = Client(up.port, up.admin.post("/admin/sessions", {"id": 2}).ok())
    eventually(lambda: buyer.post(f"/voucher-order/seckill/{sale}").code != "busy")  # Redis has restarted.
    again = buyer.post(f"/voucher-order/seckill/{sale}")
    assert (again.code, again.json["orderId"]) == ("duplicate", order)
    assert again.message.isascii()


@pytest.mark.slow
def test_a_first_start_cut_short_is_made_again_and_ctrl_c_stops_everything(tmp_path, own):
    up = own(Up(tmp_path)).start(wait=False)
    up.wait_until(
        lambda: (up.data / "mariadb/data.new/ibdata1").exists() or (up.data / "mariadb/data").exists()
    )
    up.kill()
    eventually(lambda: not family(up))

    up.start()
    buy_and_store(up, lasting_sale(up), buyer=1)
    assert up.http.get("/demo/").status == 404
    os.killpg(up.pid, signal.SIGINT)
    assert up.wait() == 0
    eventually(lambda: not family(up), 5)
    assert "ready to exit" in (up.data / "redis/redis.log").read_text()


def test_missing_programs_are_named_with_their_packages(tmp_path):
    result = run_seckill("up", "--dir", tmp_path / "data", env={"PATH": tmp_path / "nothing/bin"})
    assert result.status == 1
    assert "install mariadb-client-core mariadb-server-core rabbitmq-server redis-server" in result.stderr
    assert not (tmp_path / "data").exists()


def test_a_taken_port_is_refused_before_any_server_starts(tmp_path):
    with socket.create_server(("127.0.0.1", port := free_port())):
        result = run_seckill("up", "--dir", tmp_path, "--port", port)
    assert result.status == 1
    assert f"cannot listen on 127.0.0.1:{port}" in result.stderr
    assert not (tmp_path / "redis").exists()


def test_up_keeps_away_from_other_servers_and_their_settings(tmp_path):
    elsewhere = f"mysql://shop:secret@127.0.0.1:{free_port()}/real"
    result = run_seckill("up", "--dir", tmp_path / "a", env={"SECKILL_MYSQL_URL": elsewhere})
    assert (result.status, "use `seckill serve`" in result.stderr) == (2, True)

    (tmp_path / "seckill.toml").write_text(f'[mysql]\nurl = "{elsewhere}"\n')
    result = run_seckill("up", "--dir", tmp_path)
    assert (result.status, "not written by `seckill up`" in result.stderr) == (2, True)


@pytest.mark.parametrize("folder", ["costs $5", "/".join(["x" * 200] * 2)], ids=["shell", "long"])
def test_a_path_that_a_server_cannot_take_is_refused(tmp_path, folder):
    result = run_seckill("up", "--dir", tmp_path / folder)
    assert (result.status, "needs --dir to have a path" in result.stderr) == (2, True)
    assert not list(tmp_path.iterdir())
