"""Long proofs: making one in a run's folder, and checking one, on any workers."""
