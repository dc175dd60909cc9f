from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.negatives import KnownTriples, corrupt
from hf_tabqa.ontology.ontology import HEAD, RELATION, TAIL, in_views
from hf_tabqa.ontology.splits import folds, hold_out, split
from hf_tabqa.ontology.triples import View
from hf_tabqa.ontology.walks import END, verbalise, walk
from tests.samples import pick, short

KEPT = "SubClassOf(:X :Y) "


@pytest.mark.parametrize(
    ("axioms", "hidden", "left"),
    [
        ("EquivalentClasses(:A :B)", "A subClassOf B", ""),
        (
            "SubClassOf(:A :B) EquivalentClasses(:A ObjectIntersectionOf(:B :C))",
            "A subClassOf B",
            "A subClassOf C",
        ),
        (
            "SubClassOf(:A :B) SubClassOf(:C :B) EquivalentClasses(:A :C)",
            "A subClassOf B",
            "A subClassOf C;C subClassOf A",
        ),
        (
            "ClassAssertion(:A :a) ClassAssertion(:A :b) SameIndividual(:a :b)",
            "a type A",
            "a sameAs b;b sameAs a",
        ),
        ("ObjectPropertyAssertion(:r :a :b) InverseObjectProperties(:r :s)", "a r b", ""),
        ("ObjectPropertyAssertion(:r :a :b) ObjectPropertyAssertion(:wider :a :b)", "a r b", ""),
        ('DataPropertyAssertion(:d :a "1") EquivalentDataProperties(:d :e)', "a d 1", ""),
        ("SubClassOf(:A ObjectSomeValuesFrom(:r :B)) InverseObjectProperties(:r :s)", "A r B", ""),
    ],
)
def test_holding_out_takes_inverses_and_restatements_along(ontology_of, axioms, hidden, left):
    ontology = ontology_of(KEPT + axioms)
    rest = hold_out(ontology, pick(ontology, hidden))
    assert short(rest, rest.triples) == {"X subClassOf Y", *filter(None, left.split(";"))}


EDGES = st.lists(
    st.tuples(st.integers(0, 9), st.sampled_from([":r", ":s", "rdfs:subClassOf"]), st.integers(0, 9)),
    max_size=40,
)


@settings(max_examples=40)
@given(EDGES, st.integers(0, 9))
def test_no_two_splits_or_folds_link_the_same_entities(ontology_of, edges, seed):
    lines = [f":n{h} {r} :n{t} ." for h, r, t in edges] + [f":X{n} rdfs:subClassOf :Y ." for n in range(30)]
    ontology = ontology_of(":r owl:inverseOf :t . " + " ".join(lines))
    splits = split(ontology, 0.1, 0.2, seed)
    for parts in (splits[1:], [ontology.triples[fold] for fold in folds(ontology, 3, seed)]):
        links = [{frozenset(ends) for ends in part[:, [HEAD, TAIL]].tolist()} for part in parts]
        assert all(one.isdisjoint(other) for one, other in combinations(links, 2))
        assert sum(map(len, parts)) == len(ontology.triples)
    assert short(ontology, splits.ontology.triples) == short(ontology, np.concatenate(splits[1:3]))


def test_the_seed_fixes_the_split_and_the_shares_hold_in_each_view(instruments):
    first, again, other = (split(instruments, 0.1, 0.2, seed) for seed in (1, 1, 2))
    assert np.array_equal(first.test, again.test)
    assert not np.array_equal(first.test, other.test)
    assert [int(in_views(part, View.SUBCLASS).sum()) for part in first[1:]] == [45, 6, 13]


def test_given_validation_pairs_replace_the_drawn_ones_and_leave_the_graph(instruments):
    splits = split(instruments, valid=pick(instruments, "Tuba subClassOf BrassInstrument"))
    assert short(instruments, splits.valid[in_views(splits.valid, View.SUBCLASS)]) == {
        "Tuba subClassOf BrassInstrument"
    }
    assert len(splits.ontology.triples) == len(instruments.triples) - 1


def test_walks_follow_at_most_two_triples_of_one_view(ontology_of):
    ontology = ontology_of(
        ":tom a :HouseCat . :HouseCat rdfs:subClassOf :B . :B rdfs:subClassOf :C . "
        ':C rdfs:subClassOf :D ; rdfs:label "Pet" .'
    )
    assert sorted(verbalise(ontology, walk(ontology, 1, seed=0))) == [
        "b sub class of pet sub class of d",
        "house cat sub class of b sub class of pet",
        "pet sub class of d",
        "tom type house cat",
    ]


def test_walks_are_seeded_and_reach_every_triple(instruments):
    walks = walk(instruments, 30, seed=1)
    assert np.array_equal(walks, walk(instruments, 30, seed=1))
    assert not np.array_equal(walks, walk(instruments, 30, seed=2))
    steps = np.concatenate([walks[:, :3], walks[walks[:, 3] != END, 2:]])
    assert {*map(tuple, steps.tolist())} == {*map(tuple, instruments.triples[:, HEAD:].tolist())}


@pytest.mark.parametrize("view", View)
def test_each_view_has_its_own_negatives_and_none_is_true(instruments, view):
    true = instruments.triples[in_views(instruments.triples, view)].repeat(50, axis=0)
    known = KnownTriples(instruments.triples, len(instruments.entities))
    false, found = corrupt(instruments, true, known, np.random.default_rng(0))
    changed, kept, kind = (
        (HEAD, TAIL, Kind.INDIVIDUAL) if view in ("object", "data") else (TAIL, HEAD, Kind.CLASS)
    )
    assert found.all()
    assert np.array_equal(false[:, [kept, RELATION]], true[:, [kept, RELATION]])
    assert instruments.of_kind(kind)[false[:, changed]].all()
    assert short(instruments, false).isdisjoint(short(instruments, instruments.triples))


def test_a_triple_with_no_possible_negative_gets_none(ontology_of):
    ontology = ontology_of(":A rdfs:subClassOf :B .")
    known = KnownTriples(ontology.triples, len(ontology.entities))
    assert not corrupt(ontology, ontology.triples, known, np.random.default_rng(0))[1].any()
