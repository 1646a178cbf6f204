"""The program that records a release still runs, and the recordings are what it writes."""

import pytest

from harness.recording import record


def files_in(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


@pytest.mark.long
@pytest.mark.timeout(1200)
def test_a_release_can_be_recorded_again(release, tmp_path, mariadb, rabbitmq):
    again = tmp_path / "again"
    record(release.build(), again, tmp_path, mariadb, rabbitmq)

    assert files_in(again) == files_in(release.recorded)
    for name in ("command_line.jsonl", "settings.json", "openapi.json"):
        assert (again / name).read_text() == (release.recorded / name).read_text()
