"""Benchmarks and synthetic questions, all as `Example`s."""
