"""Where each kind of file keeps its metadata, as bytes: finding it, and replacing it."""
