"""What the readers' regular expressions share."""

OR_STOP = "|(?!)"
"""The last alternative of every group that repeats possessively, as in `(?:a|bc{OR_STOP})*+`.

Before 3.11.5, Python keeps the text that a failed repeat has read. Trying one more alternative
gives it back. An atomic group would too, but takes over 100 bytes for each repeat.
"""
