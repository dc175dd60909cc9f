from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from torch.nn.functional import normalize

from hf_tabqa.matching.bags import Rows
from hf_tabqa.matching.clues import CLUE_GROUPS
from hf_tabqa.matching.index import Index, Queries
from hf_tabqa.matching.shortlist import shortlist
from hf_tabqa.matching.wording import Wording
from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.ontology import HEAD, TAIL
from hf_tabqa.ontology.splits import hold_out
from hf_tabqa.ontology.vocabulary import local_name
from tests.samples import pick

RELATED = ":A rdfs:subClassOf [ owl:onProperty :r ; owl:hasValue :Y ] . "
RELATED += ":B rdfs:subClassOf [ owl:onProperty :r ; owl:hasValue :Z ] ."


def vectors_of(ontology):
    return normalize(torch.randn(len(ontology.entities), 64, generator=torch.Generator().manual_seed(0)))


def match(ontology, triples, vectors=None, size=200):
    vectors = vectors_of(ontology) if vectors is None else vectors
    heads = triples[:, HEAD]
    queries = Queries(triples, [ontology.entities[head] for head in heads], vectors[heads])
    index = Index(ontology, Wording(ontology.entities), vectors)
    return shortlist(index, queries, CLUE_GROUPS, size, torch.from_numpy(triples[:, [TAIL]]))


def test_sparse_products_equal_dense_ones():
    random = np.random.default_rng(0)
    rows, queries = (
        random.random((size, 30), dtype=np.float32) * (random.random((size, 30)) < 0.2) for size in (9, 4)
    )
    assert np.allclose(Rows(csr_array(rows)).against(csr_array(queries)), rows @ queries.T)


def test_only_unstated_tails_of_the_right_kind_are_listed(instruments):
    found = match(instruments, pick(instruments, "Oboe subClassOf WoodwindInstrument"))
    listed = {local_name(instruments.entities[tail].iri) for tail in found.tails[found.listed]}
    classes = {local_name(entity.iri) for entity in instruments.entities if entity.kind == Kind.CLASS}
    assert classes - listed == {"Oboe", "WoodwindInstrument"}
    assert listed <= classes


@pytest.mark.parametrize(
    ("clue", "axioms"),
    [
        ("in_name", ':A rdfs:label "wild red berries" . :B rdfs:label "red berry" .'),
        ("in_opening", ':A rdfs:comment "A bird that swims." . :B rdfs:label "bird" .'),
        (
            "in_synonyms",
            ':A <http://www.w3.org/2004/02/skos/core#altLabel> "sea bird" . :B rdfs:label "bird" .',
        ),
        ("du", ":C rdfs:subClassOf :A , :B ."),
        ("oui", RELATED),
        ("specialises", RELATED),
    ],
)
def test_a_clue_speaks_for_the_tail_that_it_is_about(ontology_of, clue, axioms):
    def value(more):
        ontology = ontology_of(f":A rdfs:subClassOf :B . :Y rdfs:subClassOf :Z . {more}")
        triple = pick(ontology, "A subClassOf B")
        return match(hold_out(ontology, triple), triple).clues[clue][0, 0]

    assert value("") == 0
    assert value(axioms) > 0.7


def test_clues_are_the_same_alone_and_in_a_mixed_batch(instruments):
    triples = instruments.triples[::9]
    together = match(instruments, triples).stacked()[:, 0]
    alone = torch.cat([match(instruments, triple[None]).stacked()[:, 0] for triple in triples])
    assert torch.allclose(together, alone, atol=1e-4)


def test_clues_do_not_depend_on_serial_numbers_or_on_order(instruments):
    def numbered(order):
        """The same ontology with its entities in another order, and that order in their IRIs and labels."""
        places = order.argsort()
        entities = [instruments.entities[old] for old in order]
        entities = [
            e._replace(iri=f"urn:id:{n:07}", label=f"{10_000 + n} - {e.name}") if e.iri else e
            for n, e in enumerate(entities)
        ]
        triples = np.hstack([instruments.triples[:, :HEAD], places[instruments.triples[:, HEAD:]]])
        ontology = replace(instruments, entities=entities, triples=triples[triples[:, HEAD].argsort()])
        return match(
            hold_out(ontology, triples[::9]), triples[::9], vectors_of(instruments)[order]
        ).stacked()[:, 0]

    count = len(instruments.entities)
    assert torch.allclose(
        numbered(np.arange(count)), numbered(np.random.default_rng(0).permutation(count)), atol=1e-4
    )
