import sys

import docx
import pandas as pd
import pytest
from docx.shared import Pt
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from hf_tabqa import TabQAError, read
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.document import operands
from hf_tabqa.documents.webpages import add_html
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.parser import parse
from tests.samples import cells, values

STATEMENT = {
    ("Revenue / Products", "Year ended / 2023"): 1204,
    ("Revenue / Products", "Year ended / 2022"): 990,
    ("Revenue / Other", "Year ended / 2023"): -38,
    ("Revenue / Other", "Year ended / 2022"): 45,
    ("Margin", "Year ended / 2023"): 0.12,
    ("Margin", "Year ended / 2022"): 0.1,
}
FILING = """<html><head><title>10-K</title><style>td {color: red}</style></head><body>
<div style="display:none"><ix:header>999</ix:header></div>
<table><tr><td>&bull;</td><td>Staff numbered <b>4</b>20 at the end of the year.</td></tr></table>
<p>Results, in millions:</p><table>
<tr><td rowspan=2></td><td></td><td colspan=7>Year ended</td></tr>
<tr><td></td><td colspan=3>2023</td><td></td><td colspan=3>2022</td></tr>
<tr><td>Revenue</td></tr>
<tr><td style="padding:2px 1pt 2px 13pt">Products</td><td></td><td>$</td><td>1,204<sup>1</sup></td><td></td>
    <td>&nbsp;</td><td>$</td><td>990</td><td></td></tr>
<tr><td><div style="margin-left:12pt">Other</div></td><td></td><td colspan=2>(38</td><td>)</td><td></td>
    <td></td><td>45</td><td></td></tr>
<tr><td>Margin</td><td></td><td></td><td>12</td><td>%</td><td></td><td colspan=2>10</td><td>%</td></tr>
</table><script>var x = 777</script></body></html>"""


def test_a_filings_split_cells_spacers_and_spans_give_one_table(tmp_path):
    (tmp_path / "a.htm").write_text(FILING)
    parsed = read(tmp_path / "a.htm")
    assert values(parsed) == STATEMENT
    assert [p.text for p in parsed.passages] == [
        "• Staff numbered 420 at the end of the year.",
        "Results, in millions:",
    ]
    assert (operands(cells(parsed))[2].unit, operands(cells(parsed))[2].scale) == ("$", 10**6)


def test_a_word_file_gives_its_text_and_merged_table_in_order(tmp_path):
    file = docx.Document()
    file.add_paragraph("Rent was $42").add_run("1").font.superscript = True
    rows = [["", "Year ended", ""], ["", "2023", "2022"], ["Revenue", "", ""], ["Products", "$1,204", "$990"]]
    table = file.add_table(6, 3)
    table.cell(0, 1).merge(table.cell(0, 2))
    table.cell(0, 0).merge(table.cell(1, 0))
    for at, row in enumerate([*rows, ["Other", "(38)", "45"], ["Margin", "12%", "10%"]]):
        for column, text in enumerate(row):
            if text:
                table.cell(at, column).text = text
    for at in (3, 4):
        table.cell(at, 0).paragraphs[0].paragraph_format.left_indent = Pt(12)
    file.save(tmp_path / "a.docx")
    parsed = read(tmp_path / "a.docx")
    assert values(parsed) == STATEMENT
    assert [number.value for number in operands(parsed.passages)] == [42]


def drawn(path, pages):
    """Each line is pairs of a position and a text. A negative position is a right edge."""
    canvas = Canvas(str(path))
    for lines in pages:
        canvas.setFont("Helvetica", 10)
        for number, line in enumerate(lines):
            for x, text in line:
                (canvas.drawRightString if x < 0 else canvas.drawString)(abs(x), 780 - 14 * number, text)
        canvas.showPage()
    canvas.save()
    return path


def test_a_pdf_gives_wrapped_sentences_and_an_unruled_table(tmp_path):
    lines = [
        [(72, "Rent was $42 million in a year in which we opened")],
        [(72, "nine stores. Results follow, in millions.")],
        [],
        [(320, "Year ended")],
        [(-330, "2023"), (-400, "2022")],
        [(72, "Revenue")],
        [(84, "Products . . . . . . . ."), (280, "$"), (-330, "1,204"), (345, "$"), (-400, "990")],
        [(84, "Other"), (-333, "(38)"), (-400, "45")],
        [(72, "Margin"), (-338, "12%"), (-408, "10%")],
        [],
        [(300, "2")],
    ]
    parsed = read(drawn(tmp_path / "a.pdf", [[[(72, "Annual report")]], lines]))
    assert values(parsed) == STATEMENT
    assert parsed.passages[1].text == "Rent was $42 million in a year in which we opened nine stores."
    assert (len(parsed.passages), parsed.passages[1].place.page, cells(parsed)[0].place.page) == (3, 2, 2)


def test_a_table_that_runs_over_pdf_pages_counts_every_row(tmp_path):
    def page(number):
        rows = [[(72, f"Store {number}{row}"), (-300, "10")] for row in "abc"]
        return [
            [(72, "Confidential draft.")],
            [(72, "Store"), (-300, "Sales")],
            *rows,
            [(280, f"Page {number}")],
        ]

    parsed = read(drawn(tmp_path / "a.pdf", map(page, (1, 2, 3))))
    assert execute(parse('sum(column("Sales"))', parsed)) == 90
    assert cells(parsed)[-1].place.page == 3


def test_two_columns_of_pdf_text_are_read_one_after_the_other(tmp_path):
    lines = [
        [(50, f"left line number {n} has seven words"), (320, f"right line number {n} has seven words")]
        for n in "abc"
    ]
    text = " ".join(passage.text for passage in read(drawn(tmp_path / "a.pdf", [lines])).passages)
    assert text.rindex("left") < text.index("right")


def test_a_scanned_pdf_says_so(tmp_path):
    Image.new("L", (200, 200), 200).save(tmp_path / "a.pdf")
    with pytest.raises(TabQAError, match=r"scanned.*OCR"):
        read(tmp_path / "a.pdf")


def test_a_missing_extra_says_what_to_install(tmp_path, monkeypatch):
    for name in ("pdfs", "pdf_lines"):
        monkeypatch.delitem(sys.modules, f"hf_tabqa.documents.{name}", raising=False)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(TabQAError, match=r"pip install '\.\[pdf\]'"):
        read(drawn(tmp_path / "a.pdf", [[[(72, "Text")]]]))


def test_parquet_reads_as_its_frame(tmp_path):
    frame = pd.DataFrame(
        {"Day": pd.to_datetime(["2024-03-02", "2024-04-01"]), "Amount": [1.5, None], "Units": [1, 2]}
    )
    frame.to_parquet(tmp_path / "a.parquet")
    assert values(read(tmp_path / "a.parquet")) == values(read(frame)) != {}


_CELLS = st.tuples(st.sampled_from(["", "", "Tea", "2023", "17", "45"]), st.integers(1, 3))


@given(st.lists(st.lists(_CELLS, max_size=4), min_size=1, max_size=5))
def test_no_amount_of_an_html_table_is_lost_or_repeated_whatever_its_spans(rows):
    cells_of = ("".join(f"<td colspan={span}>{text}" for text, span in row) for row in rows)
    builder = DocumentBuilder("sample")
    add_html(
        builder,
        f"<table><tr><td>Item<td>Sales<td>Costs<tr><td>Milk<td>1<td>2<tr>{'<tr>'.join(cells_of)}</table>",
    )
    found = [number.value for number in operands(builder.build().fragments())]
    written = [text for row in rows for text, _ in row]
    assert [found.count(value) for value in (17, 45)] == [written.count(text) for text in ("17", "45")]
