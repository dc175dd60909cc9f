"""Completing an ontology."""
