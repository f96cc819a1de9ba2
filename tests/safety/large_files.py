"""Files on either side of each limit, with words of the answer to each. A name starts with the file's kind."""

import datetime
import json
import zipfile
import zlib
from io import BytesIO

import docx
import xlwt
from PIL import Image

from tests.archive.test_record_imports import sent

LONG_TEXT = "a b " * 1200


def _saved(save, *arguments, **options):
    save(file := BytesIO(), *arguments, **options)
    return file.getvalue()


def _zipped(parts):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return file.getvalue()


def _clock(second):
    return str(datetime.timedelta(seconds=second))


def subtitles(count, words="Dad: This is line {} of it."):
    return "".join(f"{n + 1}\n{_clock(n)},000 --> {_clock(n + 1)},000\n{words.format(n)}\n\n" for n in range(count))


def word_file(body):
    with zipfile.ZipFile(BytesIO(_saved(docx.Document().save))) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    words = b"<w:body><w:p><w:r><w:t>0:01 Dad: Well.</w:t></w:r></w:p>"
    return _zipped(parts | {"word/document.xml": parts["word/document.xml"].replace(b"<w:body>", words + body)})


def ods(rows, columns=2, text="5", tabs=1, visibility="visible", runs=1):
    def row(count, *texts):
        cells = "".join(
            f'<t:table-cell t:number-columns-repeated="{columns // 2}"><x:p>{each}</x:p></t:table-cell>'
            for each in texts
        )
        return f'<t:table-row t:visibility="{visibility}" t:number-rows-repeated="{count}">{cells}</t:table-row>'

    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in _ODS.items())
    tables = f"<t:table>{row(1, 'Ann', 'Bo')}{row(rows, text, text) * runs}</t:table>" * tabs
    return _zipped({"content.xml": f"<o:body {spaces}><o:spreadsheet>{tables}</o:spreadsheet></o:body>"})


_ODS = {"o": "office", "t": "table", "x": "text"}


def xls(cells, tabs=1):
    book = xlwt.Workbook()
    for tab in (book.add_sheet(f"Tab {number}") for number in range(tabs)):
        for (row, column), value in cells.items():
            tab.write(row, column, value)
    return _saved(book.save)


def bg_stats(plays, seats=2, others=0):
    def play(number):
        scores = [{"playerRefId": seat % 2, "score": str(5 * (number % 90 + seat))} for seat in range(seats)]
        return {"gameRefId": 1, "playDate": str(datetime.date.fromordinal(720_000 + number)), "playerScores": scores}

    names = {"games": [{"id": 1, "name": "Rummy"}], "players": [{"id": 0, "name": "Ann"}, {"id": 1, "name": "Bo"}]}
    return json.dumps(names | {"plays": [*map(play, range(plays)), *[{"ignored": True}] * others]})


def scan(kind, pages=1, mode="1", size=(40, 1), **options):
    page = Image.new(mode, size)
    return _saved(
        page.save, kind, **options, **({"save_all": True, "append_images": [page] * (pages - 1)} if pages > 1 else {})
    )


def pdf_that_unpacks_to(megabytes):
    packer = zlib.compressobj()
    first, each = (packer.compress(b" " * 10**6) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    stream = first + each * (megabytes - 1)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>",
        b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj%s endobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def from_the_pad(version, notes):
    return sent(version, "Hand 1  # pad 1\n" + "".join(f"> Note {n} of {version}\n" for n in range(notes)))


OVER = {
    "transcript of blank lines.txt": (lambda: "0:01 Dad: Well." + "\n" * 19_000_000 + "So.", "200,000 lines"),
    "transcript of labels.txt": (lambda: "1\t2\tx\n" * 3_000_000, "200,000 lines"),
    "transcript in one line.txt": (lambda: "0:01 Dad: " + "<v " * 6_000_000, "20,000 characters"),
    "transcript with one time.vtt": (lambda: subtitles(1) + "and so on\n" * 100_000, "20,000 characters"),
    "transcript with one segment.json": (
        lambda: json.dumps([{"start": 1, "text": "<v " * 7_000}]),
        "20,000 characters",
    ),
    "transcript of segments.json": (lambda: json.dumps([{"start": "", "text": ""}] * 50_001), "50,000 captions"),
    "transcript that unpacks.docx": (lambda: word_file(b" " * 50_000_000), "50,000,000 bytes"),
    "transcript of tags.docx": (lambda: word_file(b"<w:p/>" * 2_000_000), "2,000,000 pieces of formatting"),
    "sheet of one row repeated.ods": (lambda: ods(10**9), "100,000 rows"),
    "sheet of hidden rows.ods": (lambda: ods(10**9, 200, LONG_TEXT, visibility="collapse", runs=1000), "20,000,000"),
    "sheet of one cell repeated.ods": (lambda: ods(1, 10**9), "200 columns"),
    "sheet of full tabs.ods": (lambda: ods(70_000, tabs=200), "200,000 rows"),
    "sheet of tabs.ods": (lambda: ods(1, tabs=201), "200 tabs"),
    "sheet of tabs.xls": (lambda: xls({}, tabs=201), "200 tabs"),
    "sheet of one long text.xls": (
        lambda: xls({divmod(n, 100): "a" * 5_000 for n in range(500)}, tabs=9),
        "20,000,000 characters",
    ),
    "sheet of plays.json": (lambda: bg_stats(1, others=20_000), "20,000 plays"),
    "sheet of seats.json": (lambda: bg_stats(1, seats=98), "97 players"),
    "picture of pages.pdf": (lambda: scan("PDF", 101), "100 pages"),
    "picture of pages.tif": (lambda: scan("TIFF", 101), "100 pages"),
    "picture that unpacks.pdf": (lambda: pdf_that_unpacks_to(2_000), "240 MB"),
    "game from the pad.rummy.txt": (lambda: from_the_pad(1, 5_000), "5,000 lines"),
}
INSIDE = {
    "transcript in one line.txt": (lambda: "0:01 Dad: Well." + " " * 19_980 + "So.", "1 line added"),
    "sheet of plays.json": (lambda: bg_stats(1, others=19_999), "Imported 1 game"),
    "picture of pages.tif": (lambda: scan("TIFF", 100), "Added"),
    "picture of 16 bits.png": (lambda: scan("PNG", mode="I;16", size=(10_000, 6_000), compress_level=1), "Added"),
}
# These take too long for every run.
LARGEST = {
    "transcript of tags.docx": (lambda: word_file(b"<w:p>" + b"<w:r/>" * 1_900_000 + b"</w:p>"), "1 line added"),
    "transcript of blank lines.txt": (lambda: "0:01 Dad: Well." + "\n" * 199_999 + "So.", "1 line added"),
    "transcript of lines.srt": (lambda: subtitles(20_000), "20,000 lines added"),
    "transcript of captions.srt": (lambda: subtitles(50_000, "[Music]").replace("[Music]", "Hi.", 1), "1 line added"),
    "sheet of rows.ods": (lambda: ods(10_000), "with 10,000 hands"),
    "sheet of rows.xls": (
        lambda: xls(
            {(0, 0): "Game", (0, 1): "Ann", (0, 2): "Bo"}
            | {(n, at): value for n in range(1, 65_536) for at, value in enumerate((n // 20 + 1, 5, 10))}
        ),
        "with 65,535 hands",
    ),
    "sheet of games.json": (lambda: bg_stats(5_000), "Imported 5,000 games"),
    "picture of pages.pdf": (lambda: scan("PDF", 100, size=(85, 110)), "Added"),
    "picture that unpacks.pdf": (lambda: pdf_that_unpacks_to(239), "Added"),
    "picture of 96 MB.tif": (lambda: scan("TIFF", mode="RGBA", size=(6_000, 4_000)), "Added"),
    "picture with clear parts.png": (lambda: scan("PNG", mode="RGBA", size=(10_000, 6_000)), "Added"),
    "game from the pad.rummy.txt": (lambda: from_the_pad(1, 4_990), "Imported 1 game"),
}
