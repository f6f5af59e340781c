"""The readers of Python code. To support another library, add a module to `libraries` and list it here."""

from mkdocs_factcheck.codebase.python.libraries import (
    argparse_parsers,
    click_commands,
    config_mappings,
    django_commands,
    environ,
    models,
    option_tables,
    pydantic_settings,
    scripts,
    settings_modules,
    symbols,
    typer_apps,
)

READERS = [
    argparse_parsers.READER,
    click_commands.READER,
    config_mappings.READER,
    django_commands.READER,
    environ.READER,
    models.READER,
    option_tables.READER,
    pydantic_settings.READER,
    scripts.READER,
    settings_modules.READER,
    symbols.READER,
    typer_apps.READER,
]
