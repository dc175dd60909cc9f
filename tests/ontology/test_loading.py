import numpy as np
import pytest

from hf_tabqa.ontology import loading
from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.ontology import Ontology
from hf_tabqa.ontology.splits import hold_out
from hf_tabqa.ontology.vocabulary import local_name
from tests.samples import pick


def test_entities_get_their_kinds_and_words(ontology_of):
    ontology = ontology_of("""
        :Cat rdfs:subClassOf :Pet ; rdfs:label "Katze"@de , "cat"@en-GB ; rdfs:comment "See above." ;
            <http://www.w3.org/2004/02/skos/core#altLabel> "moggy" ;
            <http://purl.obolibrary.org/obo/IAO_0000115> "A small pet." .
        :Unused a owl:Class ; owl:deprecated true . :tom a :Cat ; :age 7 . :Pet a :Concept .
        :age rdfs:domain :Pet ; rdfs:range xsd:integer .""")
    found = {local_name(entity.iri) or entity.label: entity for entity in ontology.entities}
    assert found["Cat"][1:] == (Kind.CLASS, "cat", ("moggy",), "A small pet.", False)
    assert found["Unused"].deprecated
    kinds = [Kind.CLASS | Kind.INDIVIDUAL, Kind.INDIVIDUAL, Kind.PROPERTY, Kind.DATATYPE, Kind.LITERAL]
    assert [found[name].kind for name in ("Pet", "tom", "age", "integer", "7")] == kinds


def test_an_ontology_is_stored_whole(instruments, tmp_path):
    ontology = hold_out(instruments, pick(instruments, "Oboe subClassOf WoodwindInstrument"))
    ontology.save(tmp_path / "a.json")
    loaded = Ontology.load(tmp_path / "a.json")
    assert (loaded.entities, loaded.axioms) == (ontology.entities, ontology.axioms)
    assert np.array_equal(loaded.number(ontology.spell(ontology.triples)), loaded.triples)
    assert np.array_equal(loaded.held_out, ontology.held_out)


def test_too_many_entities_are_refused(ontology_of, monkeypatch):
    monkeypatch.setattr(loading, "MAX_ENTITIES", 3)
    with pytest.raises(ValueError, match="limit of 3"):
        ontology_of(":A rdfs:subClassOf :B .")


def test_a_label_in_another_language_names_only_an_identifier(ontology_of):
    ontology = ontology_of(
        ':X_0012 rdfs:label "Katze"@de ; rdfs:subClassOf :Pet . :Pet rdfs:label "Tier"@de .'
    )
    assert [entity.text for entity in ontology.entities if entity.kind == Kind.CLASS] == ["pet", "katze"]
