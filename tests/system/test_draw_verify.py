"""`seckill draw verify` on draws that a test publishes itself, and the guide's lines on a real one."""

import re
import subprocess

import pytest

from harness import ROOT, free_port, run_seckill
from harness.beacon import GENERATOR, SIGNATURES, Relay, time_of
from harness.certificates import Authority
from harness.line import DrawSale, ranked, served, sha256
from harness.published_draw import PATH, SECRET, Publisher


@pytest.fixture
def publisher(own):
    return own(Publisher())


@pytest.fixture
def relay(own):
    return own(Relay())


@pytest.mark.sanitized
def test_a_sound_draw_repeats_and_gives_each_ticket_its_rank(publisher, relay):
    ranking = ranked(publisher.draw["seed"], publisher.quantities)
    winners = served([(ticket, publisher.quantities[ticket]) for ticket in ranking], 10)
    for rank, ticket in [(1, ranking[0]), (30, ranking[-1])]:
        report = publisher.verify("--json", "--beacon", relay.url, "--ticket", ticket).ok().json
        assert (report["ticket"]["rank"], report["ticket"]["wins"]) == (rank, ticket in winners)
        assert report["winners"] == len(winners)

    assert re.search(
        r"beacon round +ok .* 60 s after.*\nbeacon signature +ok",
        publisher.verify("--beacon", relay.url).ok().stdout,
    )
    assert publisher.mismatches("--ticket", "nobody") == ["ticket"]


@pytest.mark.parametrize("number", SIGNATURES)
def test_every_real_signature_is_well_formed(own, number):
    assert own(Publisher(round_number=number)).mismatches() == []


@pytest.mark.parametrize(
    ("field", "part"),
    [
        ("secret", "secret"),
        ("commitment", "secret"),
        ("manifestHash", "manifest"),
        ("seed", "seed"),
        ("beaconSignature", "beacon signature"),
        ("beaconChain", "beacon round"),
    ],
)
def test_one_changed_digit_names_its_part_and_no_other(publisher, field, part):
    sound = publisher.draw[field]
    for place in (0, 9, 17, 40, len(sound) - 1):
        publisher.draw[field] = f"{sound[:place]}{int(sound[place], 16) ^ 1:x}{sound[place + 1 :]}"
        assert publisher.mismatches() == [part]


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda lines: [*lines, "zzz 1\n"], id="added"),
        pytest.param(lambda lines: lines[1:], id="dropped"),
        pytest.param(lambda lines: [lines[0], *lines[:-1]], id="twice"),
        pytest.param(lambda lines: lines[::-1], id="unsorted"),
        pytest.param(lambda lines: [*lines[:-1], "zzz 0\n"], id="no_units"),
        pytest.param(lambda lines: [*lines[:-1], "z\x1b[2J 1\n"], id="not_a_ticket"),
        pytest.param(lambda lines: [*lines[:-1], lines[-1][:-1]], id="cut_short"),
    ],
)
def test_a_changed_manifest_fails_even_with_a_hash_to_fit(publisher, change):
    publisher.manifest = "".join(change(publisher.manifest.splitlines(keepends=True)))
    assert publisher.mismatches() == ["manifest"]
    publisher.seal()
    assert publisher.mismatches() == ["manifest"]
    assert "\x1b" not in publisher.verify().stdout


def test_a_draw_made_anew_is_caught_by_what_the_reader_noted(publisher):
    noted = ["--commitment", sha256(SECRET).upper(), "--manifest-hash", publisher.draw["manifestHash"]]
    assert publisher.mismatches(*noted) == []
    publisher.draw |= {"secret": "77" * 32, "commitment": sha256("77" * 32), "entries": 31}
    publisher.manifest += "zzz 1\n"
    publisher.seal()
    assert (publisher.mismatches(), publisher.mismatches(*noted)) == ([], ["secret", "manifest"])


def test_a_signature_that_no_relay_confirmed_is_not_verified(publisher, relay):
    publisher.use_round(123, GENERATOR)
    report = publisher.verify("--json")
    assert (report.status, report.json["verified"]) == (1, False)
    told = publisher.verify()
    assert re.search(r"beacon signature +unchecked", told.stdout)
    assert "The draw repeats" not in told.stdout
    assert "--beacon" in told.stderr
    assert publisher.mismatches("--beacon", relay.url + "/") == ["beacon signature"]


def test_a_round_from_before_the_close_is_a_mismatch_without_a_relay(publisher):
    publisher.close_at(time_of(123) - 1)
    assert publisher.mismatches() == []
    publisher.close_at(time_of(123))
    assert publisher.mismatches() == ["beacon round"]
    publisher.use_round(1, GENERATOR)
    assert publisher.mismatches() == ["beacon round"]


@pytest.mark.parametrize(("announced", "used"), [(42, 1000), (42, None), (None, 1000)])
def test_the_draw_is_held_to_the_round_that_was_announced(own, relay, announced, used):
    publisher = own(Publisher(round_number=42))
    publisher.use_round(announced)
    drawn = publisher.announce()
    early = publisher.verify().stderr
    noted = re.search("note (--.*)", early)[1].split()
    assert ("already known" in early) == bool(announced)

    publisher.draw = drawn
    assert publisher.verify("--json", *noted, *(["--beacon", relay.url] if announced else [])).ok()
    publisher.use_round(used)
    assert publisher.mismatches(*noted, *(["--beacon", relay.url] if used else [])) == ["beacon round"]


def test_it_says_which_values_were_not_compared_with_a_note(publisher, relay):
    asked = ("--beacon", relay.url, "--commitment", sha256(SECRET))
    assert "from before the draw: manifestHash, beaconRound." in publisher.verify(*asked).ok().stdout
    asked += ("--manifest-hash", publisher.draw["manifestHash"], "--round", 123)
    assert publisher.verify("--json", *asked).ok().json["notNoted"] == []


def test_a_signature_of_another_round_is_named_as_a_possible_cause(publisher, relay):
    publisher.draw["beaconSignature"] = SIGNATURES[42]
    assert "or the beacon signature" in publisher.verify().stdout
    assert publisher.mismatches() == ["seed"]
    assert publisher.mismatches("--beacon", relay.url) == ["beacon signature"]


def test_a_draw_without_a_beacon_needs_no_relay_and_says_what_it_lacks(publisher, relay):
    publisher.use_round(None)
    assert re.search(r"beacon round +none .* does not bind the shop", publisher.verify().ok().stdout)
    assert publisher.mismatches("--beacon", relay.url) == ["beacon signature"]


def test_the_address_may_be_typed_in_several_ways(publisher, relay):
    whole = publisher.url + PATH
    for typed in (f"{whole}/", f"{whole}/manifest", f"{whole}?from=mail", whole[:-5]):
        run_seckill("draw", "verify", typed, "--beacon", relay.url).ok()


def test_an_address_without_a_scheme_means_https(own, publisher, relay, tmp_path):
    authority = Authority(tmp_path)
    secure = own(Publisher(certificate=authority.issue("IP:127.0.0.1")))

    def verify(shop, relay_address):
        address = shop.url.partition("://")[2] + PATH
        trusted = {"SSL_CERT_FILE": authority.certificate}
        return run_seckill("draw", "verify", address, "--beacon", relay_address, env=trusted)

    assert "cannot read https://" in verify(publisher, relay.url).stderr
    assert "cannot read https://" in verify(secure, relay.url.removeprefix("http://")).stderr
    assert publisher.asked == relay.asked == []
    verify(secure, relay.url).ok()


def test_what_cannot_be_checked_is_an_error_that_names_its_cause(publisher, relay):
    def error(status, *words):
        result = run_seckill("draw", "verify", *words)
        assert (result.status, result.stdout) == (status, ""), result
        return result.stderr

    url = publisher.url + PATH
    assert "URL" in error(2, "ftp://127.0.0.1/draw")
    assert "--commitment" in error(2, url, "--commitment", "abc")
    assert "--round" in error(2, url, "--round", "-1")
    assert "cannot read" in error(1, f"127.0.0.1:{free_port()}{PATH}")
    assert "404" in error(1, f"{publisher.url}/voucher/seckill/11/draw")
    relay.down = True
    assert "502" in error(1, url, "--beacon", relay.url)
    publisher.draw["entries"] = "many"
    assert "`entries`" in error(1, url)
    publisher.draw = {"commitment": sha256(SECRET)}
    assert "not been made" in error(1, url)


@pytest.mark.parametrize("entries", [20_000, pytest.param(1_000_000, marks=pytest.mark.long)])
def test_a_large_draw(own, relay, entries):
    publisher = own(Publisher(entries))
    last = ranked(publisher.draw["seed"], publisher.quantities)[-1]
    assert (
        publisher.verify("--json", "--beacon", relay.url, "--ticket", last).ok().json["ticket"]["rank"]
        == entries
    )


@pytest.mark.parametrize("with_beacon", [False, True])
def test_the_lines_of_the_guide_repeat_a_real_draw(make_shop, own, tmp_path, with_beacon):
    shop = make_shop(draw={"beacon": own(Relay()).url, "notice": "1s"} if with_beacon else {})
    shop.serve()
    sale = DrawSale(shop, 3).join(*range(1, 13)).close()
    ranking = sale.ranking()

    guide = (ROOT / "docs/fair.md").read_text()
    (lines,) = [block for block in re.findall(r"```sh\n(.*?)```", guide, re.DOTALL) if "sha256sum" in block]
    lines = lines.replace("https://shop.example/voucher/seckill/10/draw", sale.url)
    done = subprocess.run(["sh", "-ec", lines], cwd=tmp_path, capture_output=True, text=True, check=True)

    draw = sale.published()
    assert re.findall("[0-9a-f]{64}", done.stdout) == [draw["commitment"], draw["manifestHash"], draw["seed"]]
    assert [line.split()[1] for line in (tmp_path / "ranks").read_text().splitlines()] == [
        sale.told[buyer]["ticket"] for buyer in ranking
    ]
