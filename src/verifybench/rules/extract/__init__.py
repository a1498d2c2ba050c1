"""Find the answer that a text commits to, without knowing the right one.

`reply` drops what does not count (thinking, echoes). `boxes`, `cues` and `prose` find statements:
the places where an answer may stand. `choices`, `states`, `values` and `phrases` read an answer of
their kind from one statement. `find` puts the steps together.
"""
