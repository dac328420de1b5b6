"""Reads input lines from a prompt with completion, or from a pipe."""

import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator

lazy from prompt_toolkit import PromptSession
lazy from prompt_toolkit.completion import CompleteEvent, Completer, Completion
lazy from prompt_toolkit.document import Document

from fracas.cli.output import print_lines, sanitize_text
from fracas.cli.repl.piped_input import iter_lines

#: Maps the text before the cursor to (completion, description) pairs for its last word.
CompletionSource = Callable[[str], Iterable[tuple[str, str]]]


class LineReader:
    def __init__(self) -> None:
        self.is_interactive = sys.stdin is not None and sys.stdin.isatty()
        self._session: PromptSession[str] | None = None
        self._lines = iter_lines(sys.stdin) if sys.stdin else iter(())

    def read_line(
        self, prompt: str, complete: CompletionSource | None = None, hint: str = ""
    ) -> str:
        """Raise EOFError at the end of input. At a prompt, Ctrl-C only clears the line."""
        if self.is_interactive:
            return self._prompt_line(sanitize_text(prompt), complete, sanitize_text(hint))
        for line in self._lines:
            if not (line := line.lstrip("\ufeff").strip()).startswith("#"):
                print_lines(prompt + line[:500])
                return unicodedata.normalize("NFC", line)
        raise EOFError

    def _prompt_line(self, prompt: str, complete: CompletionSource | None, hint: str) -> str:
        class WordCompleter(Completer):
            def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
                text = document.text_before_cursor
                prefix = text.rpartition(" ")[2]
                for word, description in complete(text) if complete else ():
                    yield Completion(word, -len(prefix), display_meta=sanitize_text(description))

        self._session = session = self._session or PromptSession(reserve_space_for_menu=6)
        session.bottom_toolbar = hint or None
        while True:
            try:
                return session.prompt([("bold", prompt)], completer=WordCompleter()).strip()
            except KeyboardInterrupt:
                if not session.default_buffer.text:
                    raise EOFError from None
