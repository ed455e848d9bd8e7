"""From a file to pixels, a module for each codec. The rare ones are imported when first needed."""
