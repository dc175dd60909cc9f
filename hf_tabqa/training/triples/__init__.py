"""Training on an ontology."""
