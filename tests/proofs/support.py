import json
import lzma

from linkboard.checker.proof_file import FILE_NAME
from linkboard.runs.options import RunOptions
from linkboard.search.budget import Budget
from linkboard.solver.run import prove_in_folder
from linkboard.solver.verification import verify

MEMORY = 8 << 20


def prove(game, folder, leaf_nodes=None, workers=1):
    options = RunOptions(workers, None, folder)
    return prove_in_folder(game, options, MEMORY, leaf_nodes, Budget, lambda _: None)


def check(folder, **options):
    return verify(folder / FILE_NAME, RunOptions(), MEMORY, **options)


def edit(folder, change):
    """Change a proof's JSON, and leave its checksum right."""
    path = folder / FILE_NAME
    fields = json.loads(lzma.decompress(path.read_bytes()))
    change(fields)
    path.write_bytes(lzma.compress(json.dumps(fields).encode()))
