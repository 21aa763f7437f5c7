"""An IPython that runs cells as a kernel would, and returns their outputs in notebook form."""

import base64
import builtins
import io
import json
import sys
import traceback
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograde.sandbox.limits import NO_COMMANDS

Output = dict[str, Any]

OVERHEAD = 100  # bytes that each output is taken to cost, besides its content
CELLS_OF_OUTPUT = 10  # a notebook may hold as much as this many full cells
CUT = "\n[The rest of this cell's output was cut.]\n"


class Outputs:
    """One cell's outputs, up to a size."""

    def __init__(self, room: float) -> None:
        self.items: list[Output] = []
        self.room = room

    def stream(self, name: str, text: str) -> None:
        last = self.items[-1] if self.items else {}
        # nbgrader scores a test cell by whether there was any stderr, so the first is always kept.
        if self.room < 0 and (name != "stderr" or any(i.get("name") == name for i in self.items)):
            return
        if last.get("name") != name:
            self.room -= OVERHEAD
            self.items.append(last := {"output_type": "stream", "name": name, "text": []})
        last["text"].append(
            text if len(text) <= self.room else text[: max(0, int(self.room))] + CUT
        )
        self.room -= len(text)

    def rich(self, kind: str, data: dict[str, Any], metadata: dict[str, Any] | None) -> None:
        data = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for mime, value in data.items()
            if isinstance(value, str | bytes)
        }
        size = OVERHEAD + sum(map(len, data.values()))
        if size > self.room:
            if self.room < 0 and kind != "execute_result":
                return
            data, metadata = {"text/plain": data.get("text/plain", "")[:200] + CUT}, {}
        self.room -= size
        plain_metadata = json.loads(json.dumps(metadata or {}, default=str))
        self.items.append({"output_type": kind, "data": data, "metadata": plain_metadata})

    def error(self, error: BaseException) -> None:
        report = traceback.TracebackException.from_exception(error, limit=-8)
        report.stack[:] = [f for f in report.stack if "interactiveshell" not in f.filename]
        self.items.append(
            {
                "output_type": "error",
                "ename": type(error).__name__,
                "evalue": str(report)[:1000],
                "traceback": [line.rstrip()[:1000] for line in report.format()][-20:],
            }
        )


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self.shell, self.name = shell, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if text:
            self.shell.outputs.stream(self.name, text)
        return len(text)


class _Result(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.outputs.rich("execute_result", format_dict, md_dict)  # type: ignore[union-attr]

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Display(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **__: Any) -> None:
        self.shell.outputs.rich("display_data", data, metadata)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.items.clear()


class Shell(InteractiveShell):
    outputs = Outputs(0)
    spent = 0.0

    @classmethod
    def start(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, displayhook_class=_Result, display_pub_class=_Display)
        builtins.input = _no_input
        # Nobody reads the timings, and a full %timeit takes longer than a cell may.
        shell.register_magic_function(_once(shell.find_magic("timeit")), "line_cell", "timeit")
        return shell

    def run(self, source: str, room: float) -> list[Output]:
        room = min(room, CELLS_OF_OUTPUT * room - self.spent)
        self.outputs = outputs = Outputs(room)
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        self.run_cell(source, store_history=True)
        self.outputs = Outputs(-1)  # whatever is shown between cells is dropped
        self.spent += room - max(outputs.room, min(room, 0))
        return [o | {"text": "".join(o["text"])} if "text" in o else o for o in outputs.items]

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        # IPython's own coloured traceback takes longer than the rest of a notebook.
        if error := exc_tuple[1] if exc_tuple else sys.exception():
            self.outputs.error(error)

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}  # the same again, for a history that is not kept

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> Any:
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        pass

    def forbid_commands(self) -> None:
        """A command that fails does not stop its cell, and nor must one that cannot start."""

        def refuse(command: str, *_: Any, **__: Any) -> list[str]:
            print(f"{NO_COMMANDS}{command[:200]}]")
            return []

        self.system = self.getoutput = refuse  # type: ignore[method-assign,assignment]


def _no_input(prompt: object = "") -> str:
    raise StdinNotImplementedError("input() was called, but nobody is there to type.")


def _once(timeit: Any) -> Any:
    def run(line: str, cell: str | None = None, local_ns: Any = None) -> Any:
        counts = "" if line.lstrip().startswith("-") else "-n1 -r1 "
        return timeit(counts + line, cell, local_ns)

    run.__dict__.update(timeit.__dict__)  # the marks that tell IPython how to call a magic
    return run
