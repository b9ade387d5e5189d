import json

import pytest

from bot.settings import SettingError, load_settings
from bot.work.connected.file import listed_sources

WIKI = {"url": "https://wiki.example/mcp", "headers": {"Authorization": "Bearer zzzz"}, "channels": ["C0PUBLIC"]}
CLEAN = json.dumps({"mcpServers": {"wiki": WIKI}}, indent=2)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("WIKI_TOKEN=zzzz")

    def read(content):
        (tmp_path / "sources.json").write_bytes(content if isinstance(content, bytes) else content.encode())
        return listed_sources(load_settings({"FOOTNOTE_SOURCES": "sources.json"}))

    return read


def with_(**changes):
    return json.dumps({"mcpServers": {"wiki": WIKI | changes}})


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("  ", "\u00a0 "),
        CLEAN.replace("mcpServers", "servers"),
        "// Ours\n" + CLEAN.replace("]", '], /* "old" */ // more to come'),
        CLEAN.replace("zzzz", "${WIKI_TOKEN}"),
        CLEAN.replace("zzzz", "${env:NO_SUCH_TOKEN:-zzzz} "),
        with_(channels="C0PUBLIC", type="http", autoApprove=[]),
        json.dumps({"mcpServers": {"wiki": WIKI, "old": {"disabled": True}}}),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, saved):
    assert read(saved) == read(CLEAN) != []


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("", "empty"),
        (CLEAN.replace('"url"', "“url”"), "line 4, column 7: JSON needs plain double quotes"),
        ('{"mcpServers": {"wiki": {"command": "C:\\wiki\\zzzz"}}}', "backslash"),
        (CLEAN.replace("wiki", "维基").encode("gbk"), "not UTF-8"),
        (CLEAN[:-9], "line 11"),
        (json.dumps({"wiki": WIKI}), "mcpServers"),
        ('{"mcpServers": {"wiki": {}, "wiki": {}}}', "'wiki' is given twice"),
        (CLEAN.replace("zzzz", "${NO_SUCH_TOKEN}"), "NO_SUCH_TOKEN is not set"),
        (CLEAN.replace("zzzz", "${input:zzzz}"), "environment variable"),
        (with_(channels=["#research"]), "`channels` of wiki: give the ids"),
        (with_(url="wiki.example/zzzz"), "`url` of wiki"),
        (with_(headers={"Authorization": "zzzz…"}), "`headers` of wiki"),
        (with_(command="wiki"), "either `command` or `url`"),
        (with_(type="sse"), "streamable HTTP"),
        ('{"mcpServers": {"wiki": {"command": "npx wiki --token zzzz"}}}', "put its arguments in `args`"),
        ('{"mcpServers": {"wiki": {"command": "npx", "args": "--token zzzz"}}}', "`args` of wiki"),
    ],
)
def test_a_wrong_file_gets_its_cause_and_shows_no_value(read, saved, said):
    with pytest.raises(SettingError, match=r"^FOOTNOTE_SOURCES \(sources.json\)") as error:
        read(saved)

    assert said in str(error.value) and "zzzz" not in str(error.value)
