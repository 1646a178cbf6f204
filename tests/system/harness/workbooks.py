"""Workbooks as a spreadsheet library writes them."""

import io
import zipfile
from dataclasses import dataclass
from datetime import date, datetime

import xlsxwriter

NAMES = ["sku", "title", "price", "stock", "beginTime", "endTime"]
TEA = ["TEA", "龙井", 19.99, 1500, datetime(2036, 11, 11, 10, 30), date(2036, 11, 13)]


@dataclass
class Formatted:
    """A number with a format's code, or the number of a built-in one."""

    value: float
    code: str | int


def workbook(sheets, hidden=(), **options):
    """Of {name: rows}. A pair is a formula and its saved result."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, options) as book:
        formats = {date: book.add_format({"num_format": 14})}
        formats[datetime] = book.add_format({"num_format": 'yyyy"年"m"月"d"日" h:mm'})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name in hidden:
                sheet.hide()
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, tuple):
                        sheet.write_formula(row, column, cell[0], None, cell[1])
                    elif isinstance(cell, Formatted):
                        sheet.write(row, column, cell.value, book.add_format({"num_format": cell.code}))
                    else:
                        sheet.write(row, column, cell, formats.get(type(cell)))
    return file.getvalue()


def tea(**cells):
    row = dict(zip(NAMES, TEA, strict=True)) | cells
    return workbook({"Tea": [row.keys(), row.values()]})


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_xml(book, old, new):
    """The worksheet's XML is changed, and is the archive's last part."""
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = parts.pop("xl/worksheets/sheet1.xml")
    assert old in sheet
    return zipped(parts | {"xl/worksheets/sheet1.xml": sheet.replace(old, new)})
