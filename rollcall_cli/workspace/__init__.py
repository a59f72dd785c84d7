"""The folder in which results are kept.

workspace.py, artifact.py, manifest.py   publishing and opening artifacts
engine.py                                what a stage is handed, and whether its artifact is stale
outputs.py                               writing a user's files, never over a source
migrations.py                            reading what earlier releases stored
upkeep.py                                `status`, `keep`, `gc` and `mend`, over the modules below
status.py, verify.py, garbage.py         each stage's state; finding and mending damage; deleting
kept.py, references.py, inventory.py     kept names; what is still in use; describing artifacts to a user
"""
