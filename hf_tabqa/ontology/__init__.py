"""OWL in, triples in five views out."""
