"""Tables of votes that have no reader of their own. See docs/inputs.md.

A table is read by a publisher's declared layout (`publishers.py`) or by the common names of its columns
(`columns.py`). What neither settles is refused (`refusals.py`). `read.py` joins the tables into records.
"""
