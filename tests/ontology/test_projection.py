import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_tabqa.ontology.projection import project
from hf_tabqa.ontology.vocabulary import local_name
from tests.samples import TURTLE


@pytest.fixture(scope="module")
def projected(tmp_path_factory):
    """Projects functional-syntax axioms or Turtle, with one more axiom so that the result is never empty."""
    path = tmp_path_factory.mktemp("ontology") / "sample.owl"

    def run(axioms):
        if axioms.endswith("."):
            path.write_text(f"{TURTLE} :Y rdfs:subClassOf :Z . {axioms}")
        else:
            path.write_text(f"Prefix(:=<http://example.org/>) Ontology(SubClassOf(:Y :Z) {axioms})")
        return project(path)

    return run


def short(projection):
    lines = {" ".join([view, *map(local_name, names)]) for view, *names in projection.triples}
    return lines - {"subclass Y subClassOf Z"}


RULES = {
    "SubClassOf(:A :B)": "subclass A subClassOf B",
    "EquivalentClasses(:A :B)": "subclass A subClassOf B; subclass B subClassOf A",
    "SubClassOf(:A ObjectIntersectionOf(:B :C))": "subclass A subClassOf B; subclass A subClassOf C",
    "EquivalentClasses(:A ObjectUnionOf(:B :C))": "subclass B subClassOf A; subclass C subClassOf A",
    "DisjointUnion(:A :B :C)": "subclass B subClassOf A; subclass C subClassOf A",
    "ClassAssertion(:A :a)": "type a type A",
    "EquivalentClasses(:A ObjectOneOf(:a))": "type a type A",
    "SameIndividual(:a :b)": "object a sameAs b; object b sameAs a",
    "ObjectPropertyAssertion(:r :a :b)": "object a r b",
    "ClassAssertion(ObjectHasValue(:r :b) :a)": "object a r b",
    'DataPropertyAssertion(:d :a "5"^^xsd:int)': "data a d 5",
    "SubClassOf(:A ObjectSomeValuesFrom(:r :B))": "class_property A r B",
    "SubClassOf(:A ObjectAllValuesFrom(:r :B))": "class_property A r B",
    "SubClassOf(:A ObjectMinCardinality(1 :r :B))": "class_property A r B",
    "SubClassOf(:A ObjectMaxCardinality(10 :r :B))": "class_property A r B",
    "EquivalentClasses(:A ObjectExactCardinality(2 :r :B))": "class_property A r B",
    "SubClassOf(ObjectSomeValuesFrom(:r :B) :A)": "class_property A r B",
    "SubClassOf(:A ObjectHasValue(:r :b))": "class_property A r b",
    "SubClassOf(:A ObjectSomeValuesFrom(ObjectInverseOf(:r) :B))": "class_property B r A",
    "SubClassOf(:A ObjectAllValuesFrom(:r ObjectUnionOf(:B :C)))": (
        "class_property A r B; class_property A r C"
    ),
    "SubClassOf(:A ObjectSomeValuesFrom(:r ObjectIntersectionOf(:B ObjectSomeValuesFrom(:s :C))))": (
        "class_property A r B; class_property A s C"
    ),
    "ObjectPropertyDomain(:r ObjectUnionOf(:A :B)) ObjectPropertyRange(:r :C)": (
        "class_property A r C; class_property B r C"
    ),
    "DataPropertyDomain(:d :A) DataPropertyRange(:d xsd:int)": "class_property A d int",
    'SubClassOf(:A DataSomeValuesFrom(:d DatatypeRestriction(xsd:int xsd:minInclusive "1"^^xsd:int)))': (
        "class_property A d int"
    ),
    "InverseObjectProperties(:r :s) EquivalentObjectProperties(:s :t) ObjectPropertyAssertion(:r :a :b)": (
        "object a r b; object b s a; object b t a"
    ),
    "InverseObjectProperties(:r :s) SubClassOf(:A ObjectSomeValuesFrom(:s :B))": (
        "class_property A s B; class_property B r A"
    ),
    'SubClassOf(Annotation(:note "why") :A :B)': "subclass A subClassOf B",
    ":A a owl:Class; owl:intersectionOf (:B :C) .": "subclass A subClassOf B; subclass A subClassOf C",
    ":A rdfs:subClassOf _:x . _:x owl:onProperty :r; owl:someValuesFrom _:x, :B .": "class_property A r B",
}


@pytest.mark.parametrize("axioms", RULES)
def test_each_rule_gives_exactly_its_triples(projected, axioms):
    assert short(projected(axioms)) == set(RULES[axioms].split("; "))


@pytest.mark.parametrize(
    ("axioms", "kind"),
    [
        ("SubClassOf(:A ObjectUnionOf(:B :C))", "subClassOf"),
        ("SubClassOf(ObjectIntersectionOf(:B :C) :A)", "subClassOf"),
        ("SubClassOf(:A ObjectMaxCardinality(0 :r :B))", "subClassOf"),
        ("SubClassOf(:A ObjectExactCardinality(0 :r :B))", "subClassOf"),
        ("SubClassOf(:A ObjectComplementOf(ObjectSomeValuesFrom(:r :B)))", "subClassOf"),
        ("SubClassOf(:A ObjectSomeValuesFrom(:r ObjectComplementOf(:B)))", "subClassOf"),
        ("SubClassOf(:A owl:Thing)", "subClassOf"),
        ("NegativeObjectPropertyAssertion(:r :a :b)", "NegativePropertyAssertion"),
        ("DisjointClasses(:A :B)", "disjointWith"),
        ("ObjectPropertyDomain(:r :A)", "domain or range"),
        (":a :r [] .", "property assertion"),
    ],
)
def test_an_axiom_without_a_positive_edge_is_counted(projected, axioms, kind):
    projection = projected(axioms)
    assert (short(projection), projection.left_out) == (set(), {kind: 1})


def test_annotations_are_no_assertions(projected):
    axioms = ':note a owl:AnnotationProperty . :a :note "x"; rdfs:comment "y" . :Y :undeclared "z" .'
    assert short(projected(axioms)) == set()


def test_labels_prefer_english_and_deprecation_is_recorded(projected):
    axioms = """:A rdfs:label "Farbe"@de, "anything", "color"@en-US; rdfs:subClassOf :OldDNAKit .
    :OldDNAKit rdfs:label "vieux"@fr; owl:deprecated true ."""
    projection = projected(axioms)
    assert [projection.labels[f"http://example.org/{name}"] for name in ("A", "OldDNAKit")] == [
        "color",
        "old dna kit",
    ]
    assert projection.deprecated == {"http://example.org/OldDNAKit"}


def test_a_chain_of_equivalences_equals_one_axiom(projected):
    chain = projected(":A owl:equivalentClass :B . :B owl:equivalentClass :C .")
    assert chain.triples == projected("EquivalentClasses(:A :B :C)").triples
    assert len(short(chain)) == 6


_EXPRESSIONS = st.recursive(
    st.sampled_from([":B", ":C", ":D"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["ObjectUnionOf({} {})", "ObjectIntersectionOf({} {})", "ObjectSomeValuesFrom(:r {})"]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(_EXPRESSIONS, _EXPRESSIONS)
def test_a_conjunction_projects_as_its_parts_and_a_complement_adds_nothing(projected, one, other):
    together = projected(f"SubClassOf(:A ObjectIntersectionOf({one} {other} ObjectComplementOf({one})))")
    assert together.triples == projected(f"SubClassOf(:A {one}) SubClassOf(:A {other})").triples
