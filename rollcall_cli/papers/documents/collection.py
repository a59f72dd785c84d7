"""A collection is a frame with a row a document: the columns of SCHEMA, then any statistics."""

import polars as pl

SCHEMA = pl.Schema(
    {
        "doc_id": pl.String(),
        "title": pl.String(),
        "text": pl.String(),  # A document has a title, a text or both.
        "label": pl.String(),
        # These are the committees that a bill was referred to.
        "committees": pl.String(),
        "test": pl.Boolean(),  # This marks a document that is set aside for scoring.
    }
)


def collection(frame: pl.DataFrame) -> pl.DataFrame:
    """Add whichever columns of SCHEMA are missing. Other columns become the statistics."""
    given = (pl.col(name) if name in frame.columns else pl.lit(None).alias(name) for name in SCHEMA)
    fixed = (column.cast(kind) for column, kind in zip(given, SCHEMA.values(), strict=True))
    return frame.select(*fixed, pl.exclude(*SCHEMA).cast(pl.Float64)).with_columns(pl.col("test").fill_null(False))


def statistic_names(documents: pl.DataFrame) -> list[str]:
    return [name for name in documents.columns if name not in SCHEMA]


def whole_texts(documents: pl.DataFrame) -> list[str]:
    return documents.select(pl.concat_str("title", "text", separator="\n", ignore_nulls=True)).to_series().to_list()


def headings(documents: pl.DataFrame) -> list[str]:
    """Return the titles, with the opening of the text where there is none."""
    return documents.select(pl.coalesce("title", pl.col("text").str.head(200))).to_series().to_list()
