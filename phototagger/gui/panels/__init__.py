"""What surrounds the page: bars, the sidebar and the inspector."""
