"""Links a question's terms and a table's labels through an ontology."""
