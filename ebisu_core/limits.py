"""How much Ebisu reads before it refuses a file. Each limit is well above any real registry."""

MB = 2**20

#: A file, as it arrives.
FILE_BYTES = 512 * MB
#: All that a zip or gzip file holds, once unpacked. An xlsx or ods workbook is a zip.
UNPACKED_BYTES = 1024 * MB
#: Lines of a text file, rows of a table, or objects and arrays of a JSON document.
ROWS = 10_000_000
COLUMNS = 1_000
#: Rows times columns.
CELLS = 200_000_000
#: One row of delimited text.
ROW_BYTES = 4 * MB
CELL_CHARS = 1_000_000
#: A name, a code or any other single value but free text. A database cannot index much more.
VALUE_CHARS = 500
#: Levels of JSON, XML, YAML or HTML tables.
NESTING = 50
#: Paths to elements in an XML document, or keys of one kind of element.
XML_NAMES = 10_000

#: What opening a workbook may take, plus an allowance for each MB of its unpacked size.
WORKBOOK_MEMORY, WORKBOOK_MEMORY_PER_MB = 512 * MB, 16 * MB
WORKBOOK_SECONDS, WORKBOOK_SECONDS_PER_MB = 30, 1
