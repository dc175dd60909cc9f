import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_tabqa import TabQAError
from hf_tabqa.ontology.lists import read_entities, read_pairs, read_terms
from hf_tabqa.ontology.lookup import Lookup
from hf_tabqa.ontology.vocabulary import local_name
from tests.samples import NAMESPACE, short

SPELLINGS = [f"{NAMESPACE}{{}}".format, f"<{NAMESPACE}{{}}>".format, '"{}"'.format, ":{}".format, str.upper]


@settings(max_examples=60)
@given(
    st.sampled_from(["\t", ",", ";", ", ", "|"]),
    st.sampled_from(SPELLINGS),
    st.sampled_from(["", "\ufeff", "Held-out pairs\n\n", "child{0}parent\n", "# a note\n", "{0}\n"]),
    st.sampled_from(["\n", "\r\n", "{0}\n", "\n\n"]),
)
def test_pairs_read_alike_however_they_are_saved(instruments, tmp_path_factory, separator, spell, title, end):
    rows = [("Oboe", "WindInstrument"), ("spareTrumpet", "Trumpet"), ("Oboe", "WindInstrument")]
    path = tmp_path_factory.getbasetemp() / "pairs.txt"
    text = title + "".join("{0}".join(map(spell, row)) + end for row in rows)
    path.write_bytes(text.format(separator).encode())
    pairs = read_pairs(path, instruments)
    assert len(pairs) == 2
    assert short(instruments, pairs) == {"Oboe subClassOf WindInstrument", "spareTrumpet type Trumpet"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Oboe\tReed\nKazoo\tReed", "row 2: 'Kazoo' is not in the ontology"),
        ("http://example.org/a http://example.org/b", "row 1: 'http://example.org/a' is not"),
        ("Oboe\tReed\tPart", "expected two entities"),
        (f"Oboe\t{NAMESPACE}flautist", "must be a class"),
        ("Reed\tSingleReed", "the parent comes first"),
        ("child\tparent", "names no entity"),
    ],
)
def test_a_bad_pair_gets_its_row_and_cause(instruments, tmp_path, text, cause):
    (tmp_path / "a.tsv").write_text(text)
    with pytest.raises(TabQAError, match=cause):
        read_pairs(tmp_path / "a.tsv", instruments)


def test_ancestors_may_name_owl_thing(instruments, tmp_path):
    (tmp_path / "a.txt").write_text(f"{NAMESPACE}Oboe,{NAMESPACE}Instrument,owl:Thing\n")
    assert read_entities(tmp_path / "a.txt", instruments) == [
        [instruments.ids[NAMESPACE + name] for name in ("Oboe", "Instrument")]
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "beer, light\n\n# a note\n rye \r\n"),
        ("a.csv", '"beer, light"\nrye\n'),
        ("a.CSV", "New terms;\n;\nNote;Label\nsoon;beer, light\n;rye\n"),
        ("a.tsv", "IRI\tlabel\n\tbeer, light\nrye\tRye\n"),
    ],
)
def test_terms_are_lines_or_one_column(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_terms(tmp_path / name) == ["beer, light", "rye"]


def test_an_unquoted_comma_in_a_column_of_terms_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("label\nbeer, light\n")
    with pytest.raises(TabQAError, match="row 2: several cells"):
        read_terms(tmp_path / "a.csv")


def test_a_name_finds_one_entity_or_says_why_not(ontology_of):
    ontology = ontology_of("""
        :GO_0001 rdfs:label "bank" ; rdfs:subClassOf :RiverSide . :B rdfs:label "bank" ; a owl:Class .
        :Old rdfs:label "shore" ; a owl:Class ; owl:deprecated true .
        :New rdfs:label "shore" ; a owl:Class .""")
    lookup = Lookup(ontology)
    found = [ontology.entities[lookup.require(name)].iri for name in ("go:0001", " river  side", "Shore")]
    assert list(map(local_name, found)) == ["GO_0001", "RiverSide", "New"]
    with pytest.raises(TabQAError, match="names both"):
        lookup.find("bank")
