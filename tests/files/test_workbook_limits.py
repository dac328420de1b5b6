"""Workbooks that are small on disk and huge within, and text that XML cannot hold."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import load_workbook

from fracas.files.rosters import workbook
from fracas.files.rosters.rows import write_roster


def build_padded_workbook(part, end, filler):
    plain = ZipFile(io.BytesIO(workbook.write_workbook([["name", "side", "hp"], ["a", "x", 1]])))
    with ZipFile(saved := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name in plain.namelist():
            data = plain.read(name)
            archive.writestr(name, data.replace(end, filler + end) if part in name else data)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("part", "end", "filler", "count", "message"),
    [
        ("sheet1", b"</row></sheetData>", b"<c/>", 5_000_000, "too many cells"),
        ("sheet1", b"</row></sheetData>", b"<c/>", 60_000, "a row that is longer"),
        ("styles", b"</cellXfs>", b"<xf/>", 200_000, "too many styles"),
        ("sheet1", b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]>', 1, "too many cells"),
    ],
)
def test_a_swollen_workbook_is_refused_unparsed(
    faults, monkeypatch, part, end, filler, count, message
):
    monkeypatch.delattr(workbook, "load_workbook")
    [fault] = faults("roster: r.xlsx", r_xlsx=build_padded_workbook(part, end, filler * count))
    assert f"r.xlsx has {message}" in fault


@pytest.mark.parametrize(
    ("row", "count", "message"),
    [(b"<row/>", 600_000, "roster's sheet"), (b'<row><c r="XFD1"/></row>', 400, "empty ones")],
)
def test_so_is_a_sheet_of_empty_cells(faults, row, count, message):
    [fault] = faults(
        "roster: r.xlsx", r_xlsx=build_padded_workbook("sheet1", b"</sheetData>", row * count)
    )
    assert message in fault


@pytest.mark.parametrize("name", ["A\uffffb", "\ufffe!a", "a_xFFFF_b", "a_x0041_"])
def test_any_name_survives_a_workbook(read, name):
    scene = read(f"combatants: [{{id: a, side: x, hp: 1, name: {json.dumps(name)}}}]").build_scene()
    data = write_roster(scene, "xlsx")
    assert load_workbook(io.BytesIO(data)).active["A2"].value == "a"
    assert read("roster: r.xlsx", r_xlsx=data).sheets[0].name == name
