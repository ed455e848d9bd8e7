"""What menus and keys do, a file for each noun."""
