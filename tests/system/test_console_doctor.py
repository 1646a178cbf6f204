"""The console's section for `doctor` in Chromium."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from harness.browser import SlowLink, button, lose_reply, tab_to
from harness.console import IN_CHINESE_ON_A_PHONE, assert_sound, open_console, press, rows

RUN = "**/admin/doctor"
FINE = re.compile(r"No problem was found at (\S+ \S+) GMT")


def section(page, name="Doctor"):
    return page.get_by_role("region", name=name)


def test_findings_have_their_time_and_follow_the_language(visitor, shop):
    shop.redis.config_set("maxmemory-policy", "allkeys-lru")
    shop.redis.config_set("maxmemory", "1gb")
    page = open_console(visitor, shop, "/service", timezone_id="UTC")
    tab_to(page, button(page, "Check the servers"))
    page.keyboard.press("Enter")
    evicts = rows(section(page)).filter(has_text="allkeys-lru")
    expect(evicts).to_contain_text("Promise 6 (paid stays paid) is at risk: set maxmemory-policy noeviction")
    expect(button(page, "Check the servers")).to_be_focused()
    found_at = re.search(r"Problems: 1, found at (\S+ \S+) GMT", section(page).inner_text())[1]
    assert abs(datetime.now(UTC) - datetime.fromisoformat(f"{found_at}Z")).total_seconds() < 60
    assert_sound(page)

    button(page, "中文").click()
    page.set_viewport_size(IN_CHINESE_ON_A_PHONE["viewport"])
    doctor = section(page, "体检")
    expect(doctor).to_contain_text(re.compile(f"{found_at} .* 1 个问题"))
    expect(rows(doctor).first).to_contain_text(re.compile("淘汰策略.*承诺 6（付了就是付了）.*请设置"))
    doctor.get_by_text("通过的检查").click()
    expect(rows(doctor).filter(has_text="抢到的买家")).to_contain_text("Redis 写满时会淘汰键")
    assert_sound(page)


@pytest.mark.slow
def test_an_old_verdict_goes_when_a_new_run_begins_and_stays_away_if_that_fails(visitor, shared_shop):
    page = open_console(visitor, shared_shop, "/service")
    press(page, "Check the servers")
    expect(section(page)).to_contain_text(FINE)

    slow = SlowLink(page, RUN)
    press(page, "Check the servers")
    slow.wait()
    expect(section(page)).to_contain_text("Checking the servers…")
    expect(rows(section(page))).to_have_count(0)
    button(page, "中文").click()
    slow.release()
    expect(section(page, "体检")).to_contain_text("未发现问题")
    button(page, "English").click()

    lose_reply(page, RUN)
    press(page, "Check the servers")
    expect(section(page)).to_contain_text(re.compile(r"could not be checked at .*does not answer\.$"))
    expect(section(page)).not_to_contain_text("No problem")
    expect(rows(section(page))).to_have_count(0)
    visitor.expect_failed_requests("net::ERR")


@pytest.mark.slow
def test_no_problem_is_taken_back_when_a_store_stops_and_the_next_run_names_it(visitor, shop):
    page = open_console(visitor, shop, "/service")
    press(page, "Check the servers")
    expect(section(page)).to_contain_text(FINE)
    with shop.mariadb.frozen():
        expect(section(page)).to_contain_text("MySQL stopped answering after the check at")
        expect(rows(section(page))).to_have_count(0)
        press(page, "Check the servers")
        expect(rows(section(page)).first).to_contain_text(re.compile("reachable mysql.*start the server"))
    expect(section(page)).to_contain_text("MySQL answers again since the check at")
    visitor.excuse_failed_requests("503")
