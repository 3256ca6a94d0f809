"""The transposition table of the proof searches. Results that were cheap to find make way.

Threads share it without locks. An entry's key is stored XORed with its content, so an entry that
two threads have each written half of matches no key.
"""

from typing import NamedTuple

from linkboard.native.intrinsics import highest_bit, widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.node_counter import NodeCounter
from linkboard.native.structs import I64, Records, allocate, dtype_of
from linkboard.solver.result import NO_ANSWER

BUCKET_SIZE = 8
# A key's low byte picks its bucket within a block, so the tag need not hold that byte. It holds
# the effort and the answer there instead.
_LOW_BYTE = 0xFF
_BLOCK_SIZE = 256 * BUCKET_SIZE
_ANSWER_BITS = 2
_ANSWER_MASK = 0b11

_SMALL_TABLE_BYTES = 2 << 20
_GROWTH = 4
# While the table grows, the old one and the new are both in memory.
_SHARE_OF_MEMORY = 0.75
_ENTRIES_COPIED_AT_ONCE = 1 << 12


class Entry:
    """One slot of the table. Each search packs what it likes into `content`."""

    tag: I64
    content: I64


class Known(NamedTuple):
    """An entry, unpacked. `effort` is the logarithm of the nodes that the answer took."""

    answer: int
    effort: int
    content: int


@inline
def bucket_of(table: Records[Entry], key: int) -> int:
    """The index of the first entry that a key may use."""
    high_half = (key >> 32) & 0xFFFFFFFF
    # This scales the half to the number of blocks, with no division by a variable.
    block = (high_half * (len(table) // _BLOCK_SIZE)) >> 32
    return block * _BLOCK_SIZE + (key & _LOW_BYTE) * BUCKET_SIZE


@inline
def _checksum(content: int) -> int:
    """The content, folded into the bits of a tag that hold the key."""
    return (content ^ (content << 8)) & ~_LOW_BYTE


@inline
def read(slot: Entry, key: int) -> Known:
    """What an entry says of a key. If the entry is another key's, it has no answer."""
    # Each word is read just once, since another thread may be writing it.
    tag = widened(slot.tag)
    content = widened(slot.content)
    is_this_key = ((tag ^ _checksum(content) ^ key) & ~_LOW_BYTE) == 0
    low_byte = tag & _LOW_BYTE if is_this_key else 0
    return Known(low_byte & _ANSWER_MASK, low_byte >> _ANSWER_BITS, content)


@inline
def look_up(table: Records[Entry], key: int) -> Known:
    """What the table says of a key."""
    first = bucket_of(table, key)
    for index in range(first, first + BUCKET_SIZE):
        known = read(table[index], key)
        if known.answer != NO_ANSWER:
            return known
    return Known(NO_ANSWER, 0, 0)


@jit
def effort_of(nodes: int) -> int:
    """The effort to store for some nodes. It is never zero."""
    return 1 + highest_bit(nodes | 1)


@inline
def _cheapest_in_bucket(table: Records[Entry], key: int) -> int:
    first = cheapest = bucket_of(table, key)
    for index in range(first + 1, first + BUCKET_SIZE):
        if (table[index].tag & _LOW_BYTE) < (table[cheapest].tag & _LOW_BYTE):
            cheapest = index
    return cheapest


@inline
def _write(slot: Entry, key: int, answer: int, effort: int, content: int) -> None:
    checked_key = (key & ~_LOW_BYTE) ^ _checksum(content)
    slot.tag = checked_key | (effort << _ANSWER_BITS) | answer
    slot.content = content


@jit
def add_entry(table: Records[Entry], key: int, answer: int, effort: int, content: int) -> None:
    """Store an entry beside any others of this key."""
    _write(table[_cheapest_in_bucket(table, key)], key, answer, effort, content)


@jit
def store(table: Records[Entry], key: int, answer: int, effort: int, content: int) -> int:
    """Store the key's one entry. It keeps the greatest effort that it has had, and returns it."""
    first = bucket_of(table, key)
    for index in range(first, first + BUCKET_SIZE):
        earlier = read(table[index], key)
        if earlier.answer != NO_ANSWER:
            greatest = max(effort, earlier.effort)
            _write(table[index], key, answer, greatest, content)
            return greatest
    add_entry(table, key, answer, effort, content)
    return effort


@entry
def _copy_entries(old: Records[Entry], start: int, end: int, new: Records[Entry]) -> None:
    for index in range(start, min(end, len(old))):
        tag = old[index].tag
        content = old[index].content
        answer = tag & _ANSWER_MASK
        if answer != NO_ANSWER:
            low_byte_of_key = (index // BUCKET_SIZE) & _LOW_BYTE
            key = ((tag ^ _checksum(content)) & ~_LOW_BYTE) | low_byte_of_key
            add_entry(new, key, answer, (tag & _LOW_BYTE) >> _ANSWER_BITS, content)


def _empty_entries(memory: int) -> Records[Entry]:
    """As many whole blocks as fit in `memory` bytes, and at least one."""
    blocks = memory // dtype_of(Entry).itemsize // _BLOCK_SIZE
    return allocate(Entry, max(1, blocks) * _BLOCK_SIZE)


class ProofTable:
    """A table of at most `memory` bytes.

    Fresh memory is slow to touch, so the table starts small and grows as searches fill it. Several
    threads may share it only once it has its full size.
    """

    def __init__(self, memory: int, *, full_size: bool = False) -> None:
        size = int(memory * _SHARE_OF_MEMORY)
        self._sizes_to_come: list[int] = []
        """From the largest down."""
        while size > _SMALL_TABLE_BYTES and not full_size:
            self._sizes_to_come.append(size)
            size //= _GROWTH
        self.entries = _empty_entries(size)
        self.nodes = 0
        """How many nodes the searches that use it have spent."""
        # Copying nothing compiles the copy now, and not while a clock runs.
        _copy_entries(self.entries, 0, 0, self.entries)

    @property
    def room(self) -> int | None:
        """After how many more nodes it should grow, or None if it has its full size."""
        if not self._sizes_to_come:
            return None
        return max(len(self.entries) - self.nodes, 1)

    def grow_to_full_size(self) -> None:
        """Make it fit for threads to share."""
        del self._sizes_to_come[1:]
        if self._sizes_to_come:
            self.grow(allocate(NodeCounter)[0])

    def grow(self, counter: NodeCounter) -> None:
        """Move to the next size. A large copy is slow, so it gives up if the search must stop."""
        larger = _empty_entries(self._sizes_to_come[-1])
        for start in range(0, len(self.entries), _ENTRIES_COPIED_AT_ONCE):
            if counter.stop:
                return
            _copy_entries(self.entries, start, start + _ENTRIES_COPIED_AT_ONCE, larger)
        self.entries = larger
        self._sizes_to_come.pop()
