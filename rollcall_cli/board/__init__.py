"""`rollcall board`: a whip count to work on in the browser. The page only draws what `Project` has counted."""
