"""Feature matrices, training snapshots, stored models, ranking and evaluation."""
