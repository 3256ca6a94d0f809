"""What the readers' regular expressions share."""

OR_STOP = "|(?!)"
"""End every group that repeats possessively with this alternative, as in `(?:a|bc{OR_STOP})*+`.

The alternative never matches. It works round a bug in Python before 3.11.5, where a repeat that
fails part of the way through keeps the text that it has read. Trying one more alternative makes
Python give that text back. An atomic group would do so too, but takes over 100 bytes a repeat.
"""
