"""The readers of TypeScript and JavaScript, once for each of the two grammars."""

from functools import partial

from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.codebase.quoted_names import quoted_names_reader
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.syntax import Grammar, syntax_reader
from mkdocs_factcheck.codebase.typescript import commander, environment, symbols
from mkdocs_factcheck.codebase.typescript.definitions import TSX, TYPESCRIPT, TYPESCRIPT_SUFFIX

# Rules out build output, such as `dist/app.js` and `app.min.js`.
_NOT_BUNDLED = r"(?!(?:.*/)?(?:dist|build|static|assets)/|.*[.-](?:min|bundle)\.js$)"
_COMMANDER_KINDS = [DeclarationKind.OPTION, DeclarationKind.COMMAND, DeclarationKind.ENV]


def _readers(language: str, grammar: Grammar, suffix: str) -> list[CodeReader]:
    # The look-ahead for the suffix comes first, as it rules out most paths at little cost.
    paths = rf"^(?=.*{suffix}){_NOT_BUNDLED}"
    reader = partial(syntax_reader, grammar=grammar, paths=paths)
    return [
        reader(f"{language}.commander", kinds=_COMMANDER_KINDS, cue=commander.CUE, read=commander.read),
        reader(
            f"{language}.environment", kinds=[DeclarationKind.ENV], cue=environment.CUE, read=environment.read
        ),
        quoted_names_reader(f"{language}.quoted-names", paths),
        reader(f"{language}.symbols", kinds=[DeclarationKind.SYMBOL], cue=r"\w", read=symbols.read),
    ]


READERS = [
    *_readers("typescript", TYPESCRIPT, TYPESCRIPT_SUFFIX),
    *_readers("javascript", TSX, r"\.(?:[cm]?js|[jt]sx)$"),
]
