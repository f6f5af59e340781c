from mkdocs_factcheck.cli import main

main()
