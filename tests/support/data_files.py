"""Small data files in every format that can be read."""

import csv
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from verifybench.data import Need, open_dataset

SUFFIXES = [".jsonl", ".json", ".csv", ".tsv", ".parquet", ".xlsx"]


def read(path, need=Need.LABELS, **columns):
    return list(open_dataset(path, need, columns).rows())


def write_text(path, text):
    path.write_bytes(text.encode())
    return path


def write_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def write_records(path, records):
    table = [list(records[0]), *(list(record.values()) for record in records)]
    match path.suffix:
        case ".jsonl":
            write_text(path, "".join(json.dumps(record) + "\n" for record in records))
        case ".json":
            write_text(path, json.dumps(records, indent=2))
        case ".csv" | ".tsv":
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t").writerows(table)
        case ".parquet":
            pq.write_table(pa.Table.from_pylist(records), path)
        case ".xlsx":
            write_workbook(path, Rows=table)
    return path
