"""Answers and suggestions in a browser."""
