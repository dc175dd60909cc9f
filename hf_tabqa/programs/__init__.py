"""The program language: types, parser, grammar, executor and rendering."""
