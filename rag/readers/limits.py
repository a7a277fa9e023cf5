"""The most that a file may hold. docs/importing.md states each of these."""

MAX_FILE_BYTES = 500_000_000
MAX_EXPANSION = 200
MAX_NESTING = 100
MAX_TITLE_CHARS = 2_000
MAX_ABSTRACT_CHARS = 100_000
# The longest real author lists name about 15,000 people.
MAX_METADATA_CHARS = 1_000_000

TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING} levels"
