"""The proof search's memory of positions: a fixed table in which cheap results make way."""

from linkboard.compiled.intrinsics import copy_record
from linkboard.compiled.jit import entry, jit
from linkboard.compiled.structs import I8, I16, I32, I64, Records, allocate, dtype_of

# Whether the attacker forces a win. UNDECIDED means not within the depth or the steps tried.
NOTHING, FORCED, STOPPED, UNDECIDED = range(4)

_WAYS = 4


class Entry:
    """`effort` is the logarithm of the nodes that the answer took."""

    key: I64
    zone: I64
    step: I32
    depth: I16
    answer: I8
    effort: I8


def new_table(memory: int) -> Records[Entry]:
    """An empty table of at most `memory` bytes."""
    return allocate(Entry, max(1, memory // dtype_of(Entry).itemsize // _WAYS) * _WAYS)


@jit
def entry_for(table: Records[Entry], key: int) -> Entry:
    """The position's entry, or else the one that it would replace."""
    first = ((key & 0xFFFFFFFF) * (len(table) // _WAYS) >> 32) * _WAYS
    cheapest = first
    for index in range(first, first + _WAYS):
        if table[index].key == key:
            return table[index]
        if table[index].effort < table[cheapest].effort:
            cheapest = index
    return table[cheapest]


@jit
def settles(known: Entry, key: int, depth: int) -> bool:
    """Whether the entry answers for this position at this depth."""
    return known.key == key and (known.answer != UNDECIDED or known.depth >= depth)


@entry
def carry_over(old: Records[Entry], new: Records[Entry]) -> None:
    """Copy what a table knows into a larger one."""
    for index in range(len(old)):
        if old[index].answer != NOTHING:
            copy_record(entry_for(new, old[index].key), old[index])
