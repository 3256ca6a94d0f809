"""The proof searches' memory of positions: a fixed table in which cheap results make way.

Threads share it without locks. An entry's key is stored mixed with its content, so a torn write
matches no key.
"""

from linkboard.native.intrinsics import highest_bit, widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.structs import I64, Records, allocate, dtype_of

# Whether the attacker forces a win. UNDECIDED means not within the depth or the steps tried.
NOTHING, FORCED, STOPPED, UNDECIDED = range(4)

WAYS = 8
# A key's low byte is told by its bucket, which leaves room in the tag for the answer and effort.
_LOW, _LEAST_BUCKETS = 255, 256


class Entry:
    """`content` is the search's own. Effort is the logarithm of the nodes that the answer took."""

    tag: I64
    content: I64


def new_table(memory: int) -> Records[Entry]:
    """An empty table of at most `memory` bytes, or else the smallest."""
    least = WAYS * _LEAST_BUCKETS
    return allocate(Entry, max(1, memory // dtype_of(Entry).itemsize // least) * least)


@inline
def bucket_of(table: Records[Entry], key: int) -> int:
    """The first of the entries that a key may use."""
    block = (key >> 32 & 0xFFFFFFFF) * (len(table) // (WAYS * _LEAST_BUCKETS)) >> 32
    return WAYS * (block * _LEAST_BUCKETS + (key & _LOW))


@inline
def _seal(content: int) -> int:
    return (content ^ content << 8) & ~_LOW


@inline
def read(known: Entry, key: int) -> tuple[int, int, int]:
    """An entry's answer, effort and content. The answer is `NOTHING` if it is another key's."""
    tag, content = widened(known.tag), widened(known.content)
    low = tag & _LOW if (tag ^ _seal(content) ^ key) & ~_LOW == 0 else 0
    return low & 3, low >> 2, content


@inline
def look_up(table: Records[Entry], key: int) -> tuple[int, int, int]:
    """`read` the key's entry."""
    first = bucket_of(table, key)
    for index in range(first, first + WAYS):
        answer, effort, content = read(table[index], key)
        if answer != NOTHING:
            return answer, effort, content
    return NOTHING, 0, 0


@jit
def effort_of(nodes: int) -> int:
    """The effort to store for some nodes."""
    return 1 + highest_bit(nodes | 1)


@inline
def _cheapest(table: Records[Entry], key: int) -> int:
    first = cheapest = bucket_of(table, key)
    for index in range(first + 1, first + WAYS):
        cheapest = index if table[index].tag & _LOW < table[cheapest].tag & _LOW else cheapest
    return cheapest


@inline
def _write(slot: Entry, key: int, answer: int, effort: int, content: int) -> None:
    slot.tag, slot.content = (key & ~_LOW ^ _seal(content)) | effort << 2 | answer, content


@jit
def add_entry(table: Records[Entry], key: int, answer: int, effort: int, content: int) -> None:
    """Store an entry beside any others of this key."""
    _write(table[_cheapest(table, key)], key, answer, effort, content)


@jit
def store(table: Records[Entry], key: int, answer: int, effort: int, content: int) -> int:
    """Store the key's one entry. It keeps the greatest effort that it has had, and returns it."""
    first = bucket_of(table, key)
    for index in range(first, first + WAYS):
        before, earlier, _ = read(table[index], key)
        if before != NOTHING:
            _write(table[index], key, answer, max(effort, earlier), content)
            return max(effort, earlier)
    add_entry(table, key, answer, effort, content)
    return effort


@entry
def carry_over(old: Records[Entry], start: int, end: int, new: Records[Entry]) -> None:
    """Copy what some of a table knows into a larger one."""
    for index in range(start, min(end, len(old))):
        tag, content = old[index].tag, old[index].content
        if tag & 3 != NOTHING:
            key = (tag ^ _seal(content)) & ~_LOW | index // WAYS & _LOW
            add_entry(new, key, tag & 3, (tag & _LOW) >> 2, content)
