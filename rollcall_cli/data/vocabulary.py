"""The fixed words of the data model. Imports nothing, so the CLI can use them in `--help`."""

# What a member did. Paired and announced positions are `absent`; the source's value is kept beside it.
CHOICES = ("yea", "nay", "present", "absent")

# What is forecast and scored: `not_voting` takes in present and absent.
CLASSES = ("yea", "nay", "not_voting")
YEA, NAY, NOT_VOTING = range(3)

MOTIONS = (
    "passage",  # final passage or adoption of a bill or resolution
    "suspension",  # passage under suspension of the rules
    "rule",  # adopting a resolution that sets the terms of debate on another measure
    "previous-question",
    "amendment",
    "recommit",  # also commit and refer
    "table",
    "conference-report",
    "concur",  # in the other chamber's amendment
    "instruct",  # conferees
    "veto-override",
    "cloture",
    "proceed",  # also consider and discharge
    "nomination",
    "treaty",
    "impeachment",  # also conviction
    "journal",
    "adjourn",  # also that the committee rise
    "procedural",
    "other",  # the source does not say
)

DRAFT_ID = "(draft)"  # This stands for the bill_id of a bill that a user describes.

# A threshold is a fraction of those voting yea or nay, of those present, or of the filled seats.
THRESHOLD_BASES = ("voting", "present", "seats")
