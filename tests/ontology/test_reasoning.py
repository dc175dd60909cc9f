import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_tabqa.ontology.graph import reachable
from hf_tabqa.ontology.reasoning import Reasoner
from hf_tabqa.ontology.splits import hold_out
from hf_tabqa.ontology.triples import View
from hf_tabqa.ontology.vocabulary import local_name
from tests.samples import pick

DECLARED = (
    "SubClassOf(:Y :Z) Declaration(ObjectProperty(:r)) "
    "Declaration(NamedIndividual(:a)) Declaration(NamedIndividual(:b)) "
    + "".join(f"Declaration(Class(:{name})) " for name in "ABCD")
)
DEFINED = "EquivalentClasses(:B ObjectIntersectionOf(:C ObjectSomeValuesFrom(:r :D))) SubClassOf(:A :C) "
ONLY = "SubClassOf(:A ObjectAllValuesFrom(:r ObjectUnionOf(:C :Y)))"
SOME = "SubClassOf(:B ObjectSomeValuesFrom(:r :D))"
TWO = "SubClassOf(:A ObjectSomeValuesFrom(:r :C)) SubClassOf(:A ObjectSomeValuesFrom(:r :Y))"


def admits(ontology, triple):
    ids = {local_name(iri): number for iri, number in ontology.ids.items()}
    head, relation, tail = triple.split()
    views = {"subClassOf": View.SUBCLASS, "type": View.TYPE}
    view = views.get(relation, View.OBJECT if head.islower() else View.CLASS_PROPERTY)
    return Reasoner(ontology).admits(view, ids[head], ids[relation])(ids[tail])


# Each triple is refused with the last axioms, and admitted without them.
CASES = [
    ("A subClassOf B", "SubClassOf(:A :C)", "SubClassOf(:C :B)"),
    ("A subClassOf B", "SubClassOf(:B :C)", "SubClassOf(:C :A)"),
    ("A subClassOf B", DEFINED, "SubClassOf(:A ObjectSomeValuesFrom(:r :D))"),
    ("B subClassOf A", DEFINED, "SubClassOf(:A ObjectMinCardinality(2 :r :D))"),
    (
        "A subClassOf B",
        f"{DEFINED} SubClassOf(:A ObjectSomeValuesFrom(:s :Y)) SubClassOf(:Z :D)",
        "SubObjectPropertyOf(:s :r)",
    ),
    (
        "A subClassOf B",
        f"{DEFINED} SubClassOf(:A ObjectSomeValuesFrom(:r ObjectSomeValuesFrom(:r :D)))",
        "TransitiveObjectProperty(:r)",
    ),
    ("A subClassOf B", "SubClassOf(:A ObjectSomeValuesFrom(:r :D))", "ObjectPropertyDomain(:r :B)"),
    ("A subClassOf B", "SubClassOf(:A :C) SubClassOf(:B :D)", "DisjointClasses(:C :D :Y)"),
    ("A subClassOf B", "SubClassOf(:C :A) SubClassOf(:C :D)", "DisjointClasses(:D :B)"),
    ("A subClassOf B", "", "SubClassOf(:A ObjectComplementOf(:B))"),
    ("A subClassOf B", "SubClassOf(:A ObjectUnionOf(:C :D)) SubClassOf(:C :B)", "SubClassOf(:D :B)"),
    ("A subClassOf B", f"{ONLY} EquivalentClasses(:B ObjectAllValuesFrom(:r :Z))", "SubClassOf(:C :Z)"),
    ("A subClassOf B", f"{ONLY} {SOME} DisjointClasses(:D :C)", "DisjointClasses(:D :Z)"),
    ("A subClassOf B", "EquivalentClasses(:B ObjectComplementOf(:C))", "DisjointClasses(:A :C)"),
    ("A subClassOf B", f"{TWO} EquivalentClasses(:B ObjectMinCardinality(2 :r))", "DisjointClasses(:C :Z)"),
    ("A subClassOf B", f"{TWO} {SOME} DisjointClasses(:D :Z)", "FunctionalObjectProperty(:r)"),
    (
        "A subClassOf B",
        f"{ONLY} SubClassOf(:B ObjectComplementOf(ObjectAllValuesFrom(:r :Z)))",
        "SubClassOf(:C :Z)",
    ),
    ("A r D", f"{ONLY} DisjointClasses(:D :C)", "DisjointClasses(:D :Z)"),
    ("a type B", "ClassAssertion(:A :a)", "DisjointUnion(:C :A :B)"),
    ("a type B", "ClassAssertion(:A :a)", "SubClassOf(:A :B)"),
    ("a type B", "ClassAssertion(:B :b)", "SameIndividual(:a :b)"),
    ("a type B", "ObjectPropertyAssertion(:r :b :a)", "ObjectPropertyRange(:r :B)"),
    ("a type B", 'DataPropertyAssertion(:d :a "1") DisjointClasses(:A :B)', "DataPropertyDomain(:d :A)"),
    (
        "a type B",
        "ClassAssertion(:A :a) ClassAssertion(:Y :a) DisjointClasses(:A :Y)",
        "DisjointClasses(:A :B)",
    ),
    ("A r Z", "SubClassOf(:C ObjectSomeValuesFrom(:r :Y))", "SubClassOf(:A :C)"),
    (
        "A r B",
        "SubClassOf(:A ObjectSomeValuesFrom(:r :C)) SubClassOf(:C ObjectSomeValuesFrom(:r :B))",
        "TransitiveObjectProperty(:r)",
    ),
    ("A r B", "ObjectPropertyRange(:r :C)", "DisjointClasses(:B :C)"),
    ("a r b", "ObjectPropertyAssertion(:r :b :a)", "SymmetricObjectProperty(:r)"),
    ("a r b", "ClassAssertion(:A :a) ObjectPropertyDomain(:r :B)", "DisjointClasses(:A :B)"),
]


@pytest.mark.parametrize(("triple", "axioms", "decisive"), CASES)
def test_what_is_entailed_cyclic_or_disjoint_is_refused(ontology_of, triple, axioms, decisive):
    assert admits(ontology_of(DECLARED + axioms), triple)
    assert not admits(ontology_of(f"{DECLARED} {axioms} {decisive}"), triple)


def test_a_universal_restriction_entails_no_existential_one(ontology_of):
    assert admits(
        ontology_of(f"{DECLARED} {DEFINED} SubClassOf(:A ObjectAllValuesFrom(:r :D))"), "A subClassOf B"
    )


def test_a_definition_does_not_bring_back_a_held_out_parent(ontology_of):
    ontology = ontology_of(DECLARED + DEFINED)
    assert admits(hold_out(ontology, pick(ontology, "B subClassOf C")), "B subClassOf C")


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.sampled_from("ABCDYZ")] * 2), max_size=8))
def test_on_a_plain_hierarchy_exactly_the_unrelated_classes_are_admitted(ontology_of, edges):
    ontology = ontology_of(DECLARED + " ".join(f"SubClassOf(:{a} :{b})" for a, b in edges))

    def above(name):
        return reachable(name, lambda node: [b for a, b in [*edges, "YZ"] if a == node])

    for name in "BCDYZ":
        assert admits(ontology, f"A subClassOf {name}") == (name not in above("A") and "A" not in above(name))
