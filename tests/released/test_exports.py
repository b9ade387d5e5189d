"""The sessions that the release stored export what they exported then."""

import json
from urllib.parse import unquote

import pytest
from typer.testing import CliRunner

from bot.cli import app
from pipeline import read_record
from tests.pipeline.report.render.readers import tree
from tests.released.stores import STORES, differences, exported_records, statements_in, unpack

pytestmark = pytest.mark.parametrize("store", STORES)


@pytest.fixture
def export(store, tmp_path, monkeypatch):
    unpack(store, tmp_path)
    monkeypatch.chdir(tmp_path)

    def export(id, format):
        arguments = ["export", id, "--format", format, "--out", "-"]
        result = CliRunner(env={"FOOTNOTE_DATA_DIR": str(tmp_path)}).invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout_bytes

    return export


def test_record_has_every_field_with_the_value_that_it_had(store, export):
    for id, text in exported_records(store).items():
        assert list(differences(json.loads(text), json.loads(export(id, "json")))) == []


def test_record_file_of_the_release_is_read_whole(store, tmp_path):
    for text in exported_records(store).values():
        (tmp_path / "research.json").write_text(text)

        record = read_record(tmp_path / "research.json")

        assert list(differences(json.loads(text), record.model_dump(mode="json"))) == []


@pytest.mark.parametrize("format", ["md", "html"])
def test_report_has_every_statement_with_its_citations(store, export, format):
    reports = {id: report for id, text in exported_records(store).items() if (report := json.loads(text)["report"])}
    assert reports
    for id, report in reports.items():
        blocks = tree(export(id, format), format).xpath("//p | //li | //table")
        sources = {source["id"]: source for source in report["sources"]}
        for statement in statements_in(report):
            holders = [block for block in blocks if statement["text"].replace("`", "") in block.text_content()]
            for source in (sources[report["passages"][name]["source"]] for name in statement["passages"]):
                assert any(cites(block, source) for block in holders), (statement["text"], source["site"])


def cites(block, source):
    """In HTML a citation leads to its passage, which leads to the page."""
    anchors = [link[1:] for link in block.xpath(".//@href") if link.startswith("#")]
    places = [block, *(found for anchor in anchors for found in block.xpath("//*[@id = $id]", id=anchor))]
    links = {unquote(link).partition("#")[0] for place in places for link in place.xpath(".//@href")}
    return source["url"] in links if source["url"] else source["site"] in block.text_content()
