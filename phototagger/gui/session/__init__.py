"""What stands between the widgets and the library: workers, long jobs and shared state."""
