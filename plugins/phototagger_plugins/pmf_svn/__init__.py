"""Tag suggestion by probabilistic matrix factorisation over semantically and visually similar neighbours."""
