import gzip
import sys

import pyhornedowl
import pyoxigraph
import pytest

from hf_tabqa import TabQAError
from hf_tabqa.cli.main import main
from hf_tabqa.ontology.projection import project
from hf_tabqa.ontology.vocabulary import OWL, RDF, RDFS
from tests.samples import ROOT

EXAMPLE = ROOT / "examples" / "bicycles.ttl"
RDF_XML = f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}">\n'
AXIOM = f"<http://e.org/A> <{RDFS}subClassOf> <http://e.org/B> ."


def written_as(syntax):
    if isinstance(syntax, str):
        rdf_xml = written_as(pyoxigraph.RdfFormat.RDF_XML).decode()
        return pyhornedowl.open_ontology_from_string(rdf_xml, "rdf").save_to_string(syntax).encode()
    return pyoxigraph.serialize(pyoxigraph.parse(path=EXAMPLE), format=syntax)


@pytest.mark.parametrize(
    "syntax",
    [
        *(getattr(pyoxigraph.RdfFormat, name) for name in ("RDF_XML", "N_TRIPLES", "JSON_LD")),
        "owx",
        "ofn",
        "omn",
    ],
    ids=str,
)
def test_every_syntax_gives_the_same_triples_whatever_the_extension(tmp_path, syntax):
    (tmp_path / "a.owl.gz").write_bytes(gzip.compress(written_as(syntax)))
    assert project(tmp_path / "a.owl.gz").triples == project(EXAMPLE).triples


@pytest.mark.parametrize(
    ("text", "tail"),
    [
        ("format-version: 1.2\n\n[Term]\nid: X:1\nis_a: X:2 ! two", "http://purl.obolibrary.org/obo/X_2"),
        (
            f'<?xml version="1.0"?>\n<!DOCTYPE rdf:RDF [<!ENTITY e "http://e.org/">]>\n{RDF_XML}'
            '<rdf:Description rdf:about="&e;A">'
            '<rdfs:subClassOf rdf:resource="&e;B"/></rdf:Description></rdf:RDF>',
            "http://e.org/B",
        ),
        (
            f'<!DOCTYPE Ontology [<!ENTITY e "http://e.org/">]><Ontology xmlns="{OWL}" xml:base="&e;zoo">'
            '<SubClassOf><Class IRI="&e;A"/><Class IRI="#B"/></SubClassOf></Ontology>',
            "http://e.org/zoo#B",
        ),
        (
            "Prefix: : <http://e.org/>\nOntology:\nDataProperty: d\n"
            "Class: A SubClassOf: r max 1 and d some integer",
            "http://www.w3.org/2001/XMLSchema#integer",
        ),
    ],
)
def test_shorthands_are_read(tmp_path, text, tail):
    (tmp_path / "a.owl").write_text(text)
    assert [triple.tail for triple in project(tmp_path / "a.owl").triples] == [tail]


_GROWING = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{AXIOM}\n<http://e.org/A> <http://e.org/r> .", "line 2: .*not a valid RDF object"),
        (f"{RDF_XML}<rdf:Description/>\n", "line 3: no element found"),
        (f'{RDF_XML}\n<rdf:Description rdf:ID="1 2"/>\n\n</rdf:RDF>', "line 3: .*rdf:ID"),
        ("Prefix(:=<http://e.org/>)\nOntology(\nSubClassOf(:A )\n)", "line 3: expected ClassExpression"),
        ("format-version: 1.2\n\n[Term]\nid: X:1\njunk\n", "line 5: expected"),
        (f'<!DOCTYPE r [<!ENTITY x SYSTEM "a.owl">]>{RDF_XML}&x;</rdf:RDF>', "external"),
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{_GROWING}]>{RDF_XML}&e9;</rdf:RDF>', "longer than the limit"),
        ("Ontology(SubClassOf(owl:Thing " + "ObjectComplementOf(" * 9999, "nested deeper"),
        ('{"http://e.org/r":' * 9999, "nested deeper"),
        (f"{RDF_XML}{'<a>' * 9999}{'</a>' * 9999}</rdf:RDF>", "nested deeper"),
        ('{"graphs": []}', "nothing in it gives a triple"),
    ],
)
def test_a_broken_file_gets_its_line_and_cause(tmp_path, text, cause):
    (tmp_path / "a.owl").write_text(text)
    with pytest.raises(TabQAError, match=cause):
        project(tmp_path / "a.owl")


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyhornedowl", None)
    (tmp_path / "a.obo").write_text("[Term]\nid: X:1")
    with pytest.raises(TabQAError, match=r"\.\[owl\]"):
        project(tmp_path / "a.obo")


def test_imports_come_from_local_files_and_a_missing_one_is_named(tmp_path):
    def imports(name):
        return f"[] <{OWL}imports> <http://e.org/{name}> ."

    (tmp_path / "a.ttl").write_text(AXIOM + imports("b"))
    (tmp_path / "b.ttl").write_text(AXIOM.replace("/B", "/C") + imports("a") + imports("far"))
    with pytest.raises(TabQAError, match=r"imports http://e\.org/far"):
        project(tmp_path / "a.ttl")
    assert len(project(tmp_path / "a.ttl", imports=False).triples) == 1
    (tmp_path / "near by.ttl").write_text(AXIOM.replace("/B", "/D"))
    (tmp_path / "catalog-v001.xml").write_text(
        '<catalog><uri name="http://e.org/far" uri="near%20by.ttl"/></catalog>'
    )
    assert len(project(tmp_path / "a.ttl").triples) == 3


def test_the_command_writes_four_columns_and_the_documented_report(tmp_path, capsys):
    assert main(["onto", "project", str(EXAMPLE), "--output", str(tmp_path / "t.tsv")]) == 0
    rows = [tuple(line.split("\t")) for line in (tmp_path / "t.tsv").read_text().splitlines()]
    assert rows == project(EXAMPLE).triples
    assert f"```\n{capsys.readouterr().out}```" in (ROOT / "docs" / "ontologies.md").read_text("utf-8")


@pytest.mark.parametrize(
    "names",
    [
        ["go-nucleus.owl.gz", "go-nucleus.owl.ttl.gz", "go-nucleus.ofn.gz", "go-nucleus.obo"],
        ["primer.rdfxml.xml", "primer.owlxml.xml", "primer.functionalsyntax.txt"],
    ],
)
def test_published_files_agree_across_syntaxes(shared, names):
    first, *others = (
        project(shared / "ontologies" / "syntaxes" / name, imports=False).triples for name in names
    )
    assert others == [first] * len(others)
