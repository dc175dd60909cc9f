import subprocess


def finished(*command, **options):
    """Runs a command that has to succeed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=400, **options)
    assert done.returncode == 0, done.stderr[-4000:]
    return done
