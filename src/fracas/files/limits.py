"""Size limits for encounter files. Each is far above real use."""

MAX_BYTES = 4 * 2**20  # one encounter file or roster
MAX_UNPACKED = 24 * 2**20  # a workbook, once unzipped
# A workbook's XML elements: in all, in the roster's sheet, in one row, and in its styles.
MAX_ELEMENTS, MAX_SHEET_ELEMENTS, MAX_ROW_ELEMENTS, MAX_STYLES = 1_500_000, 500_000, 50_000, 100_000
MAX_CELLS = 5_000_000  # in a sheet, counting the empty ones to the left of any other
MAX_FILES = 100  # includes and rosters together
MAX_DEPTH = 32
MAX_VALUES = 500_000  # in all the files, each alias counted as what it stands for
MAX_ALIASED = 100_000  # of those, the ones that aliases stand for
MAX_ITEMS = 2_000  # in one list or mapping, other than an imported map's
MAX_SHEET_VALUES = 5_000  # in one creature
MAX_LIKES = 32  # in one chain
MAX_COLUMNS = 500
MAX_FAULTS = 200
