"""`python -m hf_tabqa` is the `hf-tabqa` command. Launchers such as torchrun need this form."""

from hf_tabqa.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
