"""A network with the work space that one thread needs to run it."""

from typing import NamedTuple

from linkboard.learning.graph import Graph
from linkboard.learning.network import Network, network_of
from linkboard.learning.weights import Weights
from linkboard.native.advice import Evaluator
from linkboard.native.structs import Records, duplicate, uninitialized


class Predictor(NamedTuple):
    """What one thread needs to put a position to the network."""

    evaluators: Records[Evaluator]
    graphs: Records[Graph]
    network: Network


def predictor_for(evaluator: Records[Evaluator], weights: Weights) -> Predictor:
    """One thread's network."""
    return Predictor(duplicate(evaluator), uninitialized(Graph), network_of(weights.tables))
