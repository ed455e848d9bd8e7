"""What the host adds to every suggester: the keyword tree, context, names, calibration and the audit."""
