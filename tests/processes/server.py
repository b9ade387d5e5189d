"""Loads the product and its SDKs once, and then forks a process for each request on standard input."""

import gc
import json
import os
import runpy
import sys
from importlib import import_module
from pathlib import Path

# Not `bot.cli`, which is quick to load, and may look at its terminal as it does.
LOADED = ["bot.slack.running", "bot.work.driver", "bot.sandbox.services", "alembic.command", "psycopg"]


def serve():
    """Returns only in a forked process, with what that is to run."""
    with os.fdopen(os.dup(0)) as requests:
        for line in requests:
            request = json.loads(line)
            if "poll" in request:
                ended, status = os.waitpid(request["poll"], os.WNOHANG)
                reply = os.waitstatus_to_exitcode(status) if ended else None
            else:
                # Opened before the reply, so that the test may then close its own end of a terminal.
                stdin = os.open(request["input"], os.O_RDONLY | os.O_NOCTTY)
                output = os.open(request["output"], os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOCTTY, 0o600)
                if not (reply := os.fork()):
                    for stream, target in enumerate((stdin, output, output)):
                        os.dup2(target, stream)
                os.close(stdin)
                os.close(output)
                if not reply:
                    return request
            print(json.dumps(reply), flush=True)
    sys.exit()


def run(request):
    os.setsid()
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    sys.stdout.reconfigure(line_buffering=sys.stdout.isatty())
    exec(request["prelude"], {})
    sys.argv = request["command"]
    if sys.argv[0].endswith(".py"):
        sys.path.insert(0, str(Path(sys.argv[0]).parent))
        runpy.run_path(sys.argv[0], run_name="__main__")
    else:
        runpy.run_module(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    gc.disable()
    for module in LOADED:
        import_module(module)
    gc.freeze()
    gc.enable()
    run(serve())
