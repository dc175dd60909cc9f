"""The `hf-tabqa` command: argument parsing and printing."""
