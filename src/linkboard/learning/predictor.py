"""A network with the work space that one thread needs to run it."""

from typing import NamedTuple

from linkboard.learning.graph import Graph
from linkboard.learning.network import Network, network_of
from linkboard.learning.weights import Weights
from linkboard.native.advice import Evaluator
from linkboard.native.structs import Records, duplicate, uninitialized


class Predictor(NamedTuple):
    """The game's tables for describing a position, a graph to describe it in, and the network.

    All three are written to while a position is judged, so threads cannot share a predictor.
    """

    evaluators: Records[Evaluator]
    graphs: Records[Graph]
    network: Network


def predictor_for(evaluator: Records[Evaluator], weights: Weights) -> Predictor:
    """A new predictor, with its own copies of the evaluator and the weights."""
    return Predictor(duplicate(evaluator), uninitialized(Graph), network_of(weights.tables))
