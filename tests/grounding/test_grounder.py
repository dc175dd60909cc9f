import json

import pytest

from hf_tabqa import Answerer
from hf_tabqa.grounding.grounder import Grounder
from hf_tabqa.ontology.loading import load_ontology
from tests.samples import ROOT, TURTLE, document

FOODS = """
:Dairy rdfs:label "dairy product" ; rdfs:subClassOf :Food .
:Cheese rdfs:subClassOf :Dairy . :Brie rdfs:subClassOf :Cheese , :Imported . :Milk rdfs:subClassOf :Dairy .
:Cheddar rdfs:subClassOf :Cheese . :Mango rdfs:subClassOf :Food , :Imported .
:Eggplant rdfs:subClassOf :Food ; <http://www.w3.org/2004/02/skos/core#altLabel> "aubergine" .
"""
SALES = [
    ["Product", "Sales"],
    ["Milk", "10"],
    ["Eggplants", "200"],
    ["BRIE", "3000"],
    ["Mangoes", "7"],
    ["Quark", "5"],
]


@pytest.fixture(scope="module")
def foods(tmp_path_factory):
    path = tmp_path_factory.mktemp("foods") / "foods.ttl"
    path.write_text(TURTLE + FOODS)
    return path


def ground(foods, question, grid=SALES):
    return Grounder(load_ontology(foods))(question, document(grid))


def test_a_synonym_gives_way_to_the_header(foods):
    grounded = ground(foods, "What were sales of aubergines?")
    assert grounded.question == "What were sales of Eggplants?" and not grounded.classes


def test_overlapping_classes_get_a_column_each(foods):
    columns = ground(foods, "Did dairy products outsell imported?").classes
    members = [[cell.text != "Other" for cell in column.cells] for column in columns]
    assert sorted(members) == [[False, False, True, True, False], [True, False, True, False, False]]


def test_what_the_document_spells_itself_is_left_alone(foods):
    grid = [["Product", "Sales"], ["Cheese", "1"], ["Brie", "2"], ["Cheddar", "3"], ["Milk", "4"]]
    for question in ("What were sales of cheese?", "Which food sold best?"):
        assert ground(foods, question, grid)[::2] == (question, ())


@pytest.mark.parametrize(
    "question",
    [
        "What was revenue in 2024?",
        "What did rent cost?",
        "What were admin costs?",
        "Total costs and net income?",
    ],
)
def test_words_that_only_resemble_a_class_are_left_alone(question):
    rows = ("Revenue ($000)", "Rent", "Salaries", "Administration", "Net income", "Total costs")
    source = document([["Line", "2024"], *([name, str(7**at)] for at, name in enumerate(rows))])
    assert not Grounder(load_ontology(ROOT / "examples" / "accounts.ttl"))(question, source).links


def test_a_class_of_columns_is_spelled_out(foods):
    grid = [["Year", "Milk", "Brie", "Mango"], ["2023", "1", "2", "3"], ["2024", "4", "5", "6"]]
    assert ground(foods, "Total dairy products in 2024?", grid).question == "Total Milk and Brie in 2024?"


def test_a_class_sums_exactly_its_rows_and_names_those_it_does_not_know(foods):
    answer = Answerer(ontology=foods)(document(SALES), "What were total sales of dairy products?")
    assert answer.answer == 3010 and [piece.text for piece in answer.evidence] == ["10", "3000"]
    links = [(link.header, link.relation, link.predicted) for link in answer.links]
    assert links == [("Milk", "under", False), ("BRIE", "under", False), ("Quark", "unknown", False)]


def test_the_command_shows_its_links(run, tmp_path):
    (tmp_path / "a.csv").write_text("Line,2023,2024\nRevenue,900,950\nSalaries,300,320\nRent,50,55\n")
    options = ["--ontology", ROOT / "examples" / "accounts.ttl", "-q", "What was turnover in 2024?"]
    assert '"Revenue" is "turnover"  [asserted: revenue' in run("ask", tmp_path / "a.csv", *options)[1]
    answer = json.loads(run("ask", tmp_path / "a.csv", *options, "--json")[1])
    assert (answer["answer"], answer["formula"], answer["links"][0]["header"]) == (950, "=C2", "Revenue")


def test_a_trained_ontology_adds_links_and_marks_them(ontology_model):
    rows = [("Flute", 10), ("Contrabass clarinet", 200), ("Oboe", 3000), ("Violin", 7), ("Trumpet", 40)]
    stock = document([["Instrument", "Sales"], *([name, str(count)] for name, count in rows)])
    answer = Answerer(ontology=ontology_model)(stock, "What were total sales of woodwind instruments?")
    assert {link.header: link.predicted for link in answer.links} == {
        "Flute": False,
        "Contrabass clarinet": True,
        "Oboe": False,
    }
    assert answer.answer == 3210


def test_a_missing_ontology_is_one_line(run):
    status, _, error = run("ask", ROOT / "examples" / "report.md", "-q", "Why?", "--ontology", "nowhere.ttl")
    assert status == 1 and error.count("\n") == 1 and "nowhere.ttl" in error
