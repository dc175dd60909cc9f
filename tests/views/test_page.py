from lxml import html

from hf_tabqa.pipelines.answer import Answer, evidence_of
from hf_tabqa.programs.parser import parse
from hf_tabqa.views.page import FIRST_ROWS, page
from tests.samples import LOG, document


def marked(text, *blocks):
    source = document(*blocks)
    answer = Answer("Why?", 1.0, "1", text, evidence=evidence_of(parse(text, source)))
    tree = html.fromstring(page(source, [answer]))
    return [node.text for node in tree.xpath("//*[contains(@class, 'used')] | //mark")], tree


def test_filtered_cells_labels_and_sentences_are_marked():
    assert marked('sum(where_equal(column("Amount"), column("Region"), "North"))', LOG)[0] == ["120", "45"]
    assert marked('list("East", 99)', "Rent was 99.", LOG)[0] == ["Rent was 99.", "East"]


def test_a_long_table_shows_the_used_row_and_counts_those_left_out():
    grid = [["Item", "Amount"], *([f"item {chr(97 + n % 26) * (1 + n // 26)}", f"{n}.5"] for n in range(100))]
    used, tree = marked("90.5", grid)
    assert used == ["90.5"] and f"{100 - FIRST_ROWS - 1} more rows" in tree.text_content()
    assert marked('sum(column("Amount"))', grid)[0] == ["Amount"]
