"""Refuses a workbook that would be slow to read, before any of its XML is parsed.

A small file can unpack to millions of elements, and openpyxl makes an object of each.
"""

import re
from zipfile import ZipFile

from fracas.errors import InputError
from fracas.files.limits import MAX_ELEMENTS, MAX_ROW_ELEMENTS, MAX_STYLES, MAX_UNPACKED

_ROW_END = re.compile(rb"</(?:\w{1,20}:)?row>")
_ROOT = re.compile(rb"<(?:\w{1,20}:)?(\w+)")


def build_size_error(name: str, problem: str) -> InputError:
    return InputError(f"{name} has {problem}; copy the roster to a workbook of its own")


def count_elements(xml: bytes) -> int:
    return xml.count(b"<") - xml.count(b"</")


def check_size(archive: ZipFile, name: str) -> None:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        limit = f"{MAX_UNPACKED // 2**20} MB"
        raise InputError(f"{name} unpacks to over {limit}; save the roster on its own")
    total = 0
    for part in archive.infolist():
        xml = archive.read(part).replace(b"\0", b"")  # UTF-16 is then counted as UTF-8 is.
        if not xml.lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n").startswith(b"<"):
            continue
        count, root = count_elements(xml), (match := _ROOT.search(xml)) and match[1]
        if (total := total + count) > MAX_ELEMENTS or (root != b"svg" and b"<!ENTITY" in xml):
            raise build_size_error(name, "too many cells")
        if root in (b"styleSheet", b"workbook") and count > MAX_STYLES:
            raise build_size_error(name, "too many styles or names")
        if root == b"worksheet" and count > MAX_ROW_ELEMENTS:
            rows = (row for row in _ROW_END.split(xml)[:-1] if len(row) > MAX_ROW_ELEMENTS)
            if any(count_elements(row) - row.count(b"<row ") > MAX_ROW_ELEMENTS for row in rows):
                raise build_size_error(name, "a row that is longer than a spreadsheet allows")
