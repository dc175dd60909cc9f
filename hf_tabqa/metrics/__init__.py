"""The benchmarks' official scorers, as `evaluate` modules."""
